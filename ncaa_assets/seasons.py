"""The college calendar, and its two leagues. A season is named by the year in which it ends."""

from datetime import date, timedelta

import polars as pl

from ncaa_assets import MEN, WOMEN

FIRST_MONTH = 7

# What settles a game's pairing, and so from when it is known.
REGULAR, EVENT, CONFERENCE, POSTSEASON = STAGES = ("regular", "event", "conference tournament", "postseason")

LEAGUE_WORDS = {
    **dict.fromkeys((MEN, "m", "men", "mens", "mbb"), MEN),
    **dict.fromkeys((WOMEN, "w", "women", "womens", "wbb"), WOMEN),
}


def season_of(day: pl.Expr) -> pl.Expr:
    return day.dt.year() + (day.dt.month() >= FIRST_MONTH)


def selection_sunday(season: pl.Expr) -> pl.Expr:
    """The Sunday from 11 to 17 March, as it has been in every season since 1997."""
    latest = pl.date(season, 3, 17)
    return latest - pl.duration(days=latest.dt.weekday() % 7)


def sunday_of(season: int) -> date:
    latest = date(season, 3, 17)
    return latest - timedelta(days=latest.isoweekday() % 7)
