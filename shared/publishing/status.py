"""Small files that tell the CLI and the site how each league stands, without opening a database."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import polars as pl

from shared import atomic
from shared.home import Home


def record_findings(home: Home, dates: pl.DataFrame, findings: pl.DataFrame) -> None:
    for row in dates.to_dicts():
        status = row | {"findings": findings.filter(league=row["league"]).drop("league").to_dicts()}
        atomic.write_bytes(
            home / "build" / "status" / f"{row['league']}.json", json.dumps(status, default=str).encode()
        )


def last_status(home: Home, league: str) -> dict[str, Any]:
    """`as_of`, `data_through` and `findings` of the last run. Empty if there was none."""
    path = home / "build" / "status" / f"{league}.json"
    return json.loads(path.read_bytes()) if path.exists() else {}


def record_path(home: Home, league: str) -> Path:
    return home / "reports" / league / "record.parquet"


def store_record(home: Home, leagues: Iterable[str], record: pl.DataFrame) -> None:
    for league in leagues:
        with atomic.replacing(record_path(home, league)) as scratch:
            record.filter(league=league).write_parquet(scratch)
