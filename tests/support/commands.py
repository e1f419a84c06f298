"""Calling Pressbox as a user does."""

import duckdb
import polars as pl
from typer.testing import CliRunner

from shared.cli import build_app
from shared.data.reading import recognise


def pressbox(*arguments, exit_code=0):
    """What a command prints on standard output. A PressboxError that ends it is raised."""
    result = CliRunner().invoke(build_app(), [str(argument) for argument in arguments], catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result.stdout if exit_code == 0 else result.output


def query(home, sql):
    with duckdb.connect(home / "warehouse.duckdb", read_only=True) as db:
        return db.sql(sql).pl()


def source_files(folder, layouts):
    """The `source_files` table of a folder, for testing readers without a run."""
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    found = [recognise(path, layouts) for path in paths]
    return pl.DataFrame(
        {
            "name": [path.relative_to(folder).as_posix() for path in paths],
            "layout": pl.Series([layout and layout.name for layout in found], dtype=pl.String),
            "saved_on": pl.Series([int(path.stat().st_mtime) // 86_400 for path in paths]).cast(pl.Date),
            "path": [str(path) for path in paths],
        }
    )
