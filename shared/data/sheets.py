"""Opens CSV, Excel, Parquet and JSON files alike, as rows that might be a header with a body below."""

import csv
import gzip
import json
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from io import BytesIO, StringIO
from pathlib import Path
from typing import Any

import polars as pl

from shared.errors import PressboxError

MAX_FILE_BYTES = 500_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_PARQUET_ROWS = 20_000_000
MAX_SHEET_CELLS = 20_000_000
HEADER_ROWS = 30
OVERFLOW = "overflow"
Unpack = Callable[[Any], Iterable[Mapping[str, Any]]]


@dataclass(frozen=True)
class Sheet:
    header: Sequence[str]
    body: Callable[[Sequence[int]], pl.DataFrame]
    """The columns at these places, each named for its place. Text files add what overflows the header."""
    first_row: int = 1
    tab: str = ""
    """Empty unless the file has several tabs that hold anything."""
    unpacked_by: Unpack | None = None
    damaged: bool = False
    """Set by a layout that knows this for one of its own, though columns are missing."""


class RowError(ValueError):
    """Its arguments are a row and what is wrong with it. The reader adds the file's name."""


def check_size(path: Path) -> None:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise PressboxError(f"{path} is over the limit of {MAX_FILE_BYTES // 10**6:,} MB a file. Split it.")


def open_sheets(path: Path, unpackers: Iterable[Unpack | None]) -> Iterator[Sheet]:
    check_size(path)
    content = path.read_bytes()
    if content.startswith(b"\x1f\x8b"):
        content = gzip.GzipFile(fileobj=BytesIO(content)).read(MAX_UNPACKED_BYTES + 1)
        _check_unpacked(len(content))
    if not content:
        return
    if content.startswith(b"PAR1"):
        yield _parquet(content)
    elif content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        yield from _workbook(content)
    else:
        from bs4.dammit import UnicodeDammit

        text = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
        yield from _json(text, unpackers) if re.match(r'\s*(\{|\[\s*[\[\]{"])', text) else _delimited(text)


def _check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise ValueError(f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6:,} MB")


def _take(frame: pl.DataFrame | pl.LazyFrame, places: Sequence[int]) -> pl.DataFrame:
    return frame.lazy().select(pl.nth(place).alias(str(place)) for place in places).collect()


def _parquet(content: bytes) -> Sheet:
    frame = pl.scan_parquet(content)
    if frame.select(pl.len()).collect().item() > MAX_PARQUET_ROWS:
        raise ValueError(f"it has more than the limit of {MAX_PARQUET_ROWS:,} rows")
    return Sheet(frame.collect_schema().names(), partial(_take, frame))


def _workbook(content: bytes) -> Iterator[Sheet]:
    from shared.memo import remembered

    grids = remembered(_grids, content)  # a workbook is slow to open, and is opened to be recognised and to be read
    for tab, grid in grids.items():
        for row, cells in enumerate(grid.head(HEADER_ROWS).iter_rows(), start=1):
            yield Sheet([cell or "" for cell in cells], partial(_take, grid[row:]), row + 1, tab * (len(grids) > 1))


def _grids(content: bytes) -> dict[str, pl.DataFrame]:
    import fastexcel

    if content.startswith(b"PK"):
        archive = zipfile.ZipFile(BytesIO(content))
        _check_unpacked(sum(part.file_size for part in archive.infolist()))
        for part in archive.namelist():
            if tab_number := re.fullmatch(r"xl/worksheets/\D*(\d*)\.xml", part):
                _check_extent(archive.read(part), tab_number[1])
    book = fastexcel.read_excel(content)
    loaded = (book.load_sheet(tab, header_row=None, skip_rows=0, dtypes="string") for tab in book.sheet_names)
    return {sheet.name: sheet.to_polars() for sheet in loaded if sheet.height and sheet.width}


