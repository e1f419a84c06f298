"""Faults that users of the college feeds report, looked for in what was known at the edition's date."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import pairwise

import polars as pl

from ncaa_assets.seasons import selection_sunday, sunday_of
from ncaa_assets.sources import typed
from shared.data.health import Finding, files_of, no_postseason, too_many_games

c = pl.col
# A league this large plays every day from mid-November to Selection Sunday, but for Christmas.
DAILY_LEAGUE_TEAMS, FIRST_DAILY_SEASON = 200, 2003
REPORTED_DAYS, BLOCKING_DAYS = 3, 14
TOURNAMENT_DAYS = 22
CANCELLED_TOURNAMENT = 2020
MOST_GAMES = 45


def examine(games: pl.DataFrame, field: pl.DataFrame, as_of: date) -> Iterator[Finding]:
    """Last season counts, as ratings carry over from it."""
    games = games.filter(c("date") < as_of)
    yield from too_many_games(games, MOST_GAMES)
    sunday = selection_sunday(c("season"))
    due = pl.when(c("season") != CANCELLED_TOURNAMENT).then(sunday + timedelta(TOURNAMENT_DAYS))
    yield from no_postseason(games.filter(c("season") > c("season").max() - 4), c("date") > sunday, due, as_of)
    results = games.filter(c("home_score").is_not_null(), c("source") != typed.SOURCE)
    if results.is_empty():
        return
    latest = results["season"][-1]
    recent = games.filter(c("home_score").is_not_null(), c("season") >= latest - 1)
    for (season,), played in recent.group_by("season", maintain_order=True):
        if season >= FIRST_DAILY_SEASON and played["home_id"].n_unique() >= DAILY_LEAGUE_TEAMS:
            yield from _missing_days(played, season, current=season == latest)
    if results["season"][0] < latest - 1 and recent["season"][0] == latest:
        detail = f"There are no results for {latest - 1}, so ratings carry over from earlier. Add that season's file."
        yield "missing season", False, detail
    yield from _missing_boxes(results.filter(season=latest))
    yield from _bracket(field, sunday_of(latest), as_of)


def _missing_days(played: pl.DataFrame, season: int, current: bool) -> Iterator[Finding]:
    def is_busy(day: date) -> bool:
        christmas = day.month == 12 and 22 <= day.day <= 27
        return date(season - 1, 11, 15) <= day <= sunday and not christmas

    sunday = sunday_of(season)
    for before, after in pairwise(played["date"].unique().sort()):
        gap = [before + timedelta(days=step) for step in range(1, (after - before).days)]
        if (missed := sum(map(is_busy, gap))) >= REPORTED_DAYS:
            detail = f"There are no results from {gap[0]} to {gap[-1]}, when games are played every day."
            yield "missing days", current and missed >= BLOCKING_DAYS, f"{detail} Add them to {files_of(played)}."


def _missing_boxes(results: pl.DataFrame) -> Iterator[Finding]:
    boxed = results.drop_nulls("home_fga")
    if 0 < boxed.height < 0.9 * results.height:
        detail = (
            f"{results.height - boxed.height:,} of this season's {results.height:,} results have no box score, "
            "so offence, defence and tempo leave them out. Ratings count them. "
            f"Add the box scores of the games in {files_of(results.filter(c('home_fga').is_null()))}."
        )
        yield "missing box scores", False, detail


def _bracket(field: pl.DataFrame, sunday: date, as_of: date) -> Iterator[Finding]:
    if field.is_empty() and 0 < (as_of - sunday).days <= TOURNAMENT_DAYS:
        yield "no field", False, "No source has the whole tournament field. Add a file of it: see docs/ncaa.md."
    if field.height and not field["meets"].count():
        detail = (
            "No source says which regions meet, so the odds stop at the Final Four. Add a field file with a `meets` "
            "column, or give `pressbox ncaa bracket` the option --final-four."
        )
        yield "Final Four pairing", False, detail
