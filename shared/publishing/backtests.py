"""Keeps the latest back-test's scores in `reports/<league>/`, where the site and the CLI find them."""

import polars as pl

from shared import atomic
from shared.errors import PressboxError
from shared.evaluation.metrics import calibration
from shared.evaluation.scoreboard import scoreboard, with_market
from shared.evaluation.tracking import Tracker
from shared.sport import Sport


def held_out(sport: Sport, backtest: pl.DataFrame) -> pl.DataFrame:
    """The seasons that played no part in choosing settings, or all of a league's if it has none such."""
    firsts = {league.name: league.held_out_from or 0 for league in sport.leagues}
    later = pl.col("season") >= pl.col("league").replace_strict(firsts, return_dtype=pl.Int32)
    return backtest.filter(later | ~later.any().over("league"))


def store(tracker: Tracker, backtest: pl.DataFrame, market: pl.DataFrame) -> pl.DataFrame:
    if backtest.is_empty():
        raise PressboxError("There is too little history for a back-test, which needs at least two seasons.")
    scored = held_out(tracker.sport, backtest)
    board = scoreboard(scored, market)
    for (league,), games in with_market(scored.filter(model="champion"), market).group_by("league"):
        curves = [
            calibration(rows[column], rows["a_won"]).with_columns(model=pl.lit(model))
            for model, column in (("champion", "p_a"), ("market", "p_market"))
            if (rows := games.drop_nulls(column)).height
        ]
        for name, table in (("scoreboard", board.filter(league=league)), ("calibration", pl.concat(curves))):
            with atomic.replacing(tracker.home / "reports" / league / f"{name}.parquet") as scratch:
                table.write_parquet(scratch)
    return board
