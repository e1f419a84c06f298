"""All the sources together."""

from dataclasses import replace

import dataframely as dy
import polars as pl

from ncaa_assets import tables
from ncaa_assets.sources import brackets, espn, kaggle, typed
from shared.data import plain, set_aside
from shared.data.tables import SetAside
from shared.errors import PressboxError

# Fields are a list to choose from, and pick rates are read by the commands that are given them.
BRACKETS = [replace(layout, reference=True) for layout in (brackets.FIELD, brackets.PICK_RATES)]
LAYOUTS = [*espn.LAYOUTS, *kaggle.LAYOUTS, *BRACKETS, plain.RESULTS, plain.ODDS]


def read_sources(files: pl.DataFrame) -> dict[str, pl.DataFrame]:
    schedule, kaggle_fields = espn.read_schedule(files), kaggle.read_fields(files)
    espn_games, espn_aside = espn.read_games(files, schedule)
    kaggle_games, kaggle_aside = kaggle.read_games(files)
    typed_games, typed_aside = typed.read_games(files)
    unused = files.filter(pl.col("layout").is_in([layout.name for layout in (*kaggle.UNUSED, brackets.PICK_RATES)]))
    unused = unused.select(file="name", row=pl.lit(None, pl.Int64))
    unused = set_aside.listed(unused, "editions have no use for this kind of file", "the whole file")
    if schedule.is_empty() and kaggle_games.is_empty() and typed_games.is_empty():
        raise PressboxError("None of the ncaa files holds results. ESPN's box scores need their schedule files too.")
    teams = [kaggle.read_teams(files, kaggle_games), espn.read_teams(schedule), typed.read_teams(typed_games)]
    spellings = [kaggle.read_spellings(files), espn.read_spellings(schedule)]
    typed_fields = brackets.read_fields(files).with_columns(source=pl.lit(typed.SOURCE))
    return {
        "raw_games": _joined(tables.RawGames, kaggle_games, espn_games, typed_games),
        "raw_set_aside": _joined(SetAside, kaggle_aside, espn_aside, typed_aside, unused),
        "raw_teams": _joined(tables.RawTeams, *teams).sort(pl.all()),
        "raw_spellings": _joined(tables.RawSpellings, *spellings).sort(pl.all()),
        "raw_fields": _joined(tables.RawFields, kaggle_fields, espn.read_fields(schedule), typed_fields),
        "slots": kaggle.read_slots(files, kaggle_fields),
    }


def _joined(schema: type[dy.Schema], *parts: pl.DataFrame) -> pl.DataFrame:
    """Stack the sources. A column that one lacks is null, as is a count too large to be real."""
    empty = schema.create_empty()
    own = (
        part.select(pl.col(n).cast(empty[n].dtype, strict=False) for n in empty.columns if n in part) for part in parts
    )
    return pl.concat([empty, *own], how="diagonal")
