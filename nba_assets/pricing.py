"""The one way from ratings to a game's forecast, for editions, look-ups and the registered model."""

from datetime import date, timedelta

import polars as pl

from nba_assets.players.minutes import HORIZONS, lineup_strength
from shared.data.columns import with_defaults
from shared.data.sides import SIDES
from shared.publishing.editions import Edition
from shared.ratings.normal import normal_quantile, win_chance, win_chance_of
from shared.ratings.pricing import price_scheduled

c = pl.col
DAYS_BETWEEN_GAMES = 2.1
SINCE_THE_FIRST_RELEASE: dict[str, pl.Expr | float] = {
    **{f"fit_chance_{horizon}": c(f"chance_{horizon}") for horizon in HORIZONS},
    **dict.fromkeys(("condition", "disruption", "lasting"), 0.0),
    "recovers": False,
    "most_chance": 1.0,
}


def games_ahead(today: date) -> pl.Expr:
    return (c("date") - today).dt.total_days().clip(0) // DAYS_BETWEEN_GAMES


def soon(teams: pl.DataFrame) -> pl.DataFrame:
    """A rating describes the side that a team can field in a few weeks, so that one night's rest does not move it."""
    return teams.with_columns(date=c("day") + timedelta(14), ahead=10)


def strength(teams: pl.DataFrame, players: pl.DataFrame, dates: pl.DataFrame) -> pl.Series:
    """The rating of each row's `team_id`, with the line-up of its `date`."""
    base = dates["team_id"].replace_strict(teams["team_id"], teams["base"], default=None, return_dtype=pl.Float64)
    return base + pl.Series(lineup_strength(players, dates))


def forecast(teams: pl.DataFrame, players: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """Add `home_margin` and `home_team_prob_win`, each game with its own day's line-ups.

    `games` has each side's `_id` and games `_ahead`, the `home_edge` that ground and rest give, and a `deviation`.
    """
    home, away = (
        strength(teams, players, games.select("date", "stage", team_id=f"{side}_id", ahead=f"{side}_ahead"))
        for side in SIDES
    )
    return games.with_columns(home_margin=home - away + c("home_edge")).with_columns(
        home_team_prob_win=win_chance_of(c("home_margin"), c("deviation"))
    )


def stored_players(edition: Edition) -> pl.DataFrame:
    return with_defaults(edition.table("rosters"), SINCE_THE_FIRST_RELEASE)


def between_rested_teams(edition: Edition, players: pl.DataFrame, pairings: pl.DataFrame) -> pl.DataFrame:
    """Price pairings that are on no schedule."""
    teams = edition.table("team_ratings")
    games = pairings.select(
        "date",
        home_id="a_id",
        away_id="b_id",
        home_ahead=games_ahead(edition.as_of),
        away_ahead=games_ahead(edition.as_of),
        stage=pl.lit("regular"),
        home_edge=c("a_id").replace_strict(teams["team_id"], teams["home_advantage"], default=None) * ~c("neutral"),
        deviation=teams["deviation"][0],
    )
    priced = forecast(teams, players, games)
    return pairings.with_columns(
        p_a=priced["home_team_prob_win"], margin=priced["home_margin"], margin_sd=teams["margin_sd"][0]
    )


def price(edition: Edition, pairings: pl.DataFrame) -> pl.DataFrame:
    """A scheduled game keeps its published forecast, which also knows about rest."""
    return price_scheduled(edition, pairings, lambda rows: between_rested_teams(edition, stored_players(edition), rows))


def repriced(edition: Edition, priced: pl.DataFrame, players: pl.DataFrame) -> pl.DataFrame:
    """The same games with other `players`, whose effect is added to all that `price` allowed for."""
    usual, changed = (
        between_rested_teams(edition, one, priced)["margin"] for one in (stored_players(edition), players)
    )
    quantile = normal_quantile(priced["p_a"].clip(1e-6, 1 - 1e-6))
    deviation = edition.table("team_ratings")["deviation"][0]
    return priced.with_columns(
        margin=c("margin") + changed - usual,
        p_a=win_chance(changed - usual + pl.Series(quantile * deviation), deviation),
    )
