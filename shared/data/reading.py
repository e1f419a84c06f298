"""The one reader that every file goes through."""

import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import polars as pl
from fastexcel import FastExcelError

from shared import atomic
from shared.data import cells
from shared.data.layouts import Layout
from shared.data.sheets import OVERFLOW, Sheet, open_sheets
from shared.errors import PressboxError

TOLERATED_SHARE = 0.05
KINDS: dict[object, str] = {pl.Int64: "a whole number", pl.Float64: "a number", pl.Boolean: "yes or no"}
UNREADABLE = (OSError, EOFError, ValueError, zlib.error, zipfile.BadZipFile, FastExcelError, pl.exceptions.PolarsError)


def recognise(path: Path, layouts: Sequence[Layout], name: str = "") -> Layout | None:
    """The most specific layout that a file has. One that only just misses a layout is an error."""
    name, near_miss = name or str(path), None
    with _naming(name):
        for sheet in open_sheets(path, layouts):
            if fitting := [layout for layout in layouts if not layout.missing(sheet.header)]:
                return max(fitting, key=lambda layout: len(layout.columns))
            near_miss = near_miss or next(
                ((sheet, like) for like in layouts if like.resembles(sheet.header, Path(name).name)), None
            )
    if near_miss:
        raise _lacking(name, *near_miss)
    return None


def read(path: Path, layout: Layout, name: str = "") -> pl.DataFrame:
    """A file's typed columns, with `file` and `row` for messages, and `problem` where the layout is lenient."""
    name = name or str(path)
    tabs: dict[str, pl.DataFrame] = {}
    seen = []
    with _naming(name):
        for sheet in open_sheets(path, [layout]):
            if sheet.tab in tabs:
                continue
            seen.append(sheet)
            if not layout.missing(sheet.header):
                tabs[sheet.tab] = _typed(sheet, layout, name)
    if not tabs:
        nearest = min(seen, key=lambda sheet: len(layout.missing(sheet.header)), default=None)
        raise _lacking(name, nearest, layout)
    rows = pl.concat(tabs.values())
    faulty = rows.drop_nulls("problem")
    if faulty.height > (max(3, TOLERATED_SHARE * rows.height) if layout.lenient else 0):
        others = f" {faulty.height - 1:,} more rows have faults." if faulty.height > 1 else ""
        raise row_error(faulty, f"{faulty['problem'][0]}.{others}")
    return rows if layout.lenient else rows.drop("problem")


def read_all(source_files: pl.DataFrame, layout: Layout) -> pl.DataFrame:
    """Every source file of one layout, in order of name. With none, an empty frame of the same columns."""
    files = source_files.filter(pl.col("layout") == layout.name)
    frames = [_read_once(file, layout) for file in files.iter_rows(named=True)]
    types = {name: pl.Datetime("us", "UTC") if kind == pl.Datetime else kind for name, kind in layout.types.items()}
    origin = {"file": pl.String, "row": pl.Int64} | ({"problem": pl.String} if layout.lenient else {})
    return pl.concat(frames) if frames else pl.DataFrame(schema={**types, **origin})


def row_error(rows: pl.DataFrame, cause: str) -> PressboxError:
    """An error that points at the first of these rows."""
    return PressboxError(f"{rows['file'][0]}, row {rows['row'][0]}: {cause}")


def _read_once(file: dict[str, str], layout: Layout) -> pl.DataFrame:
    """In a new week, nearly all of a sport's files are as they were."""
    cache = file.get("cache")
    if cache and Path(cache).exists():
        return pl.read_parquet(cache, glob=False)
    rows = read(Path(file["path"]), layout, file["name"])
    if cache:
        with atomic.replacing(Path(cache)) as scratch:
            rows.write_parquet(scratch, compression="lz4")
    return rows


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except UNREADABLE as error:
        raise PressboxError(f"{name} cannot be read: {str(error).partition(chr(10))[0]}") from error


def _lacking(name: str, sheet: Sheet | None, layout: Layout) -> PressboxError:
    missing = layout.missing(sheet.header if sheet else [])
    return PressboxError(f"{name} lacks a column that the {layout.name} layout needs: {', '.join(missing)}.")


def _typed(sheet: Sheet, layout: Layout, name: str) -> pl.DataFrame:
    found = layout.locate(sheet.header)
    if twice := [column for column, places in found.items() if len(places) > 1]:
        raise PressboxError(f"{name} has more than one {twice[0]} column.")
    body = sheet.body(sorted({places[0] for places in found.values()}))
    written = pl.DataFrame(
        {column: cells.tidy(body[str(places[0])], layout.types[column]) for column, places in found.items()}
    ).with_columns(
        file=pl.lit(name),
        row=pl.int_range(pl.len()) + sheet.first_row,
        overflows=body[OVERFLOW].str.contains(r"\S") if OVERFLOW in body else False,
    )
    texts = {column: sheet.header[places[0]] for column, places in found.items() if written[column].dtype == pl.String}
    header_again = len(texts) > 1 and pl.all_horizontal(pl.col(name).eq_missing(text) for name, text in texts.items())
    written = written.filter(~(pl.all_horizontal(pl.col(found).is_null()) | header_again))

    values = {column: _parsed(written, column, layout) for column in layout.types}
    problems = [pl.when("overflows").then(pl.lit("it has more cells than the header"))]
    for column in found:
        if values[column].null_count() > written[column].null_count():
            kind = KINDS.get(layout.types[column], "a date")
            unread = pl.col(column).is_not_null() & values[column].is_null()
            problems.append(pl.when(unread).then(pl.format(f"{column} is '{{}}', which is not {kind}", column)))
        if column in layout.filled:
            problems.append(pl.when(pl.col(column).is_null()).then(pl.lit(f"{column} is empty")))
    return pl.DataFrame(values).hstack(written.select("file", "row", problem=pl.coalesce(problems)))


def _parsed(written: pl.DataFrame, column: str, layout: Layout) -> pl.Series:
    text = written[column] if column in written else pl.repeat(None, written.height, eager=True)
    try:
        return cells.parse(text, layout.types[column], layout.day_first)
    except cells.AmbiguousError as doubt:
        rows = written.filter(pl.col(column).str.contains(doubt.text, literal=True))
        raise row_error(rows, f"{column} '{doubt.text}' {doubt}.") from None
