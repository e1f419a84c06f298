"""Small files in `reports/<league>/` that the site and the CLI read without opening a database."""

import json
from collections.abc import Mapping
from typing import Any

import polars as pl

from shared import atomic
from shared.data.columns import with_defaults
from shared.errors import PressboxError
from shared.home import Home
from shared.publishing.editions import last_edition
from shared.sport import Sport

c = pl.col
LATER = {
    **{"margin": pl.Float64, "total": pl.Float64, "a_score": pl.Int32, "b_score": pl.Int32, "event_id": pl.String},
    **{"drawn": False, "daily": False, "p_draw": 0.0},
}
"""What the first release's record lacks."""


def store_report(home: Home, league: str, name: str, table: pl.DataFrame) -> None:
    with atomic.replacing(home / "reports" / league / f"{name}.parquet") as scratch:
        table.write_parquet(scratch)


def read_report(home: Home, league: str, name: str) -> pl.DataFrame:
    """`record`, `days_ahead`, `scoreboard` or `calibration`. An empty frame if there is none yet."""
    path = home / "reports" / league / f"{name}.parquet"
    if not path.exists():
        return pl.DataFrame()
    report = pl.read_parquet(path, glob=False)
    return with_defaults(report, LATER) if name == "record" else report


def stored_scoreboard(home: Home, sport: Sport) -> pl.DataFrame:
    boards = [board for league in sport.leagues if (board := read_report(home, league.name, "scoreboard")).height]
    if not boards:
        raise PressboxError(f"{home.root} has no {sport.name} back-test. Run `pressbox backtest {sport.name}`.")
    return pl.concat(boards)


def record_scores(record: pl.DataFrame, *by: str) -> pl.DataFrame:
    """Live and replayed forecasts are never scored together. Errors are root mean squares, in points."""
    if record.is_empty():
        return pl.DataFrame()
    p_a, p_draw, won, drawn = c("p_a"), c("p_draw"), c("a_won"), c("drawn")
    p_b = 1 - p_a - p_draw
    given = pl.when(won).then(p_a).when(drawn).then(p_draw).otherwise(p_b)
    picked = pl.when(p_a >= pl.max_horizontal(p_b, p_draw)).then(won).when(p_b >= p_draw).then(~won & ~drawn)
    scores = record.group_by("kind", *by).agg(
        games=pl.len(),
        accuracy=picked.otherwise(drawn).mean(),
        log_loss=-given.clip(1e-6).log().mean(),
        brier=((p_a - won) ** 2 + (p_draw - drawn) ** 2 + (p_b - (~won & ~drawn)) ** 2).mean() / 2,
        margin_error=((c("margin") - c("a_score") + c("b_score")) ** 2).mean().sqrt(),
        total_error=((c("total") - c("a_score") - c("b_score")) ** 2).mean().sqrt(),
    )
    return scores.sort("kind", *by)


def record_findings(home: Home, league: str, dates: pl.DataFrame, findings: pl.DataFrame) -> None:
    status = {"data_through": dates["data_through"].first(), "findings": findings.drop("league").to_dicts()}
    atomic.write_bytes(home / "reports" / league / "checks.json", json.dumps(status, default=str).encode())


def record_good_run(home: Home, league: str, facts: Mapping[str, Any]) -> None:
    atomic.write_bytes(home / "reports" / league / "last_good_run.json", json.dumps(facts).encode())


def last_good_run(home: Home, league: str) -> Mapping[str, Any] | None:
    """What the checks compare with. Failing that, the current edition's manifest says most of it."""
    path, edition = home / "reports" / league / "last_good_run.json", last_edition(home, league)
    if path.exists():
        return json.loads(path.read_bytes())
    return edition.manifest if edition else None


def last_findings(home: Home, league: str) -> dict[str, Any]:
    """`data_through` and `findings` of the last run, even one that failed. Empty if there was none."""
    path = home / "reports" / league / "checks.json"
    return json.loads(path.read_bytes()) if path.exists() else {}
