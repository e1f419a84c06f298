"""The public warehouse: each sport's last good build, replaced whole so that no reader is ever in the way."""

import shutil
from collections.abc import Mapping

import dataframely as dy
import duckdb
from filelock import FileLock

from shared import atomic
from shared.data.build import Build
from shared.data.tables import Models
from shared.fingerprints import fingerprint
from shared.home import Home


def update_warehouse(home: Home, sport: str, build: Build, schemas: Mapping[str, type[dy.Schema]]) -> None:
    """Raises PermissionError where an open file cannot be replaced, as on Windows."""
    # Users may write to the public file or hold it locked, so the next one is made from a private twin.
    folder = home / "build" / "warehouse"
    folder.mkdir(exist_ok=True)
    twin, copy, shown = folder / "twin.duckdb", folder / "next.duckdb", folder / "shown"
    with FileLock(folder / "lock"):
        with build.attaching(twin, "twin") as db:
            _copy_changed(db, sport, build, {name: schemas[name] for name in schemas if name in build.stamps})
            content = fingerprint(db.sql("from twin.table_versions order by all").fetchall())
            db.execute("checkpoint twin")  # detaching would keep quiet about a full disk
        if home.warehouse.exists() and shown.exists() and shown.read_text() == content:
            return
        with atomic.replacing(home.warehouse, scratch=copy):
            shutil.copyfile(twin, copy)
            (home / "warehouse.duckdb.wal").unlink(missing_ok=True)  # it belongs to the file being replaced
        atomic.write_bytes(shown, content.encode())


def _copy_changed(
    db: duckdb.DuckDBPyConnection, sport: str, build: Build, schemas: Mapping[str, type[dy.Schema]]
) -> None:
    db.begin()
    db.execute(f'create schema if not exists twin."{sport}"')
    db.execute("create table if not exists twin.table_versions (sport varchar, name varchar, version varchar)")
    held = dict(db.sql("select name, version from twin.table_versions where sport = ?", params=[sport]).fetchall())
    for name in held.keys() | schemas.keys():
        if name in schemas and held.get(name) == build.stamps[name].version:
            continue
        db.execute(f'drop table if exists twin."{sport}"."{name}"')
        db.execute("delete from twin.table_versions where sport = ? and name = ?", [sport, name])
        if name in schemas:
            columns = "* exclude (fit)" if schemas[name] is Models else "*"
            db.execute(f'create table twin."{sport}"."{name}" as select {columns} from "{name}"')
            db.execute("insert into twin.table_versions values (?, ?, ?)", [sport, name, build.stamps[name].version])
    db.commit()
