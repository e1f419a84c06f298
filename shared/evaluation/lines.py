"""Lines matched to teams and games, and past lines as the market's forecasts for back-tests to be compared with."""

import polars as pl

from shared.data.names import Names
from shared.data.refusals import find_ids
from shared.data.sides import SIDES
from shared.evaluation.markets import both_ways, market_probability
from shared.ratings.normal import win_chance_of

c = pl.col
GAME = ["league", "date", "a_id", "b_id"]
CLEAR_FAVOURITE = 4


def with_team_ids(rows: pl.DataFrame, names: Names, strict: bool = False) -> pl.DataFrame:
    """Add `home_id` and `away_id` from `home` and `away`. An unknown name is null or, if `strict`, stops."""
    home, away = find_ids(rows, SIDES, names.find if strict else names.get)
    return rows.with_columns(home_id=home, away_id=away)


def market_forecasts(lines: pl.DataFrame, outcomes: pl.DataFrame, spread_sd: float) -> pl.DataFrame:
    """The `Market` table: from both prices, or from the spread where those are absent or contradict it.

    `lines` has `league`, `date`, and each side's `_id` and `_price`, with `home_spread`. `spread_sd` is how far
    margins fall from the spread.
    """
    either_way = both_ways(lines).select(
        "league", "date", a_id="home_id", b_id="away_id", a_price="home_price", b_price="away_price",
        expected=-c("home_spread"),
    )  # fmt: skip
    priced = outcomes.join(either_way.unique(GAME, keep="last"), on=GAME, maintain_order="left")
    by_spread = win_chance_of(c("expected"), spread_sd)
    by_prices = market_probability(c("a_price"), c("b_price"))
    contradicted = (c("expected").abs() >= CLEAR_FAVOURITE) & ((by_prices - 0.5) * c("expected") < 0)
    sound = pl.when(by_prices.is_not_null() & ~contradicted.fill_null(False))
    return priced.with_columns(
        sound.then(c("a_price", "b_price")).name.keep(), p_market=sound.then(by_prices).otherwise(by_spread)
    ).drop_nulls("p_market")
