"""Out-of-sample forecasts, with a nested MLflow run for each fold."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from shared.evaluation.metrics import chance_scores, scores
from shared.evaluation.tracking import M, Report, Tracker, train_repeatably
from shared.parallel import fan_out

GAME_COLUMNS = ("season", "date", "event_id", "a_id", "b_id", "a_won")
_only: ContextVar[tuple[str, set[str]] | None] = ContextVar("only", default=None)


@contextmanager
def only_model(name: str) -> Iterator[set[str]]:
    """Within this, other models are not fitted and have no rows. It gathers the names of all that come up."""
    offered: set[str] = set()
    token = _only.set((name, offered))
    try:
        yield offered
    finally:
        _only.reset(token)


def wanted(*names: str) -> bool:
    """Whether any of these models is to be run. A sport may ask, to spare itself their preparation."""
    if (only := _only.get()) is None:
        return True
    only[1].update(names)
    return only[0] in names


class Fold(NamedTuple):
    train: pl.Expr
    test: pl.Expr


def forecast_report(games: pl.DataFrame, p_a: np.ndarray, *, brief: bool = False) -> Report:
    """Scores and a calibration curve against the column `a_won`. An edition's is `brief`: without F1 and AUC."""
    from shared.evaluation.quick_plots import calibration_chart

    curve = calibration_chart("Calibration", {"model": (p_a, games["a_won"])})
    return Report((chance_scores if brief else scores)(p_a, games["a_won"]), {"calibration": curve})


def last_season_report(games: pl.DataFrame, train: Callable[[pl.DataFrame], M]) -> Report:
    """How a model does on the last of these seasons when it is fitted on the others. Empty with only one."""
    last = pl.col("season") == pl.col("season").max()
    earlier, test = games.filter(~last), games.filter(last)
    if earlier.is_empty():
        return Report()
    return forecast_report(test, train_repeatably(train, earlier).predict(test.drop("a_won")), brief=True)


def cross_validate(
    tracker: Tracker,
    name: str,
    league: str,
    data: pl.DataFrame,
    train: Callable[[pl.DataFrame], M],
    folds: Mapping[str, Fold],
    *,
    params: Any = None,
    label: str = "a_won",
    report: Callable[[pl.DataFrame, np.ndarray], Report] = forecast_report,
    describe: Callable[[M], Report] | None = None,
) -> tuple[pl.DataFrame, np.ndarray]:
    """Fit the folds in parallel, and return their test rows and the forecasts for them, which never see `label`.

    `report` scores test rows against forecasts, for each fold and for all. `describe` adds what a fold's model learned.
    """
    if not wanted(name):
        return data.clear(), np.empty(0)

    def run_fold(fold: Fold) -> tuple[M, np.ndarray, Report]:
        model, test = train_repeatably(train, data.filter(fold.train)), data.filter(fold.test)
        forecasts = model.predict(test.drop(label))
        return model, forecasts, report(test, forecasts) | (describe(model) if describe else Report())

    fitted = fan_out(run_fold, folds.values())
    rows = pl.concat(data.filter(fold.test) for fold in folds.values())
    forecasts = np.concatenate([forecasts for _, forecasts, _ in fitted])
    parent = tracker.log(f"backtest {name}", league, report(rows, forecasts), data, params=params)
    for (title, fold), (model, _, found) in zip(folds.items(), fitted, strict=True):
        tracker.log(
            f"{name} {title}", league, found, data.filter(fold.train), params=params, model=model, parent=parent
        )
    return rows, forecasts


def walk_forward(
    tracker: Tracker,
    name: str,
    league: str,
    games: pl.DataFrame,
    train: Callable[[pl.DataFrame], M],
    *,
    seasons: Iterable[int] | None = None,
    params: Any = None,
    scored: pl.Expr | None = None,
    describe: Callable[[M], Report] | None = None,
) -> pl.DataFrame:
    """Rows of the `backtest` table: each season's `scored` games, forecast by a model fitted on earlier seasons.

    `games` has the GAME_COLUMNS (`event_id` may be absent) and the features. The first season is never forecast.
    """
    season = pl.col("season")
    scored = pl.lit(True) if scored is None else scored
    testable = set(games.filter(scored, season > season.min())["season"])
    chosen = sorted(testable if seasons is None else testable & set(seasons))
    folds = {str(year): Fold(season < year, scored & (season == year)) for year in chosen}
    if not folds:
        return _backtest_rows(name, league, games.clear(), np.empty(0))
    tested = cross_validate(tracker, name, league, games, train, folds, params=params, describe=describe)
    return _backtest_rows(name, league, *tested)


def score_ratings(
    tracker: Tracker, name: str, league: str, games: pl.DataFrame, column: str, *, params: Any = None
) -> pl.DataFrame:
    """Rows of the `backtest` table for a chronological rating, whose `column` is out of sample as it stands."""
    games = games.drop_nulls([column, "a_won"]) if wanted(name) else games.clear()
    p_a = games[column].to_numpy()
    if games.height:
        tracker.log(f"backtest {name}", league, forecast_report(games, p_a), games, params=params)
    return _backtest_rows(name, league, games, p_a)


def _backtest_rows(name: str, league: str, games: pl.DataFrame, p_a: np.ndarray) -> pl.DataFrame:
    if "event_id" not in games:
        games = games.with_columns(event_id=pl.lit(None, pl.String))
    return games.select(GAME_COLUMNS).with_columns(league=pl.lit(league), model=pl.lit(name), p_a=p_a.astype(float))
