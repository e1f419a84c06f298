"""A sport's working tables. Each is a stamp that lists Parquet parts, so that a new day rewrites only its last rows."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from shared import atomic
from shared.fingerprints import fingerprint, frame_hash

ROWS_A_PART = 32_768


class Part(NamedTuple):
    name: str
    """The hash of its rows and those before it in its league. Tables that begin alike, as the cut's do, share parts."""
    start: int
    rows: int


@dataclass(frozen=True)
class Stamp:
    parts: list[Part]
    recipe: str
    """The hash of all that it was made from: inputs, settings and code."""
    summary: dict[str, Any]
    """What Dagster shows of it."""

    @property
    def version(self) -> str:
        """The hash of the table's content."""
        return fingerprint([part.name for part in self.parts])

    @property
    def identity(self) -> str:
        return fingerprint(self.version, self.recipe)


@dataclass
class Table:
    """Its rows are read only when asked for, which a step that is skipped never does."""

    path: Path
    stamp: Stamp
    frame: pl.DataFrame | None = None
    recomputed: bool = False
    written: bool = True

    def read(self) -> pl.DataFrame:
        if self.frame is None:
            self.frame = pl.concat(map(self.part, self.stamp.parts)).rechunk()
        return self.frame.clone()

    def part(self, part: Part) -> pl.DataFrame:
        if self.frame is None:
            return pl.read_parquet(self.file(part), glob=False)
        return self.frame.slice(part.start, part.rows)

    def file(self, part: Part) -> Path:
        return self.path.parent / "parts" / f"{part.name}.parquet"

    def write(self) -> None:
        self.write_parts()
        atomic.write_bytes(self.path, json.dumps(asdict(self.stamp)).encode())
        self.written = True

    def write_parts(self) -> None:
        for part in self.stamp.parts:
            if not _is_whole(self.file(part)):
                with atomic.replacing(self.file(part)) as scratch:
                    self.part(part).write_parquet(scratch, compression_level=1, statistics=False)


def in_parts(frame: pl.DataFrame) -> list[Part]:
    """Leagues that are stacked start parts of their own, so that one's new rows do not shift the next one's."""
    runs = frame["league"].rle().struct.unnest() if "league" in frame else None
    lengths = runs["len"].to_list() if runs is not None and runs["value"].is_unique().all() else []
    parts, first = [], 0
    for length in lengths or [frame.height]:
        name, end = "", first + length
        for start in range(first, end, ROWS_A_PART) or [0]:
            rows = frame[start : min(start + ROWS_A_PART, end)]
            name = fingerprint(name, frame_hash(rows))
            parts.append(Part(name, start, rows.height))
        first = end
    return parts


def stored_table(folder: Path, name: str) -> Table | None:
    """None also for one that is damaged, which is then made again."""
    with suppress(FileNotFoundError, ValueError):
        stamp = Stamp(**json.loads((path := folder / f"{name}.json").read_bytes()))
        table = Table(path, replace(stamp, parts=[Part(*part) for part in stamp.parts]))
        if all(map(_is_whole, map(table.file, table.stamp.parts))):
            return table
    return None


def stored_tables(folder: Path) -> dict[str, Table]:
    return {path.stem: table for path in folder.glob("*.json") if (table := stored_table(folder, path.stem))}


def unused_parts(folder: Path) -> Iterator[Path]:
    used = {table.file(part) for table in stored_tables(folder).values() for part in table.stamp.parts}
    return (path for path in folder.glob("parts/*") if path not in used)


def _is_whole(file: Path) -> bool:
    with suppress(OSError), file.open("rb") as content:
        content.seek(-4, 2)
        return content.read() == b"PAR1"
    return False
