"""Which injury reports are in force on a day, and for whom."""

from datetime import date, timedelta
from functools import lru_cache

import polars as pl

from shared.data.names import Names
from shared.errors import PressboxError

c = pl.col
CHANCE = {"out": 0.0, "out for season": 0.0, "doubtful": 0.25, "questionable": 0.5, "probable": 0.9, "available": 1.0}
OPEN_ENDED_DAYS = 14  # how far ahead of an edition "out" holds, with no return date
DOUBT_LAPSES_DAYS = 7
ABSENCE_LAPSES_DAYS = 180
IN_FORCE = {
    "player_id": pl.String,
    "status": pl.String,
    "reported": pl.Date,
    "return_date": pl.Date,
    "until": pl.Date,
    "chance_until": pl.Float64,
}


def player_names(players: pl.DataFrame, partial: bool = True) -> Names:
    """Of two who share a surname, one who plays far more is meant."""
    return _names(tuple(players.select("player_id", "player", c("expected_minutes") ** 3).rows()), partial)


@lru_cache(4)  # each week of a season's history asks for the same
def _names(players: tuple[tuple[str, str, float], ...], partial: bool) -> Names:
    return Names([row[:2] for row in players], "player", partial, {id_: fame for id_, _, fame in players})


def identify(reports: pl.DataFrame, players: pl.DataFrame) -> pl.DataFrame:
    """Give each row the id of the player that it names, or null. Publishers' ids differ, so the name comes first.

    A name that a user typed may be partial, and must match someone.
    """
    exact, loose = player_names(players, partial=False), player_names(players)

    def find(player: str, player_id: str | None, typed: bool, file: str, row: int) -> str | None:
        if not typed:
            return exact.get(player) or (player_id if player_id in exact.shown else None)
        try:
            return loose.find(player)
        except PressboxError as error:
            advice = "Correct the name, or remove the row if he has yet to play."
            raise PressboxError(f"{file}, row {row}: {error} {advice}") from None

    named = reports.select("player", "player_id", "typed", "file", "row").rows()
    return reports.with_columns(player_id=pl.Series([find(*row) for row in named], dtype=pl.String))


def in_force(reports: pl.DataFrame, players: pl.DataFrame, as_of: date, everyone: pl.DataFrame) -> pl.DataFrame:
    """One row per injured player, whose chance of playing is `chance_until` before the day `until`.

    A feed's report replaces its earlier ones, a typed row overrides both, and playing again ends any of them.
    """
    if (known := reports.filter(c("reported") <= as_of)).is_empty():
        return pl.DataFrame(schema=IN_FORCE)
    absent, age = c("status").str.starts_with("out"), (as_of - c("reported")).dt.total_days()
    current = known.filter(
        c("player").is_not_null(),
        c("typed") | (c("reported") == c("reported").filter(~c("typed")).max()),
        pl.when(c("return_date").is_not_null())
        .then(c("return_date") >= as_of)
        .otherwise(age <= pl.when(absent).then(ABSENCE_LAPSES_DAYS).otherwise(DOUBT_LAPSES_DAYS)),
    )
    if current.is_empty() or players.is_empty():
        return pl.DataFrame(schema=IN_FORCE)
    until = (
        pl.when(c("status") == "out for season")
        .then(pl.coalesce("return_date", pl.date(as_of.year + (as_of.month >= 8), 8, 1)))
        .when(absent)
        .then(c("return_date").fill_null(as_of + timedelta(OPEN_ENDED_DAYS)))
        .otherwise(c("return_date").fill_null(as_of + timedelta(1)) + timedelta(1))
    )
    return (
        identify(current, everyone)
        .join(players.select("player_id", last_played="date"), on="player_id")
        .filter(c("last_played") < c("reported"))
        .sort("player_id", "typed", "reported", c("return_date").is_not_null(), "file", "row")
        .unique("player_id", keep="last", maintain_order=True)
        .with_columns(until=until, chance_until=c("status").replace_strict(CHANCE))
        .select(IN_FORCE.keys())
    )
