"""Faults that only show across a season: games with no row, rows with no result, and box scores that stop."""

from datetime import date

import polars as pl

from nba_assets.franchises import BY_ID, season_length
from nba_assets.schedule import PLAYED

c = pl.col
MOST_MISSING_SHARE = 0.10
UNDRAWN_CUP_GAMES = 30  # every team's schedule is two games short until the Cup's group stage ends
FIRST_CUP_SEASON = 2024
LONGEST_BREAK_DAYS = 9
RECENT_GAMES = 60
FINDING = {"check": pl.String, "blocks": pl.Boolean, "detail": pl.String}


def findings(games: pl.DataFrame, known: pl.DataFrame, lineups: pl.DataFrame, as_of: date) -> pl.DataFrame:
    """What is wrong with the latest season of `known`, the games known on `as_of`."""
    season = known["season"][-1]
    current = known.filter(season=season)
    regular = current.filter(stage="regular")
    found = []

    overdue = games.filter(~PLAYED, c("date") < as_of, season=season, stage="regular")
    if overdue.height:
        detail = f"{overdue.height:,} scheduled games since {overdue['date'][0]} have no result."
        found.append(
            ("missing results", overdue.height > MOST_MISSING_SHARE * (regular.height + overdue.height), detail)
        )

    length = season_length(season)
    if length and season >= 2005 and set(current["home_id"]) <= set(BY_ID):
        full = length * len(BY_ID) // 2
        short = full - regular.height - overdue.height
        before_the_draw = season >= FIRST_CUP_SEASON and as_of < date(season - 1, 12, 20)
        complete = regular.filter(~PLAYED).height or current["stage"].is_in(["play_in", "playoffs"]).any()
        breaks = regular.filter(c("date").diff().dt.total_days() > LONGEST_BREAK_DAYS + 1)
        if complete and short > UNDRAWN_CUP_GAMES * before_the_draw:
            detail = f"The {season} regular season has {full - short:,} of its {full:,} games, so records may be wrong."
            found.append(("missing games", short > MOST_MISSING_SHARE * full + UNDRAWN_CUP_GAMES, detail))
        elif not complete and short > 0:
            detail = f"No schedule is given for {short:,} games, which are projected against an average team."
            found.append(("no schedule", False, detail))
        if breaks.height:
            found.append(("missing days", False, f"There are no games in the ten days before {breaks['date'][0]}."))

    boxed = lineups.filter(c("date") < as_of)["boxed"]
    if boxed.any() and (lacking := int((~boxed.tail(RECENT_GAMES)).sum())) > RECENT_GAMES / 3:
        detail = (
            f"{lacking} of the last {RECENT_GAMES} games have no usable player box score, so line-ups are out of date."
        )
        found.append(("missing box scores", False, detail))
    return pl.DataFrame(found, FINDING, orient="row")
