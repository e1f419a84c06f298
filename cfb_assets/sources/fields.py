"""A playoff field, as a user types it."""

import polars as pl

from cfb_assets.season.rules import FIRST_PLAYOFF, playoff_format
from cfb_assets.sources.rosters import with_ids
from cfb_assets.teams import selection_day
from shared.data.layouts import Layout
from shared.data.names import Names
from shared.data.reading import read_all
from shared.data.refusals import refuse

c = pl.col
FIELD = Layout(
    "playoff field",
    {"season": pl.Int64, "seed": pl.Int64, "team": pl.String},
    optional={"date": pl.Date},
    filled=("season", "seed", "team"),
    usual_name="field",
)


def read_fields(source_files: pl.DataFrame, names: Names) -> pl.DataFrame:
    """A seed without a `date` is known from its season's selection day."""
    rows = with_ids(read_all(source_files, FIELD), names)
    refuse(rows, ~c("season").is_between(FIRST_PLAYOFF, 2200), f"season must be a year from {FIRST_PLAYOFF} on.")
    for season in rows["season"].unique().sort():
        size = playoff_format(season).size
        outside = (c("season") == season) & ~c("seed").is_between(1, size)
        refuse(rows, outside, f"the seeds of {season} are 1 to {size}.")
    refuse(rows, ~pl.struct("season", "seed").is_first_distinct(), "this seed is given twice.")
    refuse(rows, ~pl.struct("season", "id").is_first_distinct(), "this team is seeded twice.")
    return rows.with_columns(c("date").fill_null(selection_day()))
