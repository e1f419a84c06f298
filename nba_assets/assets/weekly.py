"""What only a weekly edition has: rankings of teams and players, their history, and why they moved."""

from datetime import date

import polars as pl

from nba_assets import NBA, ratings
from nba_assets.assets.graph import graph
from nba_assets.franchises import teams
from nba_assets.movement import causes, odds_then
from nba_assets.players import published
from nba_assets.schedule import last_season
from nba_assets.season.table import power_rankings
from nba_assets.settings import OutlookSettings, SimulationSettings
from nba_assets.tables import outputs
from shared.data import tables
from shared.orchestration.graph import Fits
from shared.publishing.editions import Edition
from shared.ratings.movement import Movement, explain, week_ago
from shared.ratings.pricing import with_offence_and_defence
from shared.ratings.ranking import WEEK


@graph.tables(
    "edition",
    rating_history=tables.RatingHistory,
    player_history=outputs.PlayerHistory,
    player_values=outputs.PlayerValues,
)
def histories(
    champion: Fits, known_weekly_squads: pl.DataFrame, known_games: pl.DataFrame, outlook_settings: OutlookSettings
) -> dict[str, pl.DataFrame]:
    """The teams' ratings in each week of the season."""
    model = champion[NBA.name].model
    weekly = ratings.player_ratings(model, known_weekly_squads, outlook_settings)
    players = published.ranked(weekly, teams(last_season(known_games)))
    return {
        "rating_history": ratings.rating_history(model, weekly, known_games),
        "player_history": players,
        "player_values": published.leaderboard(players),
    }


@graph.table(outputs.Rankings, "edition")
def rankings(
    rating_history: pl.DataFrame, title_odds: pl.DataFrame, elastic_rankings: pl.DataFrame, scoring: pl.DataFrame
) -> pl.DataFrame:
    """The champion's power ranking, beside the projected record and the Elastic rank."""
    return with_offence_and_defence(power_rankings(rating_history, title_odds, elastic_rankings), scoring)


@graph.table(Movement, "edition")
def movement(
    champion: Fits,
    rankings: pl.DataFrame,
    title_odds: pl.DataFrame,
    rating_history: pl.DataFrame,
    rosters: pl.DataFrame,
    known_weekly_squads: pl.DataFrame,
    known_games: pl.DataFrame,
    known_form: pl.DataFrame,
    as_of: date,
    last_week: Edition | None,
    outlook_settings: OutlookSettings,
    simulation_settings: SimulationSettings,
) -> pl.DataFrame:
    """Each team's change over the week, split into its games, its players' availability, and moves."""
    model, before = champion[NBA.name].model, week_ago(rating_history, as_of, last_week)
    players = ratings.player_ratings(model, known_weekly_squads.filter(day=as_of - WEEK), outlook_settings)
    if last_week is None:
        odds = odds_then(model, players, known_games, as_of - WEEK, outlook_settings, simulation_settings)
        before = before.join(odds, on="id", how="left")
    elif "over_cover" in (shown := last_week.table("rosters")):  # its injury list may be gone from the feed
        players = shown
    now = rankings.join(title_odds.select("id", "playoffs", "title"), on="id")
    return explain(now, before, causes(model, known_games, known_form, rosters, players, now))
