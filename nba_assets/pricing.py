"""Prices any pairing from the state kept with an edition."""

from collections.abc import Sequence
from datetime import date

import polars as pl

from nba_assets.players.roster import lineup_strength
from shared.publishing.editions import Edition
from shared.ratings.normal import normal_cdf

c = pl.col
DAYS_BETWEEN_GAMES = 2.1


def from_ratings(edition: Edition, pairings: pl.DataFrame, out: Sequence[str] = ()) -> pl.DataFrame:
    """The price between rested teams, without the players whose ids are in `out`."""
    teams, missing = edition.table("team_ratings"), c("player_id").is_in(list(out))
    players = edition.table("rosters").with_columns(
        until=pl.when(missing).then(date.max).otherwise("until"),
        chance_until=pl.when(missing).then(0.0).otherwise("chance_until"),
    )
    base = dict(teams.select("team_id", "base").rows())

    def strength(side: str) -> pl.Series:
        ahead = (c("date") - edition.as_of).dt.total_days().clip(0) // DAYS_BETWEEN_GAMES
        dates = pairings.select("date", team_id=side, ahead=ahead)
        return pairings[side].replace_strict(base, default=None, return_dtype=pl.Float64) + pl.Series(
            lineup_strength(players, dates)
        )

    deviation, margin_sd = teams.select("deviation", "margin_sd").row(0)
    home_advantage = pairings["a_id"].replace_strict(teams["team_id"], teams["home_advantage"], default=None)
    margin = strength("a_id") - strength("b_id") + home_advantage * (~pairings["neutral"]).cast(pl.Float64)
    return pairings.with_columns(
        p_a=pl.Series(normal_cdf(margin / deviation)).fill_nan(None), margin=margin, margin_sd=margin_sd
    )


def price(edition: Edition, pairings: pl.DataFrame) -> pl.DataFrame:
    """A scheduled game keeps its published forecast, which also knows about rest."""
    game = ["date", "a_id", "b_id", "neutral"]
    published = edition.table("predictions").rename({"home_id": "a_id", "away_id": "b_id"}).unique(game)
    return (
        from_ratings(edition, pairings)
        .join(published.select(*game, "home_team_prob_win", "home_margin"), on=game, how="left", maintain_order="left")
        .with_columns(p_a=pl.coalesce("home_team_prob_win", "p_a"), margin=pl.coalesce("home_margin", "margin"))
        .drop("home_team_prob_win", "home_margin")
    )
