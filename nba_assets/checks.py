"""Faults that only show across a season: games with no row, rows with no result, box scores that stop."""

from collections.abc import Iterator
from datetime import date

import polars as pl

from nba_assets.franchises import BY_ID, FIRST_CUP_SEASON, season_length
from shared.data.health import Finding, files_of, no_postseason, too_many_games
from shared.data.sides import PLAYED

c = pl.col
MOST_MISSING_SHARE = 0.10
UNDRAWN_CUP_GAMES = 30  # every team's schedule is two games short until the Cup's group stage ends
FIRST_WITH_THIRTY_TEAMS = 2005
SEASON_DAYS = 150
LONGEST_BREAK_DAYS = 10
RECENT_GAMES = 60
MOST_REGULAR_GAMES = 83  # where a file does not mark the Cup final
BUBBLE_SEASON = 2020


def findings(
    games: pl.DataFrame, known: pl.DataFrame, lineups: pl.DataFrame, injuries: pl.DataFrame, as_of: date
) -> list[Finding]:
    """What is wrong with the latest season known on `as_of`."""
    season = known["season"][-1]
    playoffs_due = pl.date(c("season"), pl.when(c("season") == BUBBLE_SEASON).then(9).otherwise(6), 1)
    return [
        *missing_games(
            known.filter(season=season), games.filter(~PLAYED, c("date") < as_of, season=season, stage="regular"), as_of
        ),
        *too_many_games(games.filter(c("date") < as_of, stage="regular"), MOST_REGULAR_GAMES),
        *no_postseason(games, c("stage") == "playoffs", playoffs_due, as_of),
        *missing_boxes(lineups["boxed"].filter(lineups["date"] < as_of)),
        *unused_injuries(injuries.filter("typed", c("reported") > as_of)),
    ]


def missing_games(current: pl.DataFrame, overdue: pl.DataFrame, as_of: date) -> Iterator[Finding]:
    season, regular = current["season"][0], current.filter(stage="regular")
    if overdue.height:
        detail = f"{overdue.height:,} scheduled games since {overdue['date'][0]} have no result."
        detail += f" Bring {files_of(overdue)} up to date."
        yield "missing results", overdue.height > MOST_MISSING_SHARE * (regular.height + overdue.height), detail

    length = season_length(season)
    if not length or season < FIRST_WITH_THIRTY_TEAMS or not set(current["home_id"]) <= set(BY_ID):
        return
    full = length * len(BY_ID) // 2
    short = full - regular.height - overdue.height
    undrawn = UNDRAWN_CUP_GAMES * (season >= FIRST_CUP_SEASON and as_of < date(season - 1, 12, 20))
    should_be_whole = regular.filter(~PLAYED).height or current["stage"].is_in(["play_in", "playoffs"]).any()
    if should_be_whole and short > undrawn:
        detail = f"The {season} regular season has {full - short:,} of its {full:,} games, so records may be wrong."
        detail += f" Add the others to {files_of(regular)}."
        # A user's file may list only the next few fixtures, and what lies beyond them is no fault.
        spans_the_season = (regular["date"][-1] - regular["date"][0]).days > SEASON_DAYS
        yield "missing games", spans_the_season and short > MOST_MISSING_SHARE * full + undrawn, detail
    elif not should_be_whole and short > 0:
        detail = f"{short:,} games are on no schedule, and are projected against an average team."
        yield "no schedule", False, f"{detail} Add them to {files_of(regular)}, without scores."
    if (breaks := regular.filter(c("date").diff().dt.total_days() > LONGEST_BREAK_DAYS)).height:
        detail = f"There are no games in the {LONGEST_BREAK_DAYS} days before {breaks['date'][0]}."
        yield "missing days", False, f"{detail} Check that {files_of(breaks)} is whole."


def missing_boxes(boxed: pl.Series) -> Iterator[Finding]:
    recent = boxed.filter(boxed.cum_max()).tail(RECENT_GAMES)
    if (lacking := int((~recent).sum())) > RECENT_GAMES / 3:
        detail = f"{lacking} of the last {len(recent)} games have no usable player box score, so line-ups may be old."
        yield "missing box scores", False, f"{detail} Add this season's player box scores."


def unused_injuries(later: pl.DataFrame) -> Iterator[Finding]:
    if later.height:
        detail = (
            f"{later['file'][0]} has rows from {later['reported'][0]}, after this edition's date, which are left out. "
            "A `reported` column can date them earlier."
        )
        yield "later injury report", False, detail
