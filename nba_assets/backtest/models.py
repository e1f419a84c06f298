"""Every model's forecasts of past seasons, each made with what was known the day before."""

from functools import partial

import polars as pl

from nba_assets import NBA
from nba_assets.champion import (
    day_before_margins,
    filter_players,
    filter_teams,
    fit_win_curve,
    for_win_curve,
)
from nba_assets.elastic import archetypes, model
from nba_assets.elastic.features import elastic_features
from nba_assets.settings import ChampionSettings, ElasticSettings
from nba_assets.study import classifiers, network
from shared.evaluation.metrics import scores
from shared.evaluation.tracking import Report, Tracker
from shared.evaluation.walk_forward import Fold, cross_validate, score_ratings, walk_forward, wanted
from shared.ratings.margin_model import outcomes

c = pl.col
LEAGUE = NBA.name
REGULAR = c("stage") == "regular"
RATED_SEASONS, STUDIED_SEASONS = 13, 8
FEWEST_STUDY_GAMES = 400


def latest(games: pl.DataFrame, count: int) -> list[int]:
    """The last seasons with a regular-season result, never the first."""
    return sorted(set(games.filter(REGULAR)["season"]))[1:][-count:]


def margins(inputs: pl.DataFrame, settings: ChampionSettings) -> dict[str, pl.DataFrame]:
    """By model: the team filter, and the two champions, which are the team filter in seasons without box scores."""
    teams_only = for_win_curve(filter_teams(inputs, settings).games, settings)
    found = dict.fromkeys(("kalman", "champion", "champion_lineups"), teams_only)
    if inputs["boxed"].any():
        filtered = filter_players(inputs, settings)
        boxed = c("season").is_in(outcomes(inputs).filter(c("boxed").mean().over("season") > 0.5)["season"].implode())
        for name, games in (("champion", day_before_margins(filtered, settings)), ("champion_lineups", filtered.games)):
            with_players = for_win_curve(games, settings).filter(boxed)
            found[name] = pl.concat([teams_only.filter(~boxed), with_players]).sort("date", "a_id")
    return found


def ratings(
    tracker: Tracker, elo: pl.DataFrame, margins: dict[str, pl.DataFrame], settings: ChampionSettings
) -> list[pl.DataFrame]:
    """Elo's forecasts, and those from each model's margins."""
    results = outcomes(elo).filter(REGULAR)
    seasons = latest(results, RATED_SEASONS)
    return [score_ratings(tracker, "elo", LEAGUE, results.filter(c("season").is_in(seasons)), "p_home")] + [
        walk_forward(tracker, name, LEAGUE, games, fit_win_curve, seasons=seasons, scored=REGULAR, params=settings)
        for name, games in margins.items()
    ]


def elastic(
    tracker: Tracker, games: pl.DataFrame, form: pl.DataFrame, attendance: pl.DataFrame, settings: ElasticSettings
) -> list[pl.DataFrame]:
    """Each season has archetypes of its own, and so its own copy of the games that it learns from."""
    games = outcomes(games)
    seasons = latest(games, STUDIED_SEASONS)
    if not seasons or not wanted("elastic"):
        return []

    def for_season(season: int) -> pl.DataFrame:
        kinds = archetypes.fit_archetypes(archetypes.training_rows(form.filter(c("season") < season), season))
        so_far = games.filter(c("season") <= season)
        return model.training_games(elastic_features(so_far, form, attendance, kinds)).with_columns(fold=season)

    folds = {
        str(season): Fold(
            (c("fold") == season) & (c("season") < season), (c("fold") == season) & (c("season") == season)
        )
        for season in seasons
    }
    copies, fit = pl.concat(map(for_season, seasons)), partial(model.fit_elastic, settings=settings)
    rows, p_a = cross_validate(tracker, "elastic", LEAGUE, copies, fit, folds, params=settings)
    return [rows.with_columns(p_a=p_a, model=pl.lit("elastic"), league=pl.lit(LEAGUE))]


def study(tracker: Tracker, features: pl.DataFrame) -> list[pl.DataFrame]:
    """The classifiers, on the same folds. The network is left out unless the `neural` extra is installed."""
    games = features.filter(REGULAR, c("a_won").is_not_null())
    seasons = [
        season for season in latest(games, STUDIED_SEASONS) if (games["season"] < season).sum() >= FEWEST_STUDY_GAMES
    ]
    if not seasons:
        return []
    if wanted(*classifiers.NAMES):
        earlier = classifiers.recent(games.filter(c("season") < seasons[0]))
        tracker.log("mutual information", LEAGUE, classifiers.mutual_information(earlier), earlier)
    walk = partial(walk_forward, tracker, league=LEAGUE, games=games, seasons=seasons)
    forecasts = [
        walk(
            name,
            train=partial(classifiers.fit_classifier, name),
            params={"training_seasons": classifiers.TRAINING_SEASONS},
            describe=classifiers.describe_components if name == "pca_forest" else None,
        )
        for name in classifiers.NAMES
    ]
    if network.installed():
        forecasts.append(
            walk("neural_network", train=network.fit_network, params=network.SETTINGS, describe=network.training_curve)
        )
    return forecasts


def comparison(backtest: pl.DataFrame) -> Report:
    """One table and one set of calibration curves, on the seasons that every model forecast."""
    from shared.evaluation.quick_plots import calibration_chart

    common = backtest.filter(c("model").n_unique().over("season") == c("model").n_unique())
    models = {
        name: (rows["p_a"], rows["a_won"]) for (name,), rows in common.partition_by("model", as_dict=True).items()
    }
    table = pl.DataFrame([{"model": name} | scores(*pair) for name, pair in models.items()]).sort("log_loss")
    shown = {name: pair for name, pair in models.items() if name in (*classifiers.NAMES, "neural_network", "champion")}
    return Report(
        {"models": len(models)}, {"calibration": calibration_chart("Calibration", shown)}, {"comparison": table}
    )
