"""What is known of a team besides its results: recruiting, returning production, and a user's own adjustments."""

import polars as pl

from shared.data.layouts import Layout
from shared.data.names import Names
from shared.data.reading import read_all
from shared.data.refusals import find_ids, refuse

c = pl.col
LARGEST_ADJUSTMENT = 30
_TEAM = {"season": pl.Int64, "team_id": pl.String}

TALENT = Layout(
    "team talent",
    _TEAM | {"talent_composite": pl.Float64},
    optional={"blue_chip_ratio": pl.Float64},
    lenient=True,
    reference=True,
)
RETURNING = Layout(
    "returning production",
    _TEAM | {"off_returning": pl.Float64},
    optional={"overall_returning": pl.Float64},
    lenient=True,
    reference=True,
)
ADJUSTMENTS = Layout(
    "rating adjustments",
    {"date": pl.Date, "team": pl.String, "adjustment": pl.Float64},
    optional={"until": pl.Date, "note": pl.String},
    filled=("date", "team", "adjustment"),
    usual_name="adjustment",
)


def read_rosters(source_files: pl.DataFrame) -> pl.DataFrame:
    """A row for each team and season, on the publishers' own scales. Of two figures, the later file's counts."""
    talent = read_all(source_files, TALENT).rename({"talent_composite": "talent", "blue_chip_ratio": "blue_chips"})
    returning = read_all(source_files, RETURNING).with_columns(
        returning=pl.coalesce("overall_returning", "off_returning")
    )
    rows = pl.concat([talent, returning], how="diagonal").drop_nulls(["season", "team_id"])
    figures = c("talent", "blue_chips", "returning").fill_nan(None).drop_nulls().last()
    return rows.group_by(c("season").cast(pl.Int32), id="team_id").agg(figures).sort("season", "id")


def read_adjustments(source_files: pl.DataFrame, names: Names) -> pl.DataFrame:
    """Without an `until`, an adjustment lasts to the end of its season. February belongs to the next one."""
    rows = with_ids(read_all(source_files, ADJUSTMENTS), names)
    refuse(rows, c("adjustment").abs() > LARGEST_ADJUSTMENT, f"an adjustment is at most {LARGEST_ADJUSTMENT} points.")
    refuse(rows, c("until") < c("date"), "until is before date.")
    refuse(rows, ~pl.struct("date", "id", "adjustment", "note").is_first_distinct(), "this adjustment is listed again.")
    season_end = pl.date(c("date").dt.offset_by("-1mo").dt.year() + 1, 1, 31)
    return rows.with_columns(c("until").fill_null(season_end))


def with_ids(rows: pl.DataFrame, names: Names) -> pl.DataFrame:
    """Add the `id` of each row's `team`."""
    return rows.with_columns(id=find_ids(rows, ["team"], names.find)["team"])
