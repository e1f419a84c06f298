"""Injury reports and rosters. Each row carries the day it was `reported`, and applies to no earlier edition."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import polars as pl

from shared.data.layouts import Layout
from shared.data.reading import read_all, row_error
from shared.data.sides import PLAYED
from shared.home import EASTERN

c = pl.col
STATUSES = {
    "out": ("o", "injured", "inactive", "suspended", "suspension", "out indefinitely"),
    "out for season": ("ofs", "out for the season", "season", "season ending"),
    "doubtful": ("d",),
    "questionable": ("q", "day to day", "dtd", "gtd", "game time decision"),
    "probable": ("p",),
    "available": ("active", "healthy", "in"),
}
MEANINGS = {spelling: status for status, others in STATUSES.items() for spelling in (status, *others)}
STATUS = c("status").str.to_lowercase().str.replace_all(r"[\W_]+", " ").replace_strict(MEANINGS, default=None)


def unpack_espn(document: Any) -> Iterator[dict[str, Any]]:
    """The athlete's id is only to be found inside his links."""
    for team in document["injuries"]:
        for entry in team["injuries"]:
            link = re.search(r"/id/(\d+)", str(entry["athlete"].get("links")))
            yield {
                "espn_timestamp": document["timestamp"],
                "player_id": link and link[1],
                "player": entry["athlete"]["displayName"],
                "status": entry["status"],
                "return_date": entry.get("details", {}).get("returnDate"),
            }


ESPN_INJURIES = Layout(
    "ESPN injury report",
    {"espn_timestamp": pl.Datetime, "player": pl.String, "status": pl.String},
    optional={"player_id": pl.String, "return_date": pl.Date},
    unpack=unpack_espn,
    lenient=True,
)
RELEASED_INJURIES = Layout(
    "SportsDataverse injuries",
    {"as_of_date": pl.Date, "athlete_id": pl.String, "athlete_display_name": pl.String, "status": pl.String},
    optional={"return_date": pl.Date},
    aliases={"return_date": ("details_return_date",)},
    lenient=True,
)
TYPED_INJURIES = Layout(
    "plain injuries",
    {"player": pl.String, "status": pl.String},
    optional={"return_date": pl.Date, "reported": pl.Date},
    usual_name="injur",
    aliases={
        "player": ("name", "player_name", "player_full_name"),
        "status": ("injury_status",),
        "return_date": ("return", "returns", "expected_return", "back"),
        "reported": ("report_date", "as_of", "as_of_date", "injury_scrape_date", "date"),
    },
    filled=("player", "status"),
)
ROSTERS = Layout(
    "ESPN rosters",
    {"season": pl.Int64, "team_id": pl.String, "athlete_id": pl.String, "display_name": pl.String},
    lenient=True,
)
LAYOUTS = (ESPN_INJURIES, RELEASED_INJURIES, TYPED_INJURIES, ROSTERS)


def file_dates(source_files: pl.DataFrame, layout: Layout, games: pl.DataFrame) -> pl.Expr:
    """The day to give a row that states none: the one in its file's name, else the day that the file was saved.

    Data that had already stopped by then has a present of its own, the day after its newest result.
    """
    results = games.filter(PLAYED)["date"].sort()
    present = results[-1] + timedelta(1) if len(results) else date.max
    upcoming = games.filter(~PLAYED, c("date") >= present)["date"].sort()

    def dated(name: str, saved: date) -> date:
        if written := re.search(r"\d{4}-\d\d-\d\d", Path(name).name):
            return pl.Series([written[0]]).str.to_date("%Y-%m-%d", strict=False)[0] or present
        return saved if len(upcoming) and upcoming[0] >= saved else min(saved, present)

    files = source_files.filter(layout=layout.name).select("name", "saved_on").rows()
    return c("file").replace_strict(
        {name: dated(name, saved) for name, saved in files}, default=None, return_dtype=pl.Date
    )


def injuries(source_files: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    typed = read_all(source_files, TYPED_INJURIES).with_columns(
        c("reported").fill_null(file_dates(source_files, TYPED_INJURIES, games)), typed=True
    )
    if (unknown := typed.filter(STATUS.is_null())).height:
        raise row_error(unknown, f"status '{unknown['status'][0]}' is none of: {', '.join(STATUSES)}, day-to-day.")
    espn = read_all(source_files, ESPN_INJURIES).with_columns(
        reported=c("espn_timestamp").dt.convert_time_zone(EASTERN.key).dt.date(), typed=False
    )
    released = read_all(source_files, RELEASED_INJURIES).with_columns(
        player_id="athlete_id", player="athlete_display_name", reported="as_of_date", typed=False
    )
    return (
        pl.concat([typed, espn, released], how="diagonal")
        .select("player_id", "player", STATUS, "return_date", "reported", "typed", "file", "row")
        .drop_nulls(["player", "status", "reported"])
    )


def rosters(source_files: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    rows = read_all(source_files, ROSTERS)
    reported = file_dates(source_files, ROSTERS, games)
    return rows.select(
        "season", "team_id", player_id="athlete_id", player="display_name", reported=reported
    ).drop_nulls()
