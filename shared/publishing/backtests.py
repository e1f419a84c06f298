"""Scores the latest back-test for the site and the CLI."""

import polars as pl

from shared.errors import PressboxError
from shared.evaluation.metrics import calibration
from shared.evaluation.scoreboard import scoreboard, with_market
from shared.home import Home
from shared.publishing.reports import store_report
from shared.sport import Sport


def held_out(sport: Sport, backtest: pl.DataFrame) -> pl.DataFrame:
    """The seasons after those on which the settings were tuned, or all of a league's if it has none such."""
    firsts = {league.name: league.held_out_from or 0 for league in sport.leagues}
    later = pl.col("season") >= pl.col("league").replace_strict(firsts, return_dtype=pl.Int32)
    return backtest.filter(later | ~later.any().over("league"))


def score(sport: Sport, backtest: pl.DataFrame, market: pl.DataFrame) -> pl.DataFrame:
    if backtest.is_empty():
        raise PressboxError("There is too little history for a back-test, which needs at least two seasons.")
    return scoreboard(held_out(sport, backtest), market)


def store(home: Home, sport: Sport, board: pl.DataFrame, backtest: pl.DataFrame, market: pl.DataFrame) -> None:
    champion = held_out(sport, backtest).filter(model="champion")
    for (league,), games in with_market(champion, market).group_by("league"):
        curves = [
            calibration(rows[column], rows["a_won"]).with_columns(model=pl.lit(model))
            for model, column in (("champion", "p_a"), ("market", "p_market"))
            if (rows := games.drop_nulls(column)).height
        ]
        store_report(home, league, "scoreboard", board.filter(league=league))
        store_report(home, league, "calibration", pl.concat(curves))
