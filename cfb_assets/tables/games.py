"""Games and lines, as read and as cleaned."""

import dataframely as dy

from shared.data import tables
from shared.data.tables import Traced


class FromFile(Traced):
    problem = dy.String(nullable=True, description="Why the row could not be read in full.")


class Standing(dy.Schema):
    home_conference = dy.String(nullable=True, description="The home team's conference that season.")
    away_conference = dy.String(nullable=True, description="The away team's.")
    home_fbs = dy.Bool(description="Whether the home team is in the FBS.")
    away_fbs = dy.Bool(description="Whether the away team is.")
    postseason = dy.Bool(description="Whether it is a bowl or a playoff game.")
    conference_game = dy.Bool(
        nullable=True, description="Whether it counts in a conference's table, where the file says."
    )
    home_seed = dy.Int64(nullable=True, description="The home team's seed, in a playoff game whose file gives it.")
    away_seed = dy.Int64(nullable=True, description="The away team's.")
    start_time = dy.Datetime(nullable=True, time_zone="UTC", description="The kickoff, once its time is set.")


class RawGames(Standing, FromFile):
    game_id = dy.String(nullable=True, description="ESPN's id or, for a plain result, its date and teams.")
    season = dy.Int32(nullable=True, description="The year in which the season began.")
    date = dy.Date(nullable=True, description="The game's US Eastern day.")
    home_id = dy.String(nullable=True, description="The home team's id.")
    away_id = dy.String(nullable=True, description="The away team's id.")
    home_team = dy.String(nullable=True, description="The home team.")
    away_team = dy.String(nullable=True, description="The away team.")
    home_score = dy.Int64(nullable=True, description="The home team's final score.")
    away_score = dy.Int64(nullable=True, description="The away team's.")
    neutral = dy.Bool(description="Whether the file calls the ground neutral.")
    exhibition = dy.Bool(description="Whether it is an all-star or pre-season game.")
    typed = dy.Bool(description="Whether it is from a user's plain results.")
    notes = dy.String(nullable=True, description="The game's title, where it has one.")


class OfGame(tables.ByLeague):
    game_id = dy.String(description="The game.")


class Games(OfGame, tables.TeamGames, Standing):
    """Every game with an FBS team, once."""

    title_game = dy.Bool(description="Whether it is a conference's title game, whose pairing results decide.")


class TracedGames(Traced, Games):
    """Every game with an FBS team, once, with the row that it comes from."""


class GamesSetAside(tables.SetAside):
    """The part of `set_aside` that cleaning the results and the lines gives."""


class Lines(dy.Schema):
    game_id = dy.String(primary_key=True, description="The game.")
    home_spread = dy.Float64(nullable=True, description="The median spread. Negative favours the home team.")
    home_price = dy.Float64(nullable=True, description="Decimal odds on the home team.")
    away_price = dy.Float64(nullable=True, description="Decimal odds on the away team.")
    total = dy.Float64(nullable=True, description="The median line on both sides' points.")


class Quotes(Traced, Lines):
    """Each file's and bookmaker's line for a game."""

    game_id = dy.String(description="The game.")
    home_spread = dy.Float64(nullable=True, description="Negative favours the home team.")
    total = dy.Float64(nullable=True, description="The line on both sides' points.")
