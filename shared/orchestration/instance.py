"""The home's Dagster instance, which the CLI and the UI share."""

import os
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import dagster as dg
import psutil
import sqlalchemy

from shared import atomic
from shared.home import Home

PROCESS_TAG = ".dagster/pressbox_process"  # the prefix hides it in the UI
SECONDS_TO_START = 600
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
        instance = dg.DagsterInstance.from_config(str(folder))
    fail_orphans(instance)
    return instance


@contextmanager
def reusing_connections(instance: dg.DagsterInstance) -> Iterator[None]:
    """Dagster's SQLite log opens the database anew for every event: half the time of a run with little to do."""
    storage: Any = instance.event_log_storage
    if not hasattr(storage, "conn_string_for_shard"):  # PostgreSQL, say
        yield
        return
    connect_afresh = storage._connect
    engines: dict[str, sqlalchemy.Engine] = {}

    def connect(shard: str) -> Any:
        if shard not in engines:
            with connect_afresh(shard):  # creates its tables
                engines[shard] = sqlalchemy.create_engine(
                    storage.conn_string_for_shard(shard), connect_args={"timeout": 60}
                )
            sqlalchemy.event.listen(engines[shard], "connect", lambda db, _: db.execute("pragma synchronous = normal"))
        return engines[shard].begin()

    storage._connect = connect
    try:
        yield
    finally:
        del storage._connect
        for engine in engines.values():
            engine.dispose()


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
