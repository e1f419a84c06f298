"""Printing tables, for people or for programs."""

import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from shared.cli.options import Format

if TYPE_CHECKING:
    import polars as pl


def show(
    frame: "pl.DataFrame",
    format: Format = Format.table,
    *,
    title: str = "",
    styles: Mapping[str, str] | None = None,
    note: str = "",
) -> None:
    """`styles` gives format specs by column. For CSV and JSON the title and note go to standard error."""
    from shared.publishing.tables import as_csv

    words = sys.stdout if format == Format.table else sys.stderr
    if title:
        print(title, file=words)
    if format == Format.table:
        print(_aligned(frame, styles or {}))
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(as_csv(frame) if format == Format.csv else f"{frame.write_json()}\n".encode())
    if note:
        print(note, file=words)


def cell(value: Any, style: str = "") -> str:
    if value is None or (style == "+d" and value == 0):
        return ""
    text = str(value)
    if isinstance(value, int | float):
        text = format(value, style or (".4f" if isinstance(value, float) else ""))
        text = text if text.strip("+-0.%") else text.lstrip("+-")  # zero has no sign
    # A name cannot steer the terminal.
    return text if text.isprintable() else "".join(mark if mark.isprintable() else " " for mark in text)


def _aligned(frame: "pl.DataFrame", styles: Mapping[str, str]) -> str:
    columns = []
    for column in frame:
        style = styles.get(column.name, "")
        cells = [cell(value, style) for value in column.to_list()]
        width = max(map(len, [column.name, *cells]))
        pad = str.rjust if column.dtype.is_numeric() else str.ljust
        columns.append([pad(text, width) for text in (column.name, "-" * width, *cells)])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))
