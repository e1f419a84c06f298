"""The public warehouse. A copy is changed and then takes its place, so that no reader is ever in the way."""

import glob
import json
import shutil
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from filelock import FileLock

from shared import atomic
from shared.data.build import ROWS_A_PART, Part, Table, stored_table
from shared.home import Home

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

SETTINGS: dict[str, Any] = {
    "memory_limit": "300MB",  # or it would keep a second copy of every table
    "threads": 1,  # more are no quicker, and leave row groups half full
    "fsync_mode": "none",  # the copy is synced once, when it is whole
}
OPTIONS = f"storage_version 'v1.4.0', row_group_size {ROWS_A_PART}, recovery_mode no_wal_writes"
"""DuckDB 1.x clients can open it, a part that goes frees its room, and a copy needs no log."""
INCOMING = "select columns(lambda name: name != 'fit') from read_parquet($files, hive_partitioning = false)"
LISTING = "select schema_name || '.' || table_name, estimated_size from duckdb_tables()"
Incoming = Mapping[str, tuple[Table, Collection[str]]]
"""By name, a table and the leagues whose earlier rows stay in place of its own."""


def update_warehouse(home: Home, sport: str, tables: Incoming, declared: Collection[str]) -> dict[str, int]:
    """Put the tables in, drop those that the sport no longer declares, and return its row counts.

    Raises PermissionError where an open file cannot be replaced, as on Windows.
    """
    ledger = home / "build" / "warehouse.json"
    with FileLock(ledger.with_suffix(".lock")):
        noted = json.loads(ledger.read_bytes()) if ledger.exists() else {"file": None, "tables": {}}
        held: dict[str, dict] = noted["tables"]
        incoming = {f"{sport}.{name}": one for name, one in tables.items()}
        if as_left := noted["file"] == _signature(home):
            incoming = {name: one for name, one in incoming.items() if held.get(name, {}).get("made") != _made(*one)}
        else:  # it is new, damaged or written to, and is built afresh
            incoming, held = _restorable(home, held) | incoming, {}
        if incoming or not as_left:
            import duckdb

            with atomic.replacing(home.warehouse, scratch=home / "build" / "next.duckdb") as copy:
                for leftover in (copy, _log(copy)):
                    leftover.unlink(missing_ok=True)
                if as_left:
                    shutil.copyfile(home.warehouse, copy)
                with duckdb.connect(config=SETTINGS | {"temp_directory": f"{copy}.tmp"}) as db:
                    db.execute(f"attach {duckdb.ConstantExpression(str(copy))} as next ({OPTIONS}); use next")
                    if not as_left and home.warehouse.exists():
                        _salvage(db, home, but=[name for name, (_, staying) in incoming.items() if not staying])
                    held = _fill(db, sport, incoming, held, declared)
                _log(home.warehouse).unlink(missing_ok=True)  # it belongs to the file being replaced
            atomic.write_bytes(ledger, json.dumps({"file": _signature(home), "tables": held}).encode())
    return {name.partition(".")[2]: one["rows"] for name, one in sorted(held.items()) if name.startswith(f"{sport}.")}


def _signature(home: Home) -> list:
    file = home.warehouse.exists() and home.warehouse.stat()
    return [file.st_size, file.st_mtime_ns, _log(home.warehouse).exists()] if file else []


def _log(database: Path) -> Path:
    return database.with_name(f"{database.name}.wal")


def _made(table: Table, staying: Collection[str]) -> list[str]:
    return [table.stamp.version, *sorted(staying)]


def _restorable(home: Home, held: Mapping[str, dict]) -> dict[str, tuple[Table, Collection[str]]]:
    """Every sport's working tables that are still what was put in."""
    found: dict[str, tuple[Table, Collection[str]]] = {}
    for name, noted in held.items():
        sport, _, own = name.partition(".")
        table, (version, *staying) = stored_table(home / "build" / sport, own), noted.get("made", [None])
        if table and table.stamp.version == version:
            found[name] = table, staying
    return found


