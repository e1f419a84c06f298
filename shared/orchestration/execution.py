"""Runs one of a sport's jobs in this process, in the instance that the UI shows."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from typing import Any

import dagster as dg
from sqlalchemy.exc import OperationalError

from shared.data.build import Table
from shared.errors import PressboxError
from shared.home import Home
from shared.orchestration.instance import WHEN_DUE_TAG, forget_old_runs, keeping_connections, open_instance
from shared.orchestration.jobs import sport_definitions
from shared.orchestration.outcome import Outcome
from shared.sport import Sport

QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
PLAIN_ERRORS = ("PressboxError", "OSError", "PermissionError", "IOException", "OperationalError")


def execute(
    home: Home, sport: Sport, name: str, config: Mapping, *, without: Collection[str] = (), due: bool = False
) -> tuple[Outcome, dict[str, Table]]:
    """What came of the run, and the tables that it materialized."""
    job = sport_definitions(home, sport).resolve_job_def(f"{sport.name}_{name}")
    keys = [key for key in job.asset_layer.executable_asset_keys if key.path[-1] not in without] if without else None
    with _recording(home) as instance:
        tags = {WHEN_DUE_TAG: "true"} if due else None
        result = job.execute_in_process(
            {**config, **QUIET}, instance, raise_on_error=False, asset_selection=keys, tags=tags
        )
        forget_old_runs(instance)
    materialized = filter(None, (event.asset_key for event in result.get_asset_materialization_events()))
    made = {key.path[-1]: result.asset_value(key) for key in materialized}
    outcome = Outcome.of(made)
    for event in result.all_events:
        if event.is_step_failure or event.is_resource_init_failure:
            outcome.errors.append(_explain(event))
    for event in result.get_asset_observation_events():
        said = {key: str(entry.value) for key, entry in event.asset_observation_data.asset_observation.metadata.items()}
        if "skipped" in said:
            outcome.errors.append(said["skipped"])
        else:
            outcome.published.append((said["league"], date.fromisoformat(said["replayed"])))
    if not (result.success or outcome.errors):
        outcome.errors.append("The run was interrupted, or the disk is full.")
    return outcome, made


@contextmanager
def _recording(home: Home) -> Iterator[dg.DagsterInstance]:
    try:
        with open_instance(home) as instance, keeping_connections():
            yield instance
    except OperationalError as error:
        raise PressboxError(
            f"Dagster cannot record the run ({error.orig}). Is the disk of {home.root} full?"
        ) from error
    except dg.DagsterExecutionInterruptedError as error:
        raise KeyboardInterrupt from error


def _explain(event: Any) -> str:
    """A message for what users can put right, and the traceback for anything else."""
    data = event.event_specific_data
    if failure := getattr(data, "user_failure_data", None):
        return failure.description
    first = cause = data.error.cause or data.error
    while cause:  # MLflow wraps a full disk's error in its own
        if cause.cls_name == "DagsterExecutionInterruptedError":
            raise KeyboardInterrupt
        if cause.cls_name in PLAIN_ERRORS:
            return cause.message.strip().removeprefix("shared.errors.PressboxError: ")
        cause = cause.cause
    return first.to_string()
