"""The rule that every row of every file is used or set aside, and the check that it holds."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import dataframely as dy
import polars as pl

from shared.data import plain, set_aside
from shared.data.layouts import Layout
from shared.data.reading import scan
from shared.data.set_aside import Fault

ORIGIN = ["file", "row"]
GAME = ["date", "home_id", "away_id"]


class UnexplainedRows(dy.Schema):
    file = dy.String(description="The source file.")
    row = dy.Int64(description="A row that was read, and is in no clean table and not in `set_aside`.")


def unexplained_rows(
    source_files: pl.DataFrame, layouts: Sequence[Layout], tables: Iterable[pl.DataFrame]
) -> pl.DataFrame:
    """The rows that were read, but whose `file` and `row` are in none of these tables. There should be none."""
    explained: dict[str, pl.Series] = defaultdict(lambda: pl.Series(dtype=pl.Int64))
    for table in tables:
        for name, rows in zip(*table.group_by("file").agg(pl.col("row").cast(pl.Int64)), strict=True):
            explained[name].append(rows)
    traced = {layout.name: layout for layout in layouts if not layout.reference}
    lost: list[pl.LazyFrame] = [UnexplainedRows.create_empty().lazy()]
    for file in source_files.filter(pl.col("layout").is_in(list(traced))).iter_rows(named=True):
        layout, rows = traced[file["layout"]], explained[file["name"]]
        if not rows.has_nulls():  # a null stands for the whole file
            known = pl.col("row").is_in(rows.implode())
            known = known.any().over(layout.together) if layout.together else known
            lost.append(scan(file, layout).filter(~known).select(ORIGIN))
    return pl.concat(lost).collect()


def plain_set_aside(source_files: pl.DataFrame, tables: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """The `set_aside` table of a sport that reads plain results and keeps no such table itself.

    `tables` are its clean ones. If they list games under the reader's ids, any game that they lack is set aside too.
    """
    games, aside = plain.results(source_files)
    faults = [plain.FORFEITED]
    kept = [table.select(pl.struct(GAME)).to_series() for table in tables if {*GAME} <= {*table.columns}]
    if kept and (found := games.select(pl.struct(GAME).is_in(pl.concat(kept).implode())).to_series()).any():
        games = games.with_columns(found=found)
        faults.append(Fault(~pl.col("found"), "the sport's own steps left it out"))
    return set_aside.table(source_files, aside, set_aside.split(games.drop("league"), faults, set_aside.MATCHUP)[1])
