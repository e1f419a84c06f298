"""Leaving rows out, each with its file, row and reason, so that nothing vanishes unexplained."""

from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

MOST_LISTED = 1_000
"""A longer table that is not read gets one line, not one for each row."""
UNREAD = "it has no layout that Pressbox knows"


class Fault(NamedTuple):
    test: pl.Expr
    """True for the rows to leave out. Null counts as false."""
    reason: str | pl.Expr
    loses_result: bool | pl.Expr = False
    """Whether a real result is now missing, unlike with a duplicate or an exhibition."""


UNREADABLE = Fault(pl.col("problem").is_not_null(), pl.col("problem"), loses_result=True)
"""The rows of a lenient layout that the reader could not make out."""
MATCHUP = pl.format("{} at {}", pl.col("away_team").fill_null("?"), pl.col("home_team").fill_null("?"))


def split(rows: pl.DataFrame, faults: Iterable[Fault], item: str | pl.Expr) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows kept, in order, and those set aside. Each test sees only the rows that the earlier ones left."""
    aside: list[pl.DataFrame] = []
    for test, reason, loses_result in faults:
        faulty = rows.with_columns(faulty=test)["faulty"].fill_null(False)
        if faulty.any() or not aside:  # the first gives the result its columns
            aside.append(listed(rows.filter(faulty), reason, item, loses_result))
            rows = rows.filter(~faulty)
    return rows, pl.concat(aside)


def listed(
    rows: pl.DataFrame, reason: str | pl.Expr, item: str | pl.Expr, loses_result: bool | pl.Expr = False
) -> pl.DataFrame:
    """All these rows as set aside. They need `file` and `row`, and keep their `league` and `date` if they have any."""
    from shared.data.tables import SetAside  # pricing a file of lines has no time to import the schemas

    words = {"item": item, "reason": reason}
    described = rows.with_columns(
        **{name: pl.lit(text) if isinstance(text, str) else text for name, text in words.items()},
        loses_result=loses_result,
        date=pl.col("date") if "date" in rows else None,
    ).with_columns(pl.col("item").fill_null("a row"))
    types = SetAside.create_empty().schema
    return described.select(pl.col(name).cast(kind) for name, kind in types.items() if name in described)


def table(source_files: pl.DataFrame, *parts: pl.DataFrame) -> pl.DataFrame:
    """A sport's `set_aside` table: what `split` and `listed` gave, and the files and tabs that were not read."""
    unread = source_files.filter(pl.col("layout").is_null())
    size = pl.col("rows") if "rows" in unread else pl.lit(None, pl.Int64)
    rows = unread.with_columns(
        file="name",
        row=pl.when(size.is_between(1, MOST_LISTED)).then(pl.int_ranges(1, size.clip(0, MOST_LISTED) + 1)),
        why=pl.col("note") if "note" in unread else pl.lit(UNREAD),
    ).explode("row", keep_nulls=True)
    item = pl.when(pl.col("row").is_null()).then(pl.lit("the whole file"))
    left_out = listed(rows, pl.col("why").fill_null(UNREAD), item)
    return pl.concat([*parts, left_out], how="diagonal").sort("file", "row", "reason", "item", maintain_order=True)
