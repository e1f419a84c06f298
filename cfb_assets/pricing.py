"""Margins and chances: for the scheduled games when an edition is made, and afterwards for any pairing."""

from functools import partial
from typing import TYPE_CHECKING

import polars as pl

from shared.publishing.editions import Edition
from shared.ratings.normal import win_chance_of
from shared.ratings.pricing import price_scheduled, with_scores

if TYPE_CHECKING:
    from cfb_assets.champion import Champion

c = pl.col
CHANCE = win_chance_of(c("margin"), c("margin_sd"))


def price(edition: Edition, pairings: pl.DataFrame) -> pl.DataFrame:
    """A scheduled game gets its published forecast, which allows for rest."""
    return price_scheduled(edition, pairings, partial(price_from_ratings, edition.table("team_ratings")))


def price_from_ratings(teams: pl.DataFrame, pairings: pl.DataFrame) -> pl.DataFrame:
    """Add `margin`, `margin_sd` and `p_a`, from `team_ratings`."""

    def of(side: str, column: str) -> pl.Expr:
        return c(f"{side}_id").replace_strict(teams["id"], teams[column], default=None)

    return pairings.with_columns(
        margin=of("a", "rating") - of("b", "rating") + ~c("neutral") * of("a", "home_advantage"),
        margin_sd=(of("a", "variance") + of("b", "variance")).sqrt(),
    ).with_columns(p_a=CHANCE)


def forecasts(features: pl.DataFrame, champion: "Champion", scoring: pl.DataFrame) -> pl.DataFrame:
    """The games still to be played, as `predictions`."""
    ahead = features.filter(c("margin").is_null()).with_columns(margin=champion.margin, margin_sd=champion.margin_sd)
    return with_scores(ahead.with_columns(home_team_prob_win=CHANCE, home_margin="margin"), scoring)
