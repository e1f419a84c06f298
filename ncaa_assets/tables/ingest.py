"""The tables before the cut."""

from typing import Any

import dataframely as dy

from ncaa_assets.boxes import STATS
from ncaa_assets.tables.columns import count
from shared.data import tables as common
from shared.data.sides import SIDES
from shared.data.tables import family

Box: Any = family(
    {f"{side}_{stat}": count(f"The {side} team's {words}.") for side in SIDES for stat, words in STATS.items()}
)


class BySeason(common.ByLeague):
    season = dy.Int32(description="The season, by the year in which it ends.")


class Sourced(dy.Schema):
    source = dy.String(description="`kaggle`, `espn`, or `typed` for a user's own file.")


class Origin(dy.Schema):
    file = dy.String(description="The source file.")
    row = dy.Int64(nullable=True, description="The row in that file.")


class Played(dy.Schema):
    neutral = dy.Bool(description="Whether the court is neutral.")
    stage = dy.String(description="`regular`, `event` (its later rounds), `conference tournament` or `postseason`.")
    home_score = dy.Int32(nullable=True, description="The home team's score. Null until it is known.")
    away_score = dy.Int32(nullable=True, description="The away team's score.")


class RawGames(common.ByLeague, Sourced, Played, Box, Origin):
    """Every game row of every source, under that source's own ids."""

    season = dy.Int32(nullable=True, description="The season, by the year in which it ends.")
    date = dy.Date(nullable=True, description="The game's US Eastern day.")
    home_id = dy.String(nullable=True, description="The home team, if only in name.")
    away_id = dy.String(nullable=True, description="The away team.")
    overtimes = dy.Int16(description="Extra periods played.")
    start_time = dy.Datetime(nullable=True, time_zone="UTC", description="The tip-off, where the source gives it.")
    called_off = dy.String(nullable=True, description="Why it has no result on court: postponed, forfeit...")
    problem = dy.String(nullable=True, description="What is wrong with the row.")


class Teams(BySeason):
    """Each season's Division I teams."""

    id = dy.String(description="The team.")
    name = dy.String(description="Its name.")
    conference = dy.String(nullable=True, description="Its conference that season.")


class RawTeams(Teams, Sourced):
    """Each season's teams, source by source."""

    division_one = dy.Bool(description="Whether it is in Division I that season.")


class AllSpellings(common.Spellings):
    """Every name of every team, from all sources."""

    season = dy.Int32(nullable=True, description="The season from which it is used. Null if the source does not say.")


class RawSpellings(AllSpellings, Sourced):
    """The other names that each source has for a team."""


class TeamLinks(common.ByLeague, Sourced):
    """Which team each source's id means."""

    id = dy.String(description="The source's own id.")
    team_id = dy.String(description="The team.")


class Entrants(BySeason):
    id = dy.String(description="The team.")
    region = dy.String(description="Its region.")
    seed = dy.Int32(min=1, max=16, description="Its seed. Two teams that share one meet in a play-in game.")
    meets = dy.String(nullable=True, description="The region that its own meets in the Final Four. Null if unknown.")
    line = dy.String(nullable=True, description="Kaggle's label for its place, such as X16a, which slots refer to.")
    selection_sunday = dy.Date(description="The day that the field was chosen.")


class RawFields(Entrants, Sourced, Origin):
    """Tournament fields, source by source."""


class Fields(Entrants, Sourced):
    """Each tournament's field, from the best source that has all of it."""


class Slots(BySeason):
    """Kaggle's brackets, a game to a row. Without them a bracket has the standard shape."""

    slot = dy.String(description="The game.")
    strong = dy.String(description="One side: a seed's label, or the slot whose winner it is.")
    weak = dy.String(description="The other side.")


class Game(BySeason, Played):
    date = dy.Date(description="The game's US Eastern day.")
    home_id = dy.String(description="The home team, if only in name.")
    away_id = dy.String(description="The away team.")
    home_seed = dy.Int32(nullable=True, description="The home team's seed, in NCAA tournament games alone.")
    away_seed = dy.Int32(nullable=True, description="The away team's seed.")


class Games(Game, Sourced, Box):
    """Each game between Division I teams, once."""

    overtimes = dy.Int16(description="Extra periods played.")
    start_time = dy.Datetime(nullable=True, time_zone="UTC", description="The tip-off, where the source gives it.")


class TracedGames(Origin, Games):
    """Each game between Division I teams, once, with the row that it comes from."""
