"""What `pressbox tune tennis` refits, and on which matches."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

import numpy as np
import polars as pl

from shared.evaluation import metrics
from shared.ratings.tuning import Losses, Study, TooFewGamesError
from tennis_assets import LAST_DEVELOPMENT_SEASON
from tennis_assets.backtest.sets import log_losses, with_results
from tennis_assets.champion import labelled, train
from tennis_assets.features.players import features, match_features
from tennis_assets.matches.rounds import LOWER_LEVEL, NEAR_THE_TOUR, QUALIFYING
from tennis_assets.ratings.conditions import Conditions
from tennis_assets.ratings.run import Run
from tennis_assets.ratings.serve import serving
from tennis_assets.ratings.strength import LOG_ODDS, evidence, strength
from tennis_assets.ratings.timeline import Timeline
from tennis_assets.sets.matches import tallied, variation
from tennis_assets.settings import Fitting, Settings
from tennis_assets.sides import SEASON

c = pl.col

TOURS = ("atp", "wta")
WARM_UP_YEARS, SCORED_SEASONS = 2, 4
LEVEL_SD, GAP_SD = 0.05, 0.14  # the usual errors
SHARPENING = 1.1  # makes up for the usual doubt, so that a unit of strength keeps its meaning


def filter_losses(matches: pl.DataFrame, through: int) -> Losses:
    """One tour's filter on its own. Main-tour matches count only to `through`, and others in every year."""
    line, league = Timeline.of(matches), matches["league"][0]
    year = c("date").dt.year()
    warm = year >= year.min().over("level") + WARM_UP_YEARS
    weight = pl.when(LOWER_LEVEL | QUALIFYING).then(0.5).when(year <= through).then(1.0).otherwise(0.0)
    importance = line.column(pl.when(warm & NEAR_THE_TOUR).then(weight).otherwise(0.0)).ravel()
    rows = np.flatnonzero(importance)
    importance = importance[rows] * len(rows) / importance[rows].sum()
    seen = cache(lambda *sections: evidence(Conditions(line, *sections)))

    def losses(settings: Settings) -> np.ndarray:
        inputs = seen(settings.features, settings.courts)
        rated = strength(inputs, getattr(settings.filter, league), line.carry)
        doubt = settings.features.doubt_from_variance * rated.variance[rows].sum(axis=1)
        gap = (rated.total[rows, 0] - rated.total[rows, 1]) / np.sqrt(1 + doubt)
        return importance * np.logaddexp(0, -SHARPENING * LOG_ODDS * inputs.length[rows] * gap)

    return losses


def champion_losses(matches: pl.DataFrame, through: int) -> Losses:
    """The last development seasons' main-tour matches, each forecast by weights fitted on earlier ones."""
    line = Timeline.of(matches.filter(through >= SEASON))

    @lru_cache(maxsize=2)
    def table(settings: Settings) -> pl.DataFrame:
        return labelled(line.matches, match_features(line, features(Run(line, matches["league"][0], settings))))

    def losses(settings: Settings) -> np.ndarray:
        rows = _forecast(table(replace(settings, champion=Fitting())), through, settings.champion)
        return metrics.losses(rows["p_a"].to_numpy(), rows["a_won"].to_numpy())

    return losses


def _forecast(table: pl.DataFrame, through: int, fitting: Fitting) -> pl.DataFrame:
    seasons = [table.filter("main_tour", season=year) for year in range(through - SCORED_SEASONS + 1, through + 1)]
    earlier = [table.filter(c("season") < year) for year in range(through - SCORED_SEASONS + 1, through + 1)]
    return pl.concat(
        own.with_columns(p_a=train(past, fitting).predict(own)) for own, past in zip(seasons, earlier, strict=True)
    )


def serve_losses(matches: pl.DataFrame, through: int) -> Losses:
    """Errors in the mean of the two shares of service points, and in the gap between them."""
    line = Timeline.of(matches)
    recent = SEASON.is_between(through - SCORED_SEASONS + 1, through)
    rows = np.flatnonzero(line.column(NEAR_THE_TOUR & recent & c("winner_served").is_not_null()))
    won = (line.sides("serves_won") / line.sides("served"))[rows]
    conditions = lru_cache(2)(lambda *sections: Conditions(line, *sections))

    def losses(settings: Settings) -> np.ndarray:
        rated = serving(conditions(settings.features, settings.courts), settings.serve)
        serve, returns, _, level = (values[rows] for values in rated)
        gap = (serve + returns - won) @ [1, -1]
        return (((level.sum(axis=1) - won.mean(axis=1)) / LEVEL_SD) ** 2 + (gap / GAP_SD) ** 2) / 2

    return losses


def sets_losses(table: pl.DataFrame, matches: pl.DataFrame, through: int) -> Losses:
    """Log loss on the score in sets, plus that on the total of games."""
    played = cache(lambda fitting: with_results(_forecast(table, through, fitting), matches))

    def losses(settings: Settings) -> np.ndarray:
        rows = played(settings.champion).with_columns(**variation(getattr(settings.sets, matches["league"][0])))
        sets, games = tallied(rows, "sets", "games")
        return log_losses(sets, rows["sets"]) + log_losses(games, rows["games"])

    return losses


def _study(
    name: str,
    tour: str,
    settings: list[str],
    tables: list[str],
    prepare: Callable[..., Losses],
    measure: str = "log loss",
) -> Study:
    def on_tour(*arguments: Any) -> Losses:
        *own, through = (given.filter(league=tour) if isinstance(given, pl.DataFrame) else given for given in arguments)
        if own[-1].filter(through >= SEASON).is_empty():
            raise TooFewGamesError(f"There are no {tour} matches up to {through}.")
        return prepare(*own, through)

    return Study(name, tour, settings, tables, on_tour, LAST_DEVELOPMENT_SEASON, measure)


STUDIES = (
    *(_study(f"filter-{tour}", tour, [f"filter.{tour}.*"], ["known_matches"], filter_losses) for tour in TOURS),
    _study("champion", "atp", ["features.*", "champion.*"], ["known_matches"], champion_losses),
    _study("serve", "atp", ["serve.*", "courts.[!w]*"], ["known_matches"], serve_losses, "half squared error"),
    _study("serve-wta", "wta", ["courts.wta"], ["known_matches"], serve_losses, "half squared error"),
    *(_study(f"sets-{tour}", tour, [f"sets.{tour}.*"], ["features", "known_matches"], sets_losses) for tour in TOURS),
)
