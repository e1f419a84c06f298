"""Schemas from the source files to the clean games and box scores."""

from typing import Any

import dataframely as dy

from nba_assets.settings import BOX
from nba_assets.sources.espn import SHOTS_MADE, TEAM_COUNTS
from shared.data.tables import TeamGames, Traced, alike


class Origin(Traced):
    date = dy.Date(nullable=True, description="The game's US Eastern day.")
    problem = dy.String(nullable=True, description="What could not be read in that row.")


class RawGames(Origin):
    """Every row of every schedule and results file, under one set of names."""

    source = dy.String(description="The layout's family: espn, nba_api or plain.")
    game_id = dy.String(nullable=True, description="The source's id for the game.")
    season = dy.Int32(nullable=True, description="The year in which the season ends.")
    stage = dy.String(description="regular, cup_final, play_in, playoffs or exhibition.")
    home_id = dy.String(nullable=True, description="The home franchise, by ESPN's id.")
    away_id = dy.String(nullable=True, description="The visiting franchise.")
    home_team = dy.String(nullable=True, description="The home team's name at the time.")
    away_team = dy.String(nullable=True, description="The visitors' name at the time.")
    home_score = dy.Int32(nullable=True, description="The home team's final score. Null until the game is over.")
    away_score = dy.Int32(nullable=True, description="The visitors' final score.")
    neutral = dy.Bool(description="Whether the source puts the game on neutral ground.")
    start_time = dy.Datetime(nullable=True, time_zone="UTC", description="The tip-off, where the source gives it.")
    called_off = dy.Bool(description="Whether it was postponed or cancelled.")


TeamCounts: Any = alike(TEAM_COUNTS, dy.Int32, "The team's {} in the game.", nullable=True)
PlayerCounts: Any = alike([*BOX, *SHOTS_MADE], dy.Int32, "The player's {} in the game.", nullable=True)


class RawTeamBox(Origin, TeamCounts):
    """Every row of every team box-score file."""

    team_id = dy.String(nullable=True, description="The franchise.")


class RawPlayerBox(Origin, PlayerCounts):
    """Every row of every player box-score file."""

    team_id = dy.String(nullable=True, description="The franchise.")
    player_id = dy.String(nullable=True, description="The source's id for the player.")
    player = dy.String(nullable=True, description="His name.")
    minutes = dy.Float64(nullable=True, description="Minutes played.")
    plus_minus = dy.Float64(nullable=True, description="His team's margin while he was on court.")


class Games(TeamGames):
    """Each real game once, played or scheduled."""

    game_id = dy.String(primary_key=True, description="The source's id for the game.")
    stage = dy.String(description="regular, cup_final, play_in or playoffs. Only regular games count in the standings.")
    start_time = dy.Datetime(nullable=True, time_zone="UTC", description="The tip-off, where the source gives it.")


class InGame(dy.Schema):
    game_id = dy.String(description="The game.")
    season = dy.Int32(description="The year in which the season ends.")
    date = dy.Date(description="The game's US Eastern day.")


class TeamBox(InGame, TeamCounts):
    """Team box scores that add up, one per team and game."""

    team_id = dy.String(description="The franchise.")


class Appearance(InGame):
    team_id = dy.String(description="The franchise that he played for.")
    player_id = dy.String(description="The player.")
    player = dy.String(description="His name.")


class PlayerBox(Appearance, PlayerCounts):
    """The lines of those who played, from box scores that add up."""

    minutes = dy.Float64(min=0, description="Minutes played.")
    plus_minus = dy.Float64(nullable=True, description="His team's margin while he was on court, where recorded.")


class TracedGames(Traced, Games):
    """Each real game once, played or scheduled, with the row that it comes from."""


class TracedTeamBox(Traced, TeamBox):
    """Team box scores that add up, with the rows that they come from."""


class TracedPlayerBox(Traced, PlayerBox):
    """The lines of those who played, with the rows that they come from."""
