"""One reader per upstream layout, all giving the same frame."""

import polars as pl

from tennis_assets import SPORT
from tennis_assets.matches.events import runs
from tennis_assets.sources.common import raw_games
from tennis_assets.sources.oncourt import ONCOURT, read_oncourt
from tennis_assets.sources.plain import PLAIN, read_plain
from tennis_assets.sources.sackmann import (
    PLAYERS,
    SACKMANN,
    TENNISMYLIFE,
    TENNISMYLIFE_PLAYERS,
    read_sackmann,
    read_tennismylife,
)
from tennis_assets.sources.schedule import DRAW, FIXTURES
from tennis_assets.sources.scoreboard import SCOREBOARD, read_scoreboard
from tennis_assets.sources.tennis_data import TENNIS_DATA, read_tennis_data

LAYOUTS = (
    SACKMANN,
    TENNISMYLIFE,
    PLAYERS,
    TENNISMYLIFE_PLAYERS,
    ONCOURT,
    TENNIS_DATA,
    SCOREBOARD,
    PLAIN,
    FIXTURES,
    DRAW,
)
BLOCK = 10**8


def read_games(source_files: pl.DataFrame) -> pl.DataFrame:
    """Every row, by tour, source and season. Each source is numbered apart, so that old rows keep their `listing`."""
    published = [read(source_files) for read in (read_sackmann, read_tennismylife, read_oncourt, read_tennis_data)]
    published.append(raw_games(read_scoreboard(source_files).filter("decided")))
    own = read_plain(source_files, alone=all(rows.is_empty() for rows in published))
    blocks = (_by_season(rows.filter(league=tour.name)) for tour in SPORT.leagues for rows in (*published, own))
    return pl.concat(
        rows.with_columns(listing=pl.int_range(pl.len(), dtype=pl.Int32) + BLOCK * block)
        for block, rows in enumerate(blocks)
    )


def _by_season(rows: pl.DataFrame) -> pl.DataFrame:
    """Whole files in order of their last year, which puts those that still grow at the end."""
    return pl.concat(sorted(runs(rows, "file"), key=lambda file: file["date"].dt.year().max() or 0))
