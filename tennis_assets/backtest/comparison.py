"""The back-test: the ranking, each Elo, three learned models and the champion, on the same main-tour matches."""

from dataclasses import asdict
from functools import cache, partial
from typing import Any

import numpy as np
import polars as pl

from shared.evaluation.metrics import log_loss
from shared.evaluation.tracking import Model, Tracker
from shared.evaluation.walk_forward import score_ratings, walk_forward, wanted
from tennis_assets import LAST_DEVELOPMENT_SEASON, champion
from tennis_assets.backtest.elo_features import SET_RATINGS, elo_feature_table
from tennis_assets.backtest.studies import tune
from tennis_assets.features.glossary import FROM_ODDS, FROM_RESULTS
from tennis_assets.matches.rounds import MAIN_TOUR
from tennis_assets.ratings.conditions import Conditions
from tennis_assets.ratings.elo import SetElo, before, expected, match_chance
from tennis_assets.ratings.timeline import Timeline
from tennis_assets.settings import Elo, Settings
from tennis_assets.sides import SEASON

c = pl.col

TRAINING_SEASONS = 10
CHECKED_SEASONS = 2  # the last development seasons, on which the learned models' settings are judged
LEAD = "mixed_elo"  # a challenger's first column is the one that best of five may widen
FROM_ELO = [LEAD, *(name for name in FROM_RESULTS if name != LEAD)]
LEARNED = {
    **{kind: (kind, FROM_ELO) for kind in ("logistic", "xgboost", "neural")},
    "ranking": ("logistic", ["rank"]),
    "logistic_with_past_odds": ("logistic", [*FROM_ELO, *FROM_ODDS]),
}
"""Each learned model's kind and columns."""
NEEDS = {"ranking": "rank", "logistic_with_past_odds": "roi_recent"}
UNTUNED = ("plain_elo", "ranking")


def last_development_season(seasons: pl.Series) -> int:
    """2013, or the middle season of a league that has too few seasons on either side of that."""
    years = seasons.unique().sort()
    return LAST_DEVELOPMENT_SEASON if years[0] < LAST_DEVELOPMENT_SEASON < years[-1] else years[(len(years) - 1) // 2]


def tuned_elo(tracker: Tracker, league: str, matches: pl.DataFrame, start: Elo, trials: int) -> Elo:
    """The Elo settings that forecast the last development seasons best."""
    through = last_development_season(matches.select(SEASON).to_series())
    line = Timeline.of(matches.filter(through >= SEASON))
    rows = np.flatnonzero(line.column(MAIN_TOUR & (c("finish") == "completed") & (through - 4 < SEASON)))
    if not (trials and len(rows)):
        return start
    best_of = line.column(c("best_of"))[rows, 0]

    def loss(settings: dict[str, Any]) -> float:
        ratings = before(SetElo(line, Elo(**settings)).overall())[rows]
        return log_loss(match_chance(ratings[:, 0] - ratings[:, 1], best_of), True)

    return Elo(**tune(tracker, "elo", league, line.matches[rows], loss, trials, asdict(start)))


def compare(
    tracker: Tracker, league: str, matches: pl.DataFrame, features: pl.DataFrame, settings: Settings
) -> tuple[list[pl.DataFrame], pl.DataFrame | None]:
    """Rows of `backtest` for the seasons after development, and `elo_features`. Only what is wanted is tuned."""
    others = [name for name in (*SET_RATINGS, "plain_elo", *LEARNED) if wanted(name)]
    table = None
    if others:
        elo = tuned_elo(tracker, league, matches, settings.elo, settings.trials.elo if {*others} - {*UNTUNED} else 0)
        table = elo_feature_table(Conditions(Timeline.of(matches), settings.features, settings.courts), elo)
    seasons = features.filter("main_tour")["season"]
    if seasons.n_unique() < 2:
        return [], table
    through = last_development_season(seasons)
    scored = c("main_tour") & (c("season") > through)
    forward = partial(walk_forward, tracker, league=league, scored=scored)
    train = partial(champion.train, fitting=settings.champion)
    found = [forward("champion", games=features, train=train, params=settings.champion)]
    if table is None:
        return found, None
    games = table.filter(scored)
    chances = {name: match_chance(games[name].to_numpy(), games["best_of"].to_numpy()) for name in SET_RATINGS}
    for name, p_a in (chances | {"plain_elo": expected(games["plain_elo"].to_numpy())}).items():
        found.append(score_ratings(tracker, name, league, games.with_columns(p_a=p_a.clip(0, 1)), "p_a"))
    tuned = cache(partial(_tuned, tracker, league, table.filter(c("season") <= through), settings.trials.challengers))
    for name, (kind, columns) in LEARNED.items():
        if name in others and (name not in NEEDS or (table[NEEDS[name]] != 0).any()):
            params = {} if name in UNTUNED else tuned(kind)
            found.append(forward(name, games=table, train=partial(_train, columns, kind, params), params=params))
    return found, table


def _tuned(tracker: Tracker, league: str, development: pl.DataFrame, trials: int, kind: str) -> dict[str, Any]:
    """Cross-validated over the last development seasons, each forecast from those before it."""
    checked = development["season"].unique().sort()[1:].tail(CHECKED_SEASONS)
    if not (trials and len(checked)):
        return {}

    def loss(settings: dict[str, Any]) -> float:
        tests = [development.filter(season=season) for season in checked]
        models = [_train(FROM_ELO, kind, settings, development.filter(c("season") < season)) for season in checked]
        p_a = np.concatenate([model.predict(test) for model, test in zip(models, tests, strict=True)])
        return log_loss(p_a, pl.concat(tests)["a_won"])

    return tune(tracker, kind, league, development, loss, trials)


def _train(columns: list[str], kind: str, settings: dict[str, Any], table: pl.DataFrame) -> Model:
    from tennis_assets.backtest import challengers  # scikit-learn and XGBoost, which the champion can do without

    recent = table.filter(c("season") > c("season").max() - TRAINING_SEASONS)
    return challengers.Challenger.train(recent, columns, getattr(challengers, kind), settings)
