"""A user's file of past prices, matched to games."""

import polars as pl

from ncaa_assets.linking import names_in
from ncaa_assets.seasons import with_league
from shared.evaluation.lines import market_forecasts

c = pl.col
SPREAD_SD = 11.0


def priced_games(odds: pl.DataFrame, outcomes: pl.DataFrame, spellings: pl.DataFrame) -> pl.DataFrame:
    """The market's chance in each game that it priced."""
    odds = with_league(odds).with_columns(home_id="home", away_id="away")
    named = [odds.clear()]
    for (league,), rows in odds.group_by("league", maintain_order=True):
        names = names_in(spellings, league)
        ids = {name: names.get(name) for name in {*rows["home"], *rows["away"]}}
        named.append(rows.with_columns(c("home_id", "away_id").replace(ids)))
    return market_forecasts(pl.concat(named), outcomes, SPREAD_SD)
