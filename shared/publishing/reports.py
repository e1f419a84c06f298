"""Small files in `reports/<league>/` that the site and the CLI read without opening a database."""

import json
from typing import Any

import polars as pl

from shared import atomic
from shared.errors import PressboxError
from shared.evaluation.metrics import scores
from shared.home import Home, today
from shared.publishing.editions import editions
from shared.sport import Sport


def store_report(home: Home, league: str, name: str, table: pl.DataFrame) -> None:
    with atomic.replacing(home / "reports" / league / f"{name}.parquet") as scratch:
        table.write_parquet(scratch)


def read_report(home: Home, league: str, name: str) -> pl.DataFrame:
    """`record`, `scoreboard` or `calibration`. An empty frame if there is none yet."""
    path = home / "reports" / league / f"{name}.parquet"
    return pl.read_parquet(path, glob=False) if path.exists() else pl.DataFrame()


def stored_scoreboard(home: Home, sport: Sport) -> pl.DataFrame:
    boards = [board for league in sport.leagues if (board := read_report(home, league.name, "scoreboard")).height]
    if not boards:
        raise PressboxError(f"{home.root} has no {sport.name} back-test. Run `pressbox backtest {sport.name}`.")
    return pl.concat(boards)


def record_scores(record: pl.DataFrame, *by: str) -> pl.DataFrame:
    """Live and replayed forecasts are never scored together."""
    keys = ["kind", *by]
    groups = record.sort(keys).group_by(keys, maintain_order=True) if record.height else ()
    rows = [dict(zip(keys, key, strict=True)) | scores(games["p_a"], games["a_won"]) for key, games in groups]
    return pl.DataFrame(rows).select(*keys, "games", "accuracy", "log_loss", "brier") if rows else pl.DataFrame()


def record_findings(home: Home, sport: Sport, dates: pl.DataFrame, findings: pl.DataFrame) -> None:
    for league in (league.name for league in sport.leagues):
        as_of = dates.filter(league=league)["as_of"].max()
        if as_of and any(as_of < edition.as_of <= today() for edition in editions(home, league)):  # type: ignore[operator]
            continue  # a replay says nothing of the present
        status = {
            "data_through": dates.filter(league=league)["data_through"].first(),
            "findings": findings.filter(league=league).drop("league").to_dicts(),
        }
        atomic.write_bytes(home / "reports" / league / "checks.json", json.dumps(status, default=str).encode())


def last_findings(home: Home, league: str) -> dict[str, Any]:
    """`data_through` and `findings` of the last run, even one that failed. Empty if there was none."""
    path = home / "reports" / league / "checks.json"
    return json.loads(path.read_bytes()) if path.exists() else {}
