"""Past lines as the market's forecasts, for back-tests to be compared with."""

import polars as pl

from shared.evaluation.markets import market_probability
from shared.ratings.normal import normal_cdf

c = pl.col
GAME = ["league", "date", "a_id", "b_id"]
CLEAR_FAVOURITE = 4


def market_forecasts(lines: pl.DataFrame, outcomes: pl.DataFrame, spread_sd: float) -> pl.DataFrame:
    """The `Market` table: from both prices, or from the spread where those are absent or contradict it.

    `lines` has `league`, `date`, and each side's `_id` and `_price`, with `home_spread`. `spread_sd` is how far
    margins fall from the spread.
    """
    either_way = pl.concat(
        lines.select(
            "league",
            "date",
            a_id=f"{a}_id",
            b_id=f"{b}_id",
            a_price=f"{a}_price",
            b_price=f"{b}_price",
            expected=sign * c("home_spread"),
        )
        for a, b, sign in (("home", "away", -1), ("away", "home", 1))
    )
    priced = outcomes.join(either_way.unique(GAME, keep="last"), on=GAME, maintain_order="left")
    by_spread = pl.Series(normal_cdf(priced["expected"].to_numpy() / spread_sd)).fill_nan(None)
    by_prices = market_probability(c("a_price"), c("b_price"))
    contradicted = (c("expected").abs() >= CLEAR_FAVOURITE) & ((by_prices - 0.5) * c("expected") < 0)
    sound = pl.when(by_prices.is_not_null() & ~contradicted.fill_null(False))
    return priced.with_columns(
        sound.then(c("a_price", "b_price")).name.keep(), p_market=sound.then(by_prices).otherwise(by_spread)
    ).drop_nulls("p_market")
