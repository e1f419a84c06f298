"""The home's Dagster instance, which the CLI and the UI share."""

import os
import socket
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from pathlib import Path

import dagster as dg
import psutil
from sqlalchemy import Connection, Dialect, Engine, event

from shared import atomic
from shared.home import Home

PROCESS_TAG = "pressbox/process"
WHEN_DUE_TAG = "pressbox/when_due"
KEEP_DUE_RUNS = timedelta(days=14)
SECONDS_TO_START = 600
NO_CAPTURE = {
    "compute_logs": {"module": "dagster.core.storage.noop_compute_log_manager", "class": "NoOpComputeLogManager"}
}
"""A command's output is on its terminal. Capturing it takes helper processes, which answer Ctrl-C with tracebacks."""
SETTINGS = """\
telemetry:
  enabled: false
nux:
  enabled: false
concurrency:
  runs:
    max_concurrent_runs: 2
    # One run of a sport at a time, so that made-up weeks are published in order.
    tag_concurrency_limits:
      - key: sport
        value: {applyLimitPerUniqueValue: true}
        limit: 1
"""


def open_instance(home: Home) -> dg.DagsterInstance:
    folder = home / "dagster"
    with atomic.setting_up(folder / "history", folder / "schedules"):
        if not (folder / "dagster.yaml").exists():
            atomic.write_bytes(folder / "dagster.yaml", SETTINGS.encode())
        instance = dg.DagsterInstance.local_temp(str(folder), NO_CAPTURE)
    fail_orphans(instance)
    return instance


class _KeptConnection(sqlite3.Connection):
    def close(self) -> None:
        """Left to `keeping_connections`."""


@lru_cache(16)
def _is_event_log(file: str) -> bool:
    return Path(file).parent.match("dagster/history/runs")


@contextmanager
def keeping_connections() -> Iterator[None]:
    """For every event Dagster opens its SQLite files, compiles its SQL, syncs and closes. That is most of its time."""
    kept: dict[tuple[str, int], sqlite3.Connection] = {}
    dialects: dict[str, Dialect] = {}
    statements: dict = {}

    def share_statements(connection: Connection) -> None:
        if _is_event_log(connection.engine.url.database or ""):
            connection.dialect = dialects.setdefault(connection.dialect.name, connection.dialect)  # part of their key
            connection.execution_options(compiled_cache=statements)

    def connect(_dialect: object, _record: object, arguments: list, options: dict) -> sqlite3.Connection | None:
        if not (arguments and _is_event_log(arguments[0])):
            return None
        if (key := (arguments[0], threading.get_ident())) not in kept:
            options = options | {"check_same_thread": False, "factory": _KeptConnection}
            kept[key] = sqlite3.connect(*arguments, **options)
            kept[key].execute("pragma synchronous = normal")  # a power cut may lose the last events, and spoils none
        return kept[key]

    event.listen(Engine, "do_connect", connect)
    event.listen(Engine, "engine_connect", share_statements)
    try:
        yield
    finally:
        event.remove(Engine, "do_connect", connect)
        event.remove(Engine, "engine_connect", share_statements)
        for connection in kept.values():
            sqlite3.Connection.close(connection)


def claim_run(instance: dg.DagsterInstance, run_id: str) -> None:
    instance.add_run_tags(run_id, {PROCESS_TAG: f"{os.getpid()}@{socket.gethostname()}"})


def fail_orphans(instance: dg.DagsterInstance) -> None:
    """A killed run stays STARTED, and would hold its place in the queue for ever."""
    running = dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTING, dg.DagsterRunStatus.STARTED])
    for record in instance.get_run_records(running):
        pid, _, host = record.dagster_run.tags.get(PROCESS_TAG, "").partition("@")
        never_started = not pid and time.time() - record.update_timestamp.timestamp() > SECONDS_TO_START
        if never_started or (host == socket.gethostname() and not psutil.pid_exists(int(pid))):
            instance.report_run_failed(record.dagster_run, "Its process is gone.")


def forget_old_runs(instance: dg.DagsterInstance) -> None:
    """Of the runs that came due, which are several a day. What they published has its manifest and its MLflow runs."""
    old = dg.RunsFilter(tags={WHEN_DUE_TAG: "true"}, updated_before=datetime.now(UTC) - KEEP_DUE_RUNS)
    for run in instance.get_runs(old):
        instance.delete_run(run.run_id)
        for log in Path(instance.root_directory, "history", "runs").glob(f"{run.run_id}.db*"):
            log.unlink()  # Dagster empties it, but frees no space
