"""A user's file of past prices, matched to games."""

import polars as pl

from ncaa_assets.linking import names_in
from ncaa_assets.seasons import with_league
from shared.evaluation.markets import market_probability
from shared.ratings.margin_model import WinCurve

c = pl.col
SPREAD_DEVIATION = 11.0


def priced_games(odds: pl.DataFrame, outcomes: pl.DataFrame, spellings: pl.DataFrame) -> pl.DataFrame:
    """The market's chance in each game that it priced: from both prices, or else from the spread.

    Spreads go through the normal curve that suits them best in hindsight, which can only flatter the market.
    """
    odds = with_league(odds).with_columns(a_id=pl.lit(None, pl.String), b_id=pl.lit(None, pl.String))
    named = [odds.clear()]
    for (league,), rows in odds.group_by("league", maintain_order=True):
        names = names_in(spellings, league)
        ids = {name: names.get(name) for name in {*rows["home"], *rows["away"]}}
        named.append(rows.with_columns(a_id=c("home").replace(ids), b_id=c("away").replace(ids)))
    lines = pl.concat(named).select(
        "league", "date", "a_id", "b_id", a_price="home_price", b_price="away_price", expected=-c("home_spread")
    )
    mirrored = lines.with_columns(
        a_id="b_id", b_id="a_id", a_price="b_price", b_price="a_price", expected=-c("expected")
    )
    game = ["league", "date", "a_id", "b_id"]
    priced = outcomes.join(pl.concat([lines, mirrored]).unique(game, keep="last"), on=game, maintain_order="left")
    priced = priced.with_columns(deviation=SPREAD_DEVIATION)
    spreads = priced.drop_nulls("expected")
    curve = WinCurve.fit(spreads) if spreads.height else WinCurve()
    from_spread = pl.Series(curve.predict(priced), dtype=pl.Float64).fill_nan(None)
    from_prices = market_probability(c("a_price"), c("b_price"))
    return priced.with_columns(
        pl.when(from_prices.is_not_null()).then(c("a_price", "b_price")).name.keep(),
        p_market=pl.coalesce(from_prices, from_spread),
    ).drop_nulls("p_market")
