"""Runs a sport's jobs in this process, in the instance that the UI shows."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import dagster as dg
from sqlalchemy.exc import OperationalError

from shared.errors import PressboxError
from shared.home import Home
from shared.orchestration.instance import open_instance, reusing_connections
from shared.orchestration.jobs import edition_config, sport_definitions
from shared.sport import Sport

QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
LOCATION = {".dagster/repository": "__repository__@pressbox"}  # lists the run on its job's page
PLAIN_ERRORS = ("PressboxError", "OSError", "PermissionError", "IOException", "OperationalError")
ONCE_AT_THE_END = ("record", "warehouse", "site")


@dataclass
class Outcome:
    published: list[tuple[str, date]] = field(default_factory=list)
    """Leagues and their editions' dates."""
    errors: list[str] = field(default_factory=list)


def publish(home: Home, sport: Sport, dates: Sequence[date | None], *, replay: bool = False) -> Outcome:
    """An edition for each date. Files are fetched once, and unchanged tables are not built again."""
    job = sport_definitions(home, sport).resolve_job_def(f"{sport.name}_publish")
    keys = job.asset_layer.executable_asset_keys
    edition_only = job.get_subset(asset_selection={key for key in keys if key.path[-1] not in ONCE_AT_THE_END})
    outcome = Outcome()
    with _recording(home) as instance:
        for place, as_of in enumerate(dates, start=1):
            config = edition_config(sport.name, as_of, replay=replay, download=place == 1)
            _execute(job if place == len(dates) else edition_only, instance, config, outcome)
    return outcome


def backtest(home: Home, sport: Sport) -> Outcome:
    definitions = sport_definitions(home, sport)
    if f"{sport.name}_backtests" not in [job.name for job in definitions.jobs or ()]:
        raise PressboxError(f"{sport.name} has no back-test.")
    outcome = Outcome()
    with _recording(home) as instance:
        _execute(definitions.resolve_job_def(f"{sport.name}_backtests"), instance, {}, outcome)
    return outcome


@contextmanager
def _recording(home: Home) -> Iterator[dg.DagsterInstance]:
    try:
        with open_instance(home) as instance:
            yield instance
    except OperationalError as error:
        raise PressboxError(
            f"Dagster cannot record the run ({error.orig}). Is the disk of {home.root} full?"
        ) from error


def _execute(job: dg.JobDefinition, instance: dg.DagsterInstance, config: Mapping[str, Any], outcome: Outcome) -> None:
    with reusing_connections(instance):
        result = job.execute_in_process({**config, **QUIET}, instance, tags=LOCATION, raise_on_error=False)
    checks = result.get_asset_check_evaluations()
    errors = [
        check.description or check.check_name
        for check in checks
        if not check.passed and check.severity == dg.AssetCheckSeverity.ERROR and check.check_name != "schema"
    ]
    for event in result.all_events:
        if event.is_step_failure or event.is_resource_init_failure:
            errors.append(_explain(event))
        elif event.is_step_materialization and event.asset_key and event.asset_key.path[-1] == "edition":
            rows = event.materialization.metadata["preview"].records  # type: ignore[attr-defined]
            outcome.published += [(row.data["league"], date.fromisoformat(row.data["as_of"])) for row in rows]
    outcome.errors += errors or ([] if result.success else ["The run was interrupted, or the disk is full."])


def _explain(event: Any) -> str:
    """A message for what users can put right, and the traceback for anything else."""
    data = event.event_specific_data
    if failure := getattr(data, "user_failure_data", None):
        return failure.description
    cause = data.error.cause or data.error
    return cause.message.strip() if cause.cls_name in PLAIN_ERRORS else cause.to_string()
