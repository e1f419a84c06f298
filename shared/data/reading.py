"""The one reader that every file goes through."""

import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby, product
from pathlib import Path
from typing import NamedTuple

import polars as pl
from fastexcel import FastExcelError

from shared import atomic
from shared.data import cells
from shared.data.layouts import Layout, spelling, stated_order
from shared.data.refusals import row_error
from shared.data.sheets import OVERFLOW, RowError, Sheet, open_sheets
from shared.errors import PressboxError

TOLERATED_SHARE = 0.05
KINDS: dict[object, str] = {pl.Int64: "a whole number", pl.Float64: "a number", pl.Boolean: "yes or no"}
UNREADABLE = (OSError, EOFError, ValueError, zlib.error, zipfile.BadZipFile, FastExcelError, pl.exceptions.PolarsError)
TABLES = {"", ".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".json", ".jsonl", ".gz"}
"""A file named as a table has to be readable. Any other is left out if it is not."""
DOCUMENTS = {".doc", ".docx", ".pdf", ".md", ".ini", ".py", ".r", ".ipynb", ".png", ".jpg", ".jpeg", ".db", ".lnk"}
NOT_A_TABLE = "it is not a table in CSV, Excel, Parquet or JSON"
TAB = ", tab "


class Tab(NamedTuple):
    """A file or, in a workbook with several, one of its tabs."""

    name: str
    tab: str | None = None
    layout: str | None = None
    note: str | None = None
    """Why it has no layout."""
    rows: int | None = None
    """Its last row, if it is a table and has no layout."""


def survey(path: Path, layouts: Sequence[Layout], name: str = "") -> list[Tab]:
    """The layout of each of a file's tabs. One that only just misses a layout is an error."""
    name = name or str(path)
    suffix = Path(name).suffix.lower()
    if suffix in DOCUMENTS:
        return [Tab(name, note=NOT_A_TABLE)]
    with _naming(name):
        try:
            sheets = list(open_sheets(path, [layout.unpack for layout in layouts]))
        except UNREADABLE:
            if suffix in TABLES:
                raise
            sheets = []
        tabs = [_identify(list(own), layouts, name) for _, own in groupby(sheets, lambda sheet: sheet.tab)]
    return tabs or [Tab(name, note=NOT_A_TABLE)]


def recognise(path: Path, layouts: Sequence[Layout], name: str = "") -> Layout | None:
    """The layout of a file's first tab that has one."""
    by_name = {layout.name: layout for layout in layouts}
    return next((by_name[tab.layout] for tab in survey(path, layouts, name) if tab.layout), None)


def read(path: Path, layout: Layout, name: str = "", tab: str | None = None) -> pl.DataFrame:
    """A file's typed columns, with `file` and `row` for messages, and `problem` where the layout allows any.

    Without `tab`, every tab of this layout is read.
    """
    name = (name or str(path)).removesuffix(f"{TAB}{tab}")
    tabs: dict[str, pl.DataFrame] = {}
    seen = []
    with _naming(name):
        for written in open_sheets(path, [layout.unpack]):
            if written.tab in tabs or (tab and written.tab != tab):
                continue
            seen.append(written)
            if not layout.missing((sheet := _as_read_by(layout, written)).header):
                _refuse_rows_above(sheet, seen[:-1], layout, _label(name, sheet))
                tabs[sheet.tab] = _typed(sheet, layout, _label(name, sheet))
    if not tabs:
        nearest = min(seen, key=lambda sheet: len(layout.missing(sheet.header)), default=None)
        raise _lacking(name, nearest, layout)
    rows = pl.concat(tabs.values())
    faulty = rows.filter(pl.col("problem").is_not_null(), ~pl.col("skipped"))
    if faulty.height > (max(3, TOLERATED_SHARE * rows.height) if layout.lenient else 0):
        more = faulty.height - 1
        others = " One more row has a fault." if more == 1 else f" {more:,} more rows have faults."
        raise row_error(faulty, f"{faulty['problem'][0]}.{others if more else ''}")
    return rows.select(*layout.types, *_origin(layout))


def read_all(source_files: pl.DataFrame, layout: Layout) -> pl.DataFrame:
    """Every source file of one layout, in order of name. With none, an empty frame of the same columns."""
    files = source_files.filter(pl.col("layout") == layout.name)
    frames = [scan(file, layout) for file in files.iter_rows(named=True)]
    types = {name: pl.Datetime("us", "UTC") if kind == pl.Datetime else kind for name, kind in layout.types.items()}
    return pl.concat(frames).collect() if frames else pl.DataFrame(schema={**types, **_origin(layout)})


def _origin(layout: Layout) -> dict[str, type[pl.DataType]]:
    has_problems = layout.lenient or layout.skip is not None
    return {"file": pl.String, "row": pl.Int64} | ({"problem": pl.String} if has_problems else {})


def scan(file: dict[str, str], layout: Layout) -> pl.LazyFrame:
    """A row of `source_files`, read only once: on a new day, nearly all of a sport's files are as they were."""
    cache = file.get("cache")
    if cache and Path(cache).exists():
        return pl.scan_parquet(cache, glob=False, hive_partitioning=False)
    rows = read(Path(file["path"]), layout, file["name"], file.get("tab"))
    if cache:
        with atomic.replacing(Path(cache)) as scratch:
            rows.write_parquet(scratch, compression_level=1)
    return rows.lazy()


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except RowError as error:
        raise PressboxError(f"{name}, row {error.args[0]}: {error.args[1]}") from None
    except UNREADABLE as error:
        raise PressboxError(f"{name} cannot be read: {str(error).partition(chr(10))[0]}") from error


def _label(name: str, sheet: Sheet) -> str:
    return f"{name}{TAB}{sheet.tab}" if sheet.tab else name


def _as_read_by(layout: Layout, sheet: Sheet) -> Sheet:
    if not sheet.header and sheet.unpacked_by and sheet.unpacked_by is layout.unpack:  # a list with nothing on it today
        return Sheet(list(layout.types), lambda places: pl.DataFrame(schema=dict.fromkeys(map(str, places), pl.String)))
    return layout.reword(sheet) if layout.reword else sheet


def _identify(sheets: Sequence[Sheet], layouts: Sequence[Layout], name: str) -> Tab:
    """The most specific layout of the first row that is a header."""
    label, tab, near_miss = _label(name, sheets[0]), sheets[0].tab or None, None
    for sheet in sheets:
        worded = {layout: _as_read_by(layout, sheet) for layout in layouts}
        fitting = [layout for layout in layouts if not layout.missing(worded[layout].header)]
        similar = [
            like
            for like in layouts
            if like not in fitting and (worded[like].damaged or like.resembles(sheet.header, Path(label).name))
        ]
        if fitting:
            best = max(fitting, key=lambda layout: len(layout.columns))
            # A damaged feed must not pass for plain results, nor damaged results for odds.
            for fuller in similar if not best.lenient else ():
                if len(fuller.locate(sheet.header).keys() & fuller.columns) > len(best.columns) + fuller.lenient:
                    raise _lacking(name, sheet, fuller)
            return Tab(label, tab, best.name)
        near_miss = near_miss or next(((sheet, like) for like in similar), None)
    if near_miss:
        raise _lacking(name, *near_miss)
    sheet, nearest = max(product(sheets, layouts), key=lambda pair: _likeness(*pair))
    if not nearest.locate(sheet.header):
        sheet = max(sheets, key=lambda sheet: sum(map(bool, sheet.header)))
    needed = ", ".join([*nearest.columns, *filter(None, [" or ".join(nearest.any_of)])])
    note = f"it has no layout that Pressbox knows. {_columns(sheet)} The {nearest.name} layout needs {needed}"
    try:
        return Tab(label, tab, note=note, rows=sheet.first_row - 1 + (sheet.body([0]).height if sheet.header else 0))
    except UNREADABLE:
        return Tab(label, tab, note=NOT_A_TABLE)


def _likeness(sheet: Sheet, layout: Layout) -> tuple[float, bool]:
    """Of layouts that are as near, one that people type is the better advice."""
    found = len(layout.locate(sheet.header).keys() & layout.columns)
    return found * found / len(layout.columns), layout.skip is not None


def _columns(sheet: Sheet) -> str:
    headings = ["".join(filter(str.isprintable, text[:30])) for text in sheet.header if text]
    return f"Its columns are {', '.join(headings[:20]) or 'none'}{' and more' * (len(headings) > 20)}."


def _lacking(name: str, sheet: Sheet | None, layout: Layout) -> PressboxError:
    missing = ", ".join(layout.missing(sheet.header if sheet else []))
    label, found = (_label(name, sheet), f" {_columns(sheet)}") if sheet else (name, "")
    return PressboxError(f"{label} lacks a column that the {layout.name} layout needs: {missing}.{found}")


def _refuse_rows_above(sheet: Sheet, earlier: Sequence[Sheet], layout: Layout, name: str) -> None:
    """Sorting a sheet can move its header down, and the rows above must not pass for titles."""
    found = layout.locate(sheet.header)
    places = [found[column][0] for column in layout.filled if column in found]
    dates = [found[column][0] for column in found if layout.types[column].is_temporal()]
    for above in (other for other in earlier if other.tab == sheet.tab and other.first_row < sheet.first_row):
        texts = dict(enumerate(above.header))
        dated = any(mark.isdigit() for place in dates for mark in texts.get(place, ""))
        if dated and len(places) > 2 and all(texts.get(place) for place in places):
            raise PressboxError(f"{name}, row {above.first_row - 1}: it is above the header. Move the header up.")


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
    # A spreadsheet may have grouped an id's digits.
    ids = [column for column in found if layout.types[column] == pl.String and spelling(column).endswith("id")]
    grouped = pl.col(ids).str.contains(r"^\d{1,3}([, ]\d{3})+$")
    if any(written[column].str.contains_any([",", " "]).any() for column in ids):
        bare = pl.col(ids).str.replace_all("[, ]", "")
        written = written.with_columns(pl.when(grouped).then(bare).otherwise(pl.col(ids)))
    texts = {column: sheet.header[places[0]] for column, places in found.items() if written[column].dtype == pl.String}
    header_again = len(texts) > 1 and pl.all_horizontal(pl.col(name).eq_missing(text) for name, text in texts.items())
    skip = pl.lit(None, pl.String) if layout.skip is None else layout.skip
    blank = pl.all_horizontal(pl.col(found).is_null())
    if layout.skip is not None:  # what stands in the other columns is accounted for too
        whole = sheet.body(range(len(sheet.header))).select(pl.col(pl.String).str.contains(r"\S"))
        blank &= ~pl.any_horizontal(False, *whole).fill_null(False)
    if all(written[column].has_nulls() for column in found) or all(texts[name] in written[name] for name in texts):
        written = written.filter(~(blank | header_again))
    written = written.with_columns(
        pl.lit(None, pl.String).alias(column) for column in {*layout.types, *skip.meta.root_names()} - {*found}
    )
    written = written.with_columns(skipped=skip)

    orders = {column: stated_order(sheet.header[places[0]]) for column, places in found.items()}
    values = {column: _parsed(written, column, layout, orders.get(column)) for column in layout.types}
    problems = [pl.col("skipped"), pl.when("overflows").then(pl.lit("it has more cells than the header"))]
    for column in found:
        if values[column].null_count() > written[column].null_count():
            kind = KINDS.get(layout.types[column], "a date")
            unread = pl.col(column).is_not_null() & values[column].is_null()
            problems.append(pl.when(unread).then(pl.format(f"{column} is '{{}}', which is not {kind}", column)))
        if column in layout.filled:
            problems.append(pl.when(pl.col(column).is_null()).then(pl.lit(f"{column} is empty")))
    notes = written.select("file", "row", pl.col("skipped").is_not_null(), problem=pl.coalesce(problems))
    return pl.DataFrame(values).hstack(notes)


def _parsed(written: pl.DataFrame, column: str, layout: Layout, order: str | None) -> pl.Series:
    usual_order = {True: "dmy", False: "mdy", None: None}[layout.day_first]
    try:
        return cells.parse(written[column], layout.types[column], order or usual_order)
    except cells.AmbiguousError as doubt:
        rows = written.filter(pl.col(column).str.contains(doubt.text, literal=True))
        rows = rows.sort(pl.col(column) != doubt.text, maintain_order=True)
        raise row_error(rows, f"{column} '{doubt.text}' {doubt}.") from None
