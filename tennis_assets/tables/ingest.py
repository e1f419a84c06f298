"""The tables from the files to the cut. In the long ones, text that repeats is categorical, which halves memory."""

from typing import Any

import dataframely as dy

from shared.data import tables
from shared.data.tables import family
from tennis_assets.sides import SIDES


def _for_both_sides(**facts: tuple[type[dy.Column], str]) -> Any:
    return family(
        {
            f"{side}_{fact}": kind(nullable=True, description=f"The {side}'s {meaning}.")
            for side in SIDES
            for fact, (kind, meaning) in facts.items()
        }
    )


class _Listed(tables.ByLeague):
    listing = dy.Int32(nullable=True, description="A number for the row of `raw_games`.")
    source = dy.Categorical(description="sackmann, tennismylife, oncourt, tennis_data, espn or plain.")
    event_id = dy.String(nullable=True, description="The tournament's id in that source.")
    event = dy.String(nullable=True, description="The tournament's name.")
    level = dy.Categorical(description="slam, masters, tour, team, challenger, itf, exhibition or casual (not rated).")
    surface = dy.Categorical(nullable=True, description="hard, clay, grass or carpet.")
    best_of = dy.Int8(nullable=True, description="The most sets that could be played.")
    draw_size = dy.Int32(nullable=True, description="Players in the draw.")
    round = dy.Categorical(nullable=True, description="Q1 to Q4, R128 to R16 or R1 to R4, RR, QF, SF, BR or F.")
    date = dy.Date(nullable=True, description="The date as listed: the match's day, or the first of its event.")
    exact = dy.Bool(description="Whether the match's own day is known.")
    score = dy.String(nullable=True, description="The score, from the winner's side.")


_Players: Any = _for_both_sides(
    id=(dy.String, "id"),
    name=(dy.Categorical, "name"),
    country=(dy.Categorical, "country code"),
    hand=(dy.Categorical, "playing hand: R, L or U for unknown"),
    height=(dy.Float32, "height in centimetres"),
    age=(dy.Float32, "age in years"),
    entry=(dy.Categorical, "way into the draw, such as Q, WC or LL"),
    rank=(dy.Int32, "official rank before the event"),
    points=(dy.Int32, "official ranking points before the event"),
    served=(dy.Int32, "points served"),
    serves_won=(dy.Int32, "points won on serve"),
    aces=(dy.Int32, "aces"),
    odds=(dy.Float64, "decimal odds: Pinnacle's where the source has them"),
)
_Tallies: Any = _for_both_sides(sets=(dy.Int8, "sets"), games=(dy.Int16, "games"))


class RawGames(_Listed, _Players):
    file = dy.Categorical(description="The source file.")
    row = dy.Int64(description="The row in that file.")
    problem = dy.Categorical(nullable=True, description="Why the row cannot be used.")


class SetAside(tables.SetAside):
    """Rows that are not used, and why."""


class ResultsAside(tables.SetAside):
    """The part of `set_aside` that is results."""


class Outcomes(tables.Outcomes):
    earliest_date = dy.Date(description="The first day on which it can have been played.")
    surface = dy.String(description="hard, clay, grass or carpet.")
    best_of = dy.Int8(description="The most sets that could be played.")


class Listings(tables.ByLeague):
    """Every row of results that is used, and the match that it lists."""

    file = dy.Categorical(description="The source file.")
    row = dy.Int64(description="The row in that file.")
    match = dy.Int32(description="The match's `listing` in `matches`. Rows of several sources can share one.")


class _Scheduled(tables.ByLeague, tables.Traced):
    event = dy.String(nullable=True, description="The tournament.")
    surface = dy.String(nullable=True, description="hard, clay, grass or carpet.")
    best_of = dy.Int8(nullable=True, description="The most sets that can be played.")


class _Fixture(_Scheduled):
    source = dy.String(description="espn or plain.")
    event_id = dy.String(description="The tournament's id.")
    level = dy.String(description="The tournament's level, as in `matches`.")
    round = dy.String(description="The round, as in `matches`.")
    date = dy.Date(description="The match's US Eastern day, or the day that a user gave.")
    start_time = dy.Datetime(nullable=True, time_zone="UTC", description="When it is due to start, if known.")
    a_id = dy.String(nullable=True, description="One player.")
    b_id = dy.String(nullable=True, description="The other.")
    a_name = dy.String(description="Side a's name, as listed.")
    b_name = dy.String(description="Side b's.")


class Fixtures(_Fixture):
    """Every pairing on the scoreboard or in a fixtures file, under that source's ids."""

    decided = dy.Bool(description="Whether the scoreboard has its result by now.")


class KnownFixtures(_Fixture):
    """The matches to come whose players were settled before the edition's date."""

    stage = dy.Int8(nullable=True, description="The round's place in its event.")
    a_entry = dy.String(nullable=True, description="Q where side a came through qualifying.")
    b_entry = dy.String(nullable=True, description="The same for side b.")
    problem = dy.String(nullable=True, description="Why it cannot be forecast.")


class Draws(_Scheduled):
    """Every line of every draw file."""

    line = dy.Int32(description="The line's place, from the top.")
    name = dy.String(description="The player, without seed or entry code.")
    bye = dy.Bool(description="Whether it is a bye.")
    unfilled = dy.Bool(description="Whether it waits for a qualifier.")
    date = dy.Date(nullable=True, description="The event's first day, where the file gives it.")
    current_on = dy.Date(description="That day, or else the one on which the file was saved.")


class KnownDraws(Draws):
    """The draws that were out by the edition's date, and at most three weeks old."""

    id = dy.String(nullable=True, description="The player.")
    problem = dy.String(nullable=True, description="Why the name is not recognised.")


class UnlinkedOdds(tables.ByLeague, tables.Traced):
    """Rows with odds that repeat no match of a more trusted source."""

    date = dy.Date(description="The match's day.")
    event = dy.String(nullable=True, description="The tournament.")
    winner_name = dy.String(description="The winner, as the row has it.")
    loser_name = dy.String(description="The loser.")
    counted = dy.Bool(description="True for a match that no other source has; false for a link that failed.")


class Matches(_Listed, _Players, _Tallies):
    finish = dy.Categorical(description="completed, retired or walkover.")
    stage = dy.Int8(description="The round's place in its event, from 0 for the first qualifying round.")
    day = dy.Date(description="The match's day, or the likeliest one.")
    earliest = dy.Date(description="The match's day, or the first that it could be.")
    known_on = dy.Date(description="The match's day, or the latest that it could be.")
    detailed_on = dy.Date(description="The same for its serve statistics, which may come from a source dated by week.")
