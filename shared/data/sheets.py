"""Opens CSV, Excel, Parquet and JSON files alike, as rows that might be a header with a body below."""

import csv
import gzip
import json
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from pathlib import Path

import polars as pl
from bs4.dammit import UnicodeDammit

from shared.data.layouts import Layout
from shared.errors import PressboxError

MAX_FILE_BYTES = 500_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_PARQUET_ROWS = 20_000_000
HEADER_ROWS = 30
OVERFLOW = "overflow"


@dataclass(frozen=True)
class Sheet:
    header: Sequence[str]
    body: Callable[[Sequence[int]], pl.DataFrame]
    """The columns at these places, each named for its place. Text files add what overflows the header."""
    first_row: int = 1
    tab: str = ""


def check_size(path: Path) -> None:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise PressboxError(f"{path} is over the limit of {MAX_FILE_BYTES // 10**6:,} MB a file. Split it.")


def open_sheets(path: Path, layouts: Sequence[Layout]) -> Iterator[Sheet]:
    check_size(path)
    content = path.read_bytes()
    if content.startswith(b"\x1f\x8b"):
        content = gzip.GzipFile(fileobj=BytesIO(content)).read(MAX_UNPACKED_BYTES + 1)
        _check_unpacked(len(content))
    if content.startswith(b"PAR1"):
        yield _parquet(content)
    elif content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        yield from _workbook(content)
    else:
        text = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
        yield from _json(text, layouts) if text[:100].lstrip().startswith(("[", "{")) else _delimited(text)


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
    import fastexcel

    if content.startswith(b"PK"):
        _check_unpacked(sum(part.file_size for part in zipfile.ZipFile(BytesIO(content)).infolist()))
    book = fastexcel.read_excel(content)
    for tab in book.sheet_names:
        grid = book.load_sheet(tab, header_row=None, skip_rows=0, dtypes="string").to_polars()
        for row, cells in enumerate(grid.head(HEADER_ROWS).iter_rows(), start=1):
            yield Sheet([cell or "" for cell in cells], partial(_take, grid[row:]), row + 1, tab)


def _json(text: str, layouts: Sequence[Layout]) -> Iterator[Sheet]:
    document = json.loads(text)
    record_lists = [document] if isinstance(document, list) else []
    for unpack in filter(None, (layout.unpack for layout in layouts)):
        with suppress(KeyError, TypeError, AttributeError):  # a document of another shape
            record_lists.append(list(unpack(document)))
    for records in record_lists:
        if records and all(isinstance(record, dict) for record in records):
            frame = pl.json_normalize(records, strict=False, infer_schema_length=None)
            yield Sheet(frame.columns, partial(_take, frame))


def _delimited(text: str) -> Iterator[Sheet]:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    for row, line in enumerate(text[:1_000_000].split("\n", HEADER_ROWS)[:HEADER_ROWS], start=1):
        for separator in [mark for mark in ",;\t|" if mark in line] or [","]:
            header = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])
            yield Sheet(header, partial(_delimited_body, text, row, separator, len(header)), row + 1)


def _delimited_body(text: str, skip: int, separator: str, width: int, places: Sequence[int]) -> pl.DataFrame:
    names = [*map(str, range(width)), OVERFLOW]
    body = "".join(text.split("\n", skip)[skip:])
    frame = pl.scan_csv(
        f"{separator.join(names)}\n{body}".encode(), separator=separator, infer_schema=False, truncate_ragged_lines=True
    )
    return frame.select(*map(str, places), OVERFLOW).collect()
