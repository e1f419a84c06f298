"""When a match was played. Most sources date a match by its event's first day, so the day is bounded by the round."""

from datetime import date
from functools import cache

import numba
import numpy as np
import polars as pl

from tennis_assets.matches.events import starts_run
from tennis_assets.matches.rounds import QUALIFYING, STAGE, STAGES
from tennis_assets.sides import numbers

c = pl.col

# The fewest days after an event's listed date on which each later round has been played. Others can start before it.
SOONEST = {"R32": -1, "R16": 1, "QF": 2, "SF": 3, "F": 4}
SOONEST_IN_TWO_WEEKS = {"R128": -1, "R64": 2, "R32": 3, "R16": 6, "QF": 7, "SF": 9, "F": 10}
# Days before the Monday that closes an event, as (usual, latest). Rain can push the last rounds to that day.
ONE_WEEK = {"R128": (7, 3), "R64": (7, 3), "R32": (6, 2), "R16": (5, 1), "RR": (5, 1), "QF": (3, 1), "SF": (2, 0)}
TWO_WEEKS = {"R128": (13, 8), "R64": (11, 7), "R32": (9, 5), "R16": (7, 3), "QF": (5, 2), "SF": (3, 1)}
OFF_SEASON = (1101, 1220)  # month and day
SUSPENSION = (date(2020, 3, 10), date(2020, 8, 20))
CALENDAR = (date(1850, 1, 1), date(2200, 1, 1))


def tour_clock(days: pl.Series) -> np.ndarray:
    """Count days on a clock that stops for the off-season and for the suspension of 2020."""
    return _clock().take(days.to_physical().to_numpy() - (CALENDAR[0] - date(1970, 1, 1)).days, mode="clip")


@cache
def _clock() -> np.ndarray:
    days = pl.date_range(*CALENDAR, eager=True)
    month_day = days.dt.month().cast(pl.Int32) * 100 + days.dt.day()
    return np.cumsum(~(month_day.is_between(*OFF_SEASON) | days.is_between(*SUSPENSION)).to_numpy())


def with_days(rows: pl.DataFrame) -> pl.DataFrame:
    """Add each row's `stage`, its likeliest `day`, and the first and last it can have been: `earliest`, `known_on`.

    No row's days depend on a row that is known later than it, so a cut is the same whatever follows.
    """
    alike = ["file", "league", "source", "event_id", "date", "exact", "level", "draw_size", "round"]
    first = rows.select(starts_run(alike)).to_series()
    return rows.with_columns(_days(rows.select(alike).filter(first))[first.cum_sum() - 1])


def _days(rows: pl.DataFrame) -> pl.DataFrame:
    # A feed that dates by week gives every match the event's first day. Any later date is a real match day.
    exact = c("exact") | (c("date") > c("date").min().over("league", "source", "event_id"))
    two_weeks = (c("level") == "slam") | (c("draw_size") > 64).fill_null(False) | (c("round") == "R128")
    length = pl.when(two_weeks).then(11).when(c("level") == "team").then(2).otherwise(5)
    monday = (c("date") + pl.duration(days=length + 6)).dt.truncate("1w")
    closing = (
        pl.when(c("level") == "team").then(monday).otherwise(pl.max_horizontal(monday, c("date").dt.offset_by("1w")))
    )

    def before_closing(which: int, otherwise: int) -> pl.Expr:
        short, long = (
            c("round").replace_strict({name: days[which] for name, days in table.items()}, default=otherwise)
            for table in (ONE_WEEK, TWO_WEEKS)
        )
        days = pl.when(c("level") == "team").then(otherwise).when(two_weeks).then(long).otherwise(short)
        return pl.max_horizontal(c("date"), closing - pl.duration(days=days))

    qualifying_day = c("date") + pl.duration(days=c("stage") - pl.when(c("level") == "slam").then(6).otherwise(2))
    day = pl.when("exact").then("date").when(QUALIFYING).then(qualifying_day).otherwise(before_closing(0, 1))
    qualifying_ends = c("date") + pl.duration(days=3)
    known_on = pl.when("exact").then("date").when(QUALIFYING).then(qualifying_ends).otherwise(before_closing(1, 0))
    # The first day's matches of a feed that dates by day look like the others, until a second day shows what they are.
    event = ("file", "league", "event_id")
    second_day = c("date").filter(c("date") > c("date").min()).min().over(event)
    shown = ~c("exact") & (second_day <= known_on) & (c("stage") == c("stage").min().over(event))
    day, known_on = pl.when(shown).then("date").otherwise(day), pl.when(shown).then(second_day).otherwise(known_on)
    soonest = (
        pl.when("exact").then(0)
        .when(QUALIFYING).then(pl.when(two_weeks).then(-8).otherwise(-3))
        .when(two_weeks).then(c("round").replace_strict(SOONEST_IN_TWO_WEEKS, default=-2))
        .when(c("draw_size") <= 16).then(-2)
        .otherwise(c("round").replace_strict(SOONEST, default=-2))
    )  # fmt: skip
    earliest = pl.min_horizontal(c("date") + pl.duration(days=soonest), known_on)
    dated = rows.lazy().with_columns(stage=STAGE, exact=exact)
    return dated.select("stage", "exact", day=day, earliest=earliest, known_on=known_on).collect()


def in_order_of_play(matches: pl.DataFrame) -> pl.DataFrame:
    """Sort by day, except that each player's own matches stay in order of listed date and round.

    Days are often estimates, and match numbers are no guide: they can count down.
    """
    ids = pl.concat([matches["winner_id"], matches["loser_id"]]).unique().sort()
    who = numbers(matches, ids)
    day = matches["day"].cast(pl.Int64).to_numpy()
    # Packed into few numbers, which sort several times faster.
    when = (matches["date"].cast(pl.Int64).to_numpy() * len(STAGES) + matches["stage"].to_numpy()) * 2**20 + day
    pair = np.minimum(*who.T) * len(ids) + np.maximum(*who.T)
    tie = pl.when(c("source") == "plain").then(c("listing").cast(pl.Int64) + len(ids) ** 2).otherwise(pl.lit(pair))
    listed = matches.select(pl.arg_sort_by(pl.lit(when), tie, maintain_order=True)).to_series().to_numpy()
    days = _no_later_than_next(who[listed], day[listed], len(ids))
    return matches[listed[np.argsort(days, kind="stable")]]


@numba.njit(cache=True)
def _no_later_than_next(who: np.ndarray, days: np.ndarray, players: int) -> np.ndarray:
    next_day = np.full(players, np.iinfo(np.int64).max)
    ordered = np.empty(len(days), np.int64)
    for match in range(len(days) - 1, -1, -1):
        winner, loser = who[match, 0], who[match, 1]
        ordered[match] = min(days[match], next_day[winner], next_day[loser])
        next_day[winner] = next_day[loser] = ordered[match]
    return ordered
