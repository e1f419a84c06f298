"""One league's release: its edition, traced to its data, and its models in the registry."""

from collections.abc import Callable, Mapping
from datetime import date
from importlib.metadata import version

import dataframely as dy
import polars as pl

from shared.data.tables import EditionDates, Predictions
from shared.errors import PressboxError
from shared.evaluation.tracking import Tracker
from shared.fingerprints import code_version
from shared.publishing.editions import find_edition, publish


class Editions(EditionDates):
    revision = dy.Int32(description="Counts the times that this date was published with different content.")
    replay = dy.Bool(description="Whether it was published after the fact.")
    rankings_file = dy.String(description="Where its rankings are.")


def release(
    tracker: Tracker,
    league: str,
    as_of: date,
    *,
    data_through: date,
    replay: bool,
    tables: Mapping[str, pl.DataFrame],
    state: Mapping[str, pl.DataFrame],
    charts: Callable[[], Mapping[str, bytes]],
    models: Mapping[str, pl.DataFrame],
    source_files: pl.DataFrame,
    findings: pl.DataFrame,
) -> dict[str, object]:
    """Returns a row of `Editions`. Extra tables that have no rows for this league are left out."""
    if tables["rankings"].is_empty():
        raise PressboxError(f"Too little is known before {as_of} to rank anyone in {league}.")
    runs = {name: rows["mlflow_run"][0] for name, rows in models.items() if rows.height}
    files = {name: table for name, table in tables.items() if table.height}
    files.setdefault("predictions", tables.get("predictions", Predictions.create_empty()))
    edition = publish(
        tracker.home,
        league,
        as_of,
        tables={name: table.drop("league") for name, table in files.items()},
        state={name: table.drop("league") for name, table in state.items()},
        charts=charts,
        provenance={
            "replay": replay,
            "data_through": data_through,
            "pressbox_version": version("pressbox"),
            "code_version": code_version(tracker.sport.package),
            "mlflow_runs": runs,
            "findings": findings.select("check", "detail").to_dicts(),
            "inputs": dict(source_files.drop_nulls("layout").select("name", "sha256").rows()),
        },
    )
    newest = find_edition(tracker.home, league).as_of == as_of
    for name, run_id in runs.items():
        tracker.register(f"{league}-{name}", run_id, champion=newest)
    return {
        "league": league,
        "as_of": as_of,
        "data_through": data_through,
        "revision": edition.revision,
        "replay": edition.manifest["replay"],
        "rankings_file": str(edition.dated("rankings.csv")),
    }
