"""Schemas of what is known about players."""

from typing import Any

import dataframely as dy

from nba_assets.players.lineups import BROUGHT, LUCK
from nba_assets.players.minutes import HORIZONS
from nba_assets.players.traits import ABILITIES, RECORDED, SCORING, STYLE, WEIGHED
from nba_assets.schedule import CIRCUMSTANCES
from nba_assets.tables.ingest import Appearance, InGame
from shared.data.tables import Traced, alike

Chances: Any = alike(
    [f"{kind}_{horizon}" for kind in ("chance", "fit_chance") for horizon in HORIZONS],
    dy.Float64,
    "His {}: that of playing this many games ahead, were there no injury report. Fit: had he missed no game.",
)


class Report(dy.Schema):
    player_id = dy.String(nullable=True, description="The publisher's id for the player.")
    player = dy.String(nullable=True, description="His name, as written. Null for a report that lists nobody.")
    reported = dy.Date(description="The first edition date to which the row may apply.")
    typed = dy.Bool(description="Whether the row is from a user's own file, which overrides the feeds.")


class InjuryReports(Report, Traced):
    status = dy.String(nullable=True, description="out, out for season, doubtful, questionable, probable or available.")
    return_date = dy.Date(nullable=True, description="When he is expected back.")


class RosterLists(Report, Traced):
    season = dy.Int32(nullable=True, description="The season. Null for a typed move.")
    team_id = dy.String(nullable=True, description="The franchise that lists him, if any.")


TRAIT = "His {}, against a newcomer's. Counts are decayed, and per 36 minutes."
Traits: Any = alike(RECORDED, dy.Float32, TRAIT)
Abilities: Any = alike(ABILITIES, dy.Float32, TRAIT)
Luck: Any = alike(LUCK, dy.Float32, "Points of {} in the game, against the shooters' own records.", nullable=True)
Style: Any = alike(STYLE, dy.Float32, "Recent {} a game, for finding his archetype.")


class Played(Luck):
    minutes = dy.Float32(nullable=True, description="Minutes played in the game.")
    possessions = dy.Float32(nullable=True, description="Their share of both teams' possessions.")


class Role(dy.Schema):
    new_team = dy.Bool(description="Whether he last played for another team.")
    minutes_before = dy.Float32(nullable=True, description="The minutes that he could expect before the game.")
    expected_minutes = dy.Float32(description="The minutes that he can expect when he next plays.")
    recent_minutes = dy.Float32(description="His mean minutes over 90 days of play.")
    left_early = dy.Bool(description="Whether he played far less than usual, which hints at an injury.")


class PlayerForm(Appearance, Traits, Style, Played, Role):
    impact_variance = dy.Float32(description="The variance of his impact.")
    coasting = dy.Bool(description="Whether his team was a strong one in its last three regular-season games.")


class KnownForm(Appearance, Abilities, Style, Role):
    pass


class Attendance(dy.Schema):
    """How often players in each position went on to play."""

    season = dy.Int32(description="The season. Its counts serve later seasons only.")
    horizon = dy.Int32(description="How many games further on they were looked for.")
    absence = dy.Int32(description="The band of games missed in a row.")
    unseen = dy.Int32(description="0 once he has played this season, and else how far the season has gone, in bands.")
    displaced = dy.Bool(description="Whether a player of his size has arrived since he last played.")
    role = dy.Int32(description="His expected minutes, in tens.")
    left_early = dy.Bool(description="Whether he played far less than usual last time.")
    players = dy.Int64(description="Players in that position.")
    played = dy.Int64(description="Those who played.")


WHEN = "Expected: the day before. Active: knowing which regulars play."
Brought: Any = alike(
    [f"{when}_{trait}" for when in ("expected", "active") for trait in dict.fromkeys(WEIGHED + SCORING)],
    dy.Float32,
    "The line-up's {}. " + WHEN,
    nullable=True,
)
Surpluses: Any = alike([*BROUGHT, *LUCK], dy.Float32, "The home line-up's surplus in {}. " + WHEN)
Circumstances: Any = alike(CIRCUMSTANCES, dy.Float32, "How far the schedule's effect `{}` applies to it.")


class TeamLineups(InGame, Brought, Played, Circumstances):
    """The line-up that each team brought to each played game, and its luck in it. The visitors' row comes first."""

    team_id = dy.String(description="The franchise.")
    boxed = dy.Bool(description="Whether it has a player box score.")
    opener = dy.Bool(description="Whether this was its first game of the season.")


class Lineups(Surpluses):
    """The difference between each played game's line-ups."""

    game_id = dy.String(primary_key=True, description="The game.")
    date = dy.Date(description="Its US Eastern day.")
    boxed = dy.Bool(description="Whether it has a player box score.")


class Injured(dy.Schema):
    status = dy.String(nullable=True, description="The injury report in force.")
    reported = dy.Date(nullable=True, description="That report's date.")
    return_date = dy.Date(nullable=True, description="When it expects him back.")


class Available(Chances, Injured):
    day = dy.Date(description="The row is as of the start of this day.")
    team_id = dy.String(description="The franchise that he last played for, or that now lists him.")
    player_id = dy.String(description="The player.")
    player = dy.String(description="His name.")
    expected_minutes = dy.Float64(description="The minutes that he can expect when he plays.")
    unseen = dy.Int32(description="0 once he has played this season, and else how far the season has gone, in bands.")
    displaced = dy.Bool(description="Whether a player of his size has arrived since he last played.")
    until = dy.Date(nullable=True, description="The first day that the report no longer covers.")
    chance_until = dy.Float64(nullable=True, description="His chance of playing before then.")
    recovers = dy.Bool(description="Whether he is taken to be fit from then on.")
    most_chance = dy.Float64(description="If not, the most that his chance can be.")


class Squads(Available, Traits, Style):
    date = dy.Date(description="When he last played.")
    listed_on = dy.Date(
        nullable=True, description="When a roster or a move put him on this team, if he has yet to play."
    )
    in_rotation = dy.Bool(description="Whether he is a regular who played in one of his team's last three games.")
    impact_variance = dy.Float32(description="The variance of his impact.")
    recent_minutes = dy.Float64(description="His mean minutes over 90 days of play.")