def _salvage(db: "DuckDBPyConnection", home: Home, but: Collection[str]) -> None:
    """Whichever tables can still be read, since a blocked league's and an older release's are only there."""
    import duckdb

    with TemporaryDirectory(dir=home / "build") as folder:
        copy = shutil.copy(home.warehouse, folder)  # the file itself may be locked
        with suppress(duckdb.Error):
            db.execute(f"attach {duckdb.ConstantExpression(str(copy))} as old (read_only)")
            for name, _ in db.sql(f"{LISTING} where database_name = 'old' and schema_name != 'main'").fetchall():
                if name not in but:
                    with suppress(duckdb.Error):
                        _make_schema(db, name)
                        db.execute(f"create table {_quoted(name)} as from old.{_quoted(name)}")
            db.execute("detach old")


def _make_schema(db: "DuckDBPyConnection", table: str) -> None:
    db.execute(f'create schema if not exists "{table.partition(".")[0]}"')


def _fill(
    db: "DuckDBPyConnection", sport: str, incoming: Incoming, held: Mapping[str, dict], declared: Collection[str]
) -> dict[str, dict]:
    """Returns what the warehouse then holds of each table."""
    now = {name: held.get(name, {"rows": rows}) for name, rows in db.sql(LISTING).fetchall()}
    for name in [name for name in now if name.startswith(f"{sport}.") and name.partition(".")[2] not in declared]:
        db.execute(f"drop table {_quoted(name)}")
        del now[name]
    kept = {}
    for name, (table, staying) in incoming.items():
        if not (staying and "league" in table.part(table.stamp.parts[0])):
            kept[name] = _remove_stale_parts(db, _quoted(name), table, now.get(name, {}).get("parts", []))
    db.execute("checkpoint")  # so that the new rows take the old ones' room
    for name, (table, staying) in incoming.items():
        _make_schema(db, name)
        if name in kept:
            entry = _add_parts(db, _quoted(name), table, kept[name])
        else:
            entry = _replace_leagues(db, _quoted(name), table, staying, exists=name in now)
        now[name] = entry | {"made": _made(table, staying)}
    db.execute("checkpoint")  # closing would keep quiet about a full disk
    return now


def _remove_stale_parts(db: "DuckDBPyConnection", name: str, table: Table, held: list[list]) -> list[list]:
    """`held` has the name and length of each part that is in, in the order of its rows there. Returns those left."""
    wanted = {part.name for part in table.stamp.parts}
    kept = [[part, rows] for part, rows in held if part in wanted]
    if len(kept) < max(len(wanted) / 2, 2):
        db.execute(f"drop table if exists {name}")
        return []
    place = 0
    for part, rows in held:
        if part in wanted:
            place += rows
        else:
            stale = f"select rowid from {name} order by rowid limit {rows} offset {place}"
            db.execute(f"delete from {name} where rowid in ({stale})")
    return kept


def _add_parts(db: "DuckDBPyConnection", name: str, table: Table, kept: list[list]) -> dict:
    if new := [part for part in table.stamp.parts if [part.name, part.rows] not in kept]:
        into = f"insert into {name}" if kept else f"create table {name} as"
        db.execute(f"{into} {INCOMING}", {"files": _files(table, new)})
    parts = [*kept, *([part.name, part.rows] for part in new)]
    return {"parts": parts, "rows": sum(part.rows for part in table.stamp.parts)}


def _replace_leagues(db: "DuckDBPyConnection", name: str, table: Table, staying: Collection[str], exists: bool) -> dict:
    rows = f"{INCOMING} where league not in $staying"
    if exists and "league" in db.sql(f"from {name}").columns:
        rows = f"({rows}) union all by name (from {name} where league in $staying)"
    files = _files(table, table.stamp.parts)
    db.execute(f"create or replace table {name} as {rows}", {"files": files, "staying": list(staying)})
    return {"rows": db.sql(f"select count(*) from {name}").fetchall()[0][0]}


def _files(table: Table, parts: Sequence[Part]) -> list[str]:
    table.write_parts()  # a past date's are not stored
    return [glob.escape(str(table.file(part))) for part in parts]


def _quoted(name: str) -> str:
    return ".".join(f'"{word}"' for word in name.split(".", 1))
