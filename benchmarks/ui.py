"""The path that a click on Materialize takes: the webserver, the queue, the daemon and a new process."""

import socket
import subprocess
import sys
import time
from pathlib import Path

from dagster_graphql import DagsterGraphQLClient

from benchmarks.measure import row


def run(homes: dict[str, Path]) -> None:
    for label, home in homes.items():
        port, started = free_port(), time.perf_counter()
        options = ["--home", home, "--port", port, "--mlflow-port", free_port()]
        command = [sys.executable, "-m", "shared.cli", "up", *map(str, options)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as up:
            try:
                next(line for line in up.stdout if "Ctrl-C" in line)
                row(f"`up` until both UIs answer, {label}", f"{time.perf_counter() - started:.0f}", "")
                row(f"`nba_publish` from the UI, {label}", f"{materialize(port):.0f}", "")
            finally:
                up.terminate()


def materialize(port: int) -> float:
    client, started = DagsterGraphQLClient("127.0.0.1", port), time.perf_counter()
    run_id = client.submit_job_execution("nba_publish")
    while (status := client.get_run_status(run_id).value) not in ("SUCCESS", "FAILURE"):
        time.sleep(0.5)
    if status == "FAILURE":
        raise RuntimeError(f"run {run_id} failed")
    return time.perf_counter() - started


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]