def _check_extent(xml: bytes, tab_number: str) -> None:
    """A tab is loaded as one rectangle, so a single far cell can ask for more memory than there is."""
    text = pl.Series([xml.decode(errors="replace")])
    if not text.str.contains(r"""r=["'][A-Z]([A-Z]{2}|[A-Z]?[0-9]{5})""").item():  # all within ZZ9999
        return
    filled = text.str.extract_all(r"<(\w+:)?c [^>]*[^/]><[^/]").explode()
    cells = filled.str.extract_groups(r"""\br=["'](?<column>[A-Z]+)(?<row>\d+)""").struct.unnest().drop_nulls()
    if cells.is_empty():
        return
    letters = max(cells["column"].unique(), key=lambda column: (len(column), column))
    columns = sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))
    rows = cells.select(pl.col("row").cast(pl.Int64).max()).item()
    if columns * rows > MAX_SHEET_CELLS:
        raise ValueError(
            f"tab {tab_number} reaches column {letters} and row {rows:,}, past the limit of {MAX_SHEET_CELLS:,} cells "
            "a tab. Delete the stray cells beyond the table."
        )


def _json(text: str, unpackers: Iterable[Unpack | None]) -> Iterator[Sheet]:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise
        document = [json.loads(line) for line in text.splitlines() if line.strip()]
    record_lists: dict[Unpack | None, list[Any]] = {}
    for unpack in filter(None, unpackers):
        with suppress(KeyError, TypeError, AttributeError):  # a document of another shape
            record_lists[unpack] = list(unpack(document))
    if isinstance(document, list):
        record_lists[None] = document
    for source, records in record_lists.items():
        if document and all(isinstance(record, dict) for record in records):
            frame = pl.json_normalize(records, strict=False, infer_schema_length=None)
            yield Sheet(frame.columns, partial(_take, frame), unpacked_by=source)


def _delimited(text: str) -> Iterator[Sheet]:
    if "\r" in text:
        text = re.sub(r"\r*\n|\r", "\n", text)
    for row, line in enumerate(text[:1_000_000].split("\n", HEADER_ROWS)[:HEADER_ROWS], start=1):
        for separator in [mark for mark in ",;\t|" if mark in line] or [","]:
            header = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])
            yield Sheet(header, partial(_delimited_body, text, row, separator, len(header)), row + 1)


def _delimited_body(text: str, skip: int, separator: str, width: int, places: Sequence[int]) -> pl.DataFrame:
    names = [*map(str, range(width)), OVERFLOW]
    body = "".join(text.split("\n", skip)[skip:])
    mark = f"\\x{ord(separator):02x}"
    cell = f'("([^"\n]|"")*"|[^"\n{mark}]*)'
    if '"' in body and not pl.Series([body]).str.contains(f"^({cell}[{mark}\n])*{cell}$").item():
        body = _requoted(body, skip, separator, width)
    frame = pl.scan_csv(
        f"{separator.join(names)}\n{body}".encode(), separator=separator, infer_schema=False, truncate_ragged_lines=True
    )
    return frame.select(*map(str, places), OVERFLOW).collect()


def _requoted(body: str, skip: int, separator: str, width: int) -> str:
    """Polars takes every quote mark to open or close a cell. Spreadsheets, and `csv`, let 6'8" stand."""
    regular, row = StringIO(), skip
    writer = csv.writer(regular, delimiter=separator, lineterminator="\n")
    spaced = body.count(f"{separator} ") > body.count(separator) / 2
    between_cells = re.compile(re.escape(separator) + ("" if spaced else "(?! )"))  # in prose, a space follows
    unclosed = "a quote mark opens here, and takes in the rows below. Close it, or delete it."
    try:
        for row, cells in enumerate(csv.reader(StringIO(body), delimiter=separator, skipinitialspace=True), skip + 1):
            if any("\n" in cell.rstrip() and len(between_cells.findall(cell)) >= width // 2 for cell in cells):
                raise RowError(row, unclosed)
            writer.writerow(cells)
    except csv.Error:  # a cell too long to be one
        raise RowError(row + 1, unclosed) from None
    return regular.getvalue()
