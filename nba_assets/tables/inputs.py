"""Schemas from the source files to the models' inputs."""

from collections.abc import Iterable, Mapping
from types import new_class
from typing import Any

import dataframely as dy

from nba_assets.elastic.features import PARTS
from nba_assets.players.form import BOX, STYLE, TRAITS
from nba_assets.sources.espn import TEAM_COUNTS
from nba_assets.study.features import FEATURES
from shared.data.tables import TeamGames


def family(names: Iterable[str], kind: Any, description: str, **options: Any) -> Any:
    """A base schema of like columns. `{}` in the description stands for each one's name, in words."""
    columns: Mapping[str, Any] = {
        name: kind(description=description.format(name.replace("_", " ")), **options) for name in names
    }
    return new_class("Family", (dy.Schema,), exec_body=lambda namespace: namespace.update(columns))


class Origin(dy.Schema):
    date = dy.Date(nullable=True, description="The game's US Eastern day.")
    file = dy.String(description="The source file.")
    row = dy.Int64(description="The row in that file.")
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
    called_off = dy.Bool(description="Whether it was postponed or cancelled.")


TeamCounts: Any = family(TEAM_COUNTS, dy.Int32, "The team's {} in the game.", nullable=True)
PlayerCounts: Any = family(BOX, dy.Int32, "The player's {} in the game.", nullable=True)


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


class Report(dy.Schema):
    player_id = dy.String(nullable=True, description="The publisher's id for the player.")
    player = dy.String(description="His name, as written.")
    reported = dy.Date(description="The first edition date to which the row may apply.")


class InjuryReports(Report):
    """Every injury report, from the feeds or typed."""

    status = dy.String(description="out, out for season, doubtful, questionable, probable or available.")
    return_date = dy.Date(nullable=True, description="When he is expected back.")
    typed = dy.Bool(description="Whether the row is from a user's own file, which overrides the feeds.")
    file = dy.String(description="The source file.")
    row = dy.Int64(description="The row in that file.")


class RosterLists(Report):
    """Published rosters, which show a move before the player's first game."""

    season = dy.Int32(description="The season.")
    team_id = dy.String(description="The franchise that lists him.")


Traits: Any = family(TRAITS, dy.Float32, "His decayed {}, against a newcomer's. Counts are per 36 minutes.")
Style: Any = family(STYLE, dy.Float32, "Recent {} a game, for finding his archetype.")


class PlayerForm(Appearance, Traits, Style):
    """Each player's form after each appearance, from that game and earlier ones."""

    expected_minutes = dy.Float64(description="The minutes that he can expect when he next plays.")
    coasting = dy.Bool(description="Whether his team was a strong one in its last three regular-season games.")
    recent_minutes = dy.Float64(description="His mean minutes over 90 days of play.")
    left_early = dy.Bool(description="Whether he played far less than usual, which hints at an injury.")


class Attendance(dy.Schema):
    """How often players in each position went on to play."""

    season = dy.Int32(description="The season. Its counts serve later seasons only.")
    horizon = dy.Int32(description="How many games further on they were looked for.")
    absence = dy.Int32(description="The band of games missed in a row.")
    unseen = dy.Int32(description="0 once he has played this season, and else how far the season has gone, in bands.")
    role = dy.Int32(description="His expected minutes, in tens.")
    left_early = dy.Bool(description="Whether he played far less than usual last time.")
    players = dy.Int64(description="Players in that position.")
    played = dy.Int64(description="Those who played.")


LineupTraits: Any = family(
    [f"{when}_{trait}" for when in ("expected", "active") for trait in TRAITS],
    dy.Float64,
    "The home line-up's surplus in {}. Expected: the day before. Active: knowing which regulars play.",
)


class Lineups(LineupTraits):
    """The line-ups that teams brought to each played game."""

    game_id = dy.String(primary_key=True, description="The game.")
    date = dy.Date(description="Its US Eastern day.")
    boxed = dy.Bool(description="Whether it has a player box score.")


class Elo(Games):
    """The games known at the edition's date, with Elo ratings from before each."""

    home_elo = dy.Float64(description="The home team's rating before the game.")
    away_elo = dy.Float64(description="The visitors' rating before the game.")
    p_home = dy.Float64(min=0, max=1, description="Elo's chance of a home win.")


class Example(InGame):
    stage = dy.String(description="regular, cup_final, play_in or playoffs.")
    a_id = dy.String(description="The home team.")
    b_id = dy.String(description="The visitors.")
    a_won = dy.Bool(nullable=True, description="Whether the home team won. Null for a game to come.")


StudyColumns: Any = family(FEATURES, dy.Float64, "Before the game: {}. Form is a ten-game mean.", nullable=True)
ElasticTerms: Any = family(
    [term for terms in PARTS.values() for term in terms],
    dy.Float64,
    "The home team's surplus in {}. Archetypes are shares of projected minutes.",
)


class Features(Example, StudyColumns):
    """What the classifiers know before each game."""


class ElasticFeatures(Example, ElasticTerms):
    """What the Elastic model knows before each game of this season and the three before."""
