"""Injury reports, rosters and moves. Each row carries the day it was `reported`, and applies to no earlier edition."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import polars as pl

from nba_assets.franchises import spellings
from shared.data.layouts import Layout
from shared.data.names import Names, fold
from shared.data.reading import read_all
from shared.data.refusals import find_ids, refuse
from shared.data.set_aside import UNREADABLE, Fault, split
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
    """The athlete's id is only to be found inside his links. An empty list is a report too, of nobody."""
    if not any(team["injuries"] for team in document["injuries"]):
        yield {"espn_timestamp": document["timestamp"], "player": None, "status": None}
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
    aliases={"return_date": ("detail_return_date", "details_return_date")},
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
# With a team and a date, a list of injuries would otherwise pass for moves.
TYPED_INJURIES_BY_TEAM = replace(
    TYPED_INJURIES,
    name="plain injuries with teams",
    columns={**TYPED_INJURIES.columns, "team": pl.String, "reported": pl.Date},
    optional={"return_date": pl.Date},
    usual_name="",
)
ROSTERS = Layout(
    "ESPN rosters",
    {"season": pl.Int64, "team_id": pl.String, "athlete_id": pl.String, "display_name": pl.String},
    lenient=True,
)
MOVES = Layout(
    "plain moves",
    {"player": pl.String, "team": pl.String, "date": pl.Date},
    usual_name="moves",
    aliases={"player": ("name", "player_name"), "team": ("to", "to_team", "new_team"), "date": ("day", "effective")},
    filled=("player", "date"),
)
NO_TEAM = ("none", "free agent", "fa", "waived", "released", "retired")
LAYOUTS = (ESPN_INJURIES, RELEASED_INJURIES, TYPED_INJURIES, TYPED_INJURIES_BY_TEAM, ROSTERS, MOVES)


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


def published_injuries(source_files: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    espn = read_all(source_files, ESPN_INJURIES).with_columns(
        reported=c("espn_timestamp").dt.convert_time_zone(EASTERN.key).dt.date()
    )
    released = read_all(source_files, RELEASED_INJURIES).with_columns(
        player_id="athlete_id", player="athlete_display_name", reported="as_of_date"
    )
    faults = [
        UNREADABLE._replace(loses_result=False),
        Fault(c("reported").is_null(), "the report has no date"),
        Fault(c("player").is_not_null() & STATUS.is_null(), "unknown injury status"),
    ]
    return split(pl.concat([espn, released], how="diagonal"), faults, pl.format("injury report on {}", "player"))


def published_rosters(source_files: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    blank = Fault(pl.any_horizontal(c(ROSTERS.columns).is_null()), "a blank in a roster")
    return split(read_all(source_files, ROSTERS), [blank], pl.format("roster entry of {}", "display_name"))


def set_aside(source_files: pl.DataFrame) -> pl.DataFrame:
    """The feeds' rows that say nothing usable. A fault in a typed file stops the run instead."""
    return pl.concat([published_injuries(source_files)[1], published_rosters(source_files)[1]])


def injuries(source_files: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    typed = pl.concat(
        (
            read_all(source_files, layout).with_columns(
                c("reported").fill_null(file_dates(source_files, layout, games)), typed=True
            )
            for layout in (TYPED_INJURIES, TYPED_INJURIES_BY_TEAM)
        ),
        how="diagonal",
    )
    refuse(typed, STATUS.is_null(), f"status '{{}}' is none of: {', '.join(STATUSES)}, day-to-day.", "status")
    published = published_injuries(source_files)[0].with_columns(typed=False)
    return pl.concat([typed, published], how="diagonal").select(
        "player_id", "player", STATUS, "return_date", "reported", "typed", "file", "row"
    )


def moves(source_files: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    rows, hint = read_all(source_files, MOVES), " Write `none` for a player who has no team."
    teams = Names(spellings(games) if rows.height else [], partial=True)
    team_id = find_ids(rows, ["team"], lambda name: None if fold(name) in NO_TEAM else teams.find(name), hint)["team"]
    return rows.select("player", "file", "row", team_id=team_id, reported="date", typed=True)


def rosters(source_files: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    reported = file_dates(source_files, ROSTERS, games)
    listed = published_rosters(source_files)[0].select(
        "season",
        "team_id",
        "file",
        "row",
        player_id="athlete_id",
        player="display_name",
        reported=reported,
        typed=False,
    )
    return pl.concat([listed, moves(source_files, games)], how="diagonal")
