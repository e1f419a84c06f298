"""A sport's private DuckDB file, which only the run that holds its lock ever opens."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import duckdb
import polars as pl
from filelock import FileLock

from shared import atomic
from shared.home import Home

STORAGE_VERSION = "v1.4.0"
CACHE_SIZE = "700MB"
"""DuckDB only stores here, and left to itself would keep a second copy of every table in memory."""


@dataclass(frozen=True)
class Stamp:
    version: str
    """The hash of a table's content."""
    recipe: str
    """The hash of all that it was made from: inputs, settings and code."""
    inputs: dict[str, str]
    """The version of each table that it was made from."""
    summary: dict[str, Any]
    """What Dagster shows of it."""


def _created(path: Path) -> Path:
    """A database that DuckDB 1.x clients can read too, and whose creation a crash cannot spoil."""
    if not path.exists():
        path.with_name(f"{path.name}.wal").unlink(missing_ok=True)
        with atomic.replacing(path) as scratch:
            duckdb.connect(scratch, config={"storage_compatibility_version": STORAGE_VERSION}).close()
    return path


class Build:
    def __init__(self, db: duckdb.DuckDBPyConnection) -> None:
        self._db = db
        db.execute("create table if not exists _stamps (name varchar, stamp varchar)")
        self.stamps = {name: Stamp(**json.loads(stamp)) for name, stamp in db.sql("from _stamps").fetchall()}

    def read(self, name: str) -> pl.DataFrame:
        return self._db.table(name).pl()

    def write(self, name: str, frame: pl.DataFrame, stamp: Stamp) -> None:
        """Replace a table and its stamp together, or not at all."""
        with self._db.cursor() as db:
            db.begin()
            if name not in self.stamps or self.stamps[name].version != stamp.version:
                db.register("incoming", frame.to_arrow())
                db.execute(f'create or replace table "{name}" as from incoming')
            db.execute("delete from _stamps where name = ?", [name])
            db.execute("insert into _stamps values (?, ?)", [name, json.dumps(asdict(stamp))])
            db.commit()
        self.stamps[name] = stamp

    @contextmanager
    def attaching(self, path: Path, name: str) -> Iterator[duckdb.DuckDBPyConnection]:
        """A connection that sees another database too, so that tables are copied without passing through Python."""
        quoted = str(_created(path)).replace("'", "''")
        self._db.execute(f"attach '{quoted}' as {name}")
        try:
            with self._db.cursor() as db:
                yield db
        finally:
            self._db.execute(f"detach {name}")

    def outdated(self, names: list[str]) -> list[str]:
        """Those of these tables, or of their ancestors, that were made from a table which has since changed."""
        seen, waiting = set(), list(names)
        while waiting:
            if (name := waiting.pop()) not in seen:
                seen.add(name)
                waiting += self.stamps[name].inputs
        current = {(name, stamp.version) for name, stamp in self.stamps.items()}
        return sorted(name for name in seen if not self.stamps[name].inputs.items() <= current)


@contextmanager
def open_build(home: Home, sport: str) -> Iterator[Build]:
    """The lock lasts for a whole run, so two runs with different dates can never read each other's tables."""
    folder = home / "build"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / f"{sport}.lock"), duckdb.connect(_created(folder / f"{sport}.duckdb")) as db:
        db.execute(f"set memory_limit = '{CACHE_SIZE}'")
        yield Build(db)
