import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import numpy as np
import pytest
from distributed import Client

from shared.home import Home
from shared.orchestration.instance import SETTINGS, open_instance
from shared.parallel import fan_out
from tests.platform.handball import finish, start
from tests.support.commands import pressbox, query
from tests.support.servers import eventually, free_port

pytestmark = pytest.mark.slow


@contextmanager
def running(*command, **options):
    process = subprocess.Popen([sys.executable, "-m", *map(str, command)], stderr=subprocess.DEVNULL, **options)
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


@pytest.fixture
def cluster(tmp_path):
    port = free_port()
    address = f"tcp://127.0.0.1:{port}"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["distributed.cli.dask_worker", address, *local, "--no-nanny", "--nthreads", 1]
    with (
        running("distributed.cli.dask_scheduler", "--port", port, *local),
        running(*worker) as first,
        running(*worker),
    ):
        with Client(address, timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, first


def test_a_cluster_that_loses_a_worker_gives_the_local_results(cluster, home, published, monkeypatch, tmp_path):
    address, doomed = cluster
    doomed_pid, died = doomed.pid, tmp_path / "died"

    def simulate(seed):
        time.sleep(0.1)
        if os.getpid() == doomed_pid and seed > 5:
            died.touch()
            os.kill(doomed_pid, 9)
        return np.random.default_rng(seed).random()

    local = fan_out(simulate, range(30))
    monkeypatch.setenv("PRESSBOX_CLUSTER", address)
    assert fan_out(simulate, range(30)) == local
    assert died.exists()

    (home / "build" / "handball" / "backtest.json").unlink()
    pressbox("backtest", "handball", "--home", home)
    assert query(home, "from handball.backtest").equals(query(published, "from handball.backtest"))


def test_a_remote_mlflow_server_takes_the_runs_and_the_champion(data, tmp_path):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    options = ["--host", "127.0.0.1", "--port", port, "--workers", 1, "--backend-store-uri", "sqlite:///remote.db"]
    lean = os.environ | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    with running("mlflow", "server", *options, cwd=tmp_path, env=lean):
        eventually(lambda: httpx.get(f"{url}/health").is_success)
        remote = os.environ | {"MLFLOW_TRACKING_URI": url}
        finish(start("run", "handball", "--data", data, "--home", tmp_path / "home", env=remote))
        load = "import mlflow; mlflow.pyfunc.load_model('models:/handball-champion@champion')"
        assert subprocess.run([sys.executable, "-c", load], env=remote).returncode == 0
    assert not (tmp_path / "home" / "mlflow" / "mlflow.db").exists()


@pytest.fixture
def postgres():
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"), default=Path(shutil.which("initdb") or "").parent)
    user, port = "postgres" if os.geteuid() == 0 else None, free_port()  # it refuses to run as root
    with TemporaryDirectory() as folder:
        shutil.chown(folder, user or os.geteuid())

        def call(program, *arguments):
            subprocess.run([programs / program, "-D", folder, *arguments], check=True, user=user, cwd=folder)

        call("initdb", "--no-sync", "-A", "trust", "-U", "pressbox", "-E", "UTF8")
        call("pg_ctl", "start", "-l", "log", "-o", f"-p {port} -h 127.0.0.1 -k {folder}")
        yield f"postgresql+psycopg2://pressbox@127.0.0.1:{port}/postgres"
        call("pg_ctl", "stop", "-m", "immediate")


def test_dagster_keeps_its_runs_in_postgresql(postgres, data, tmp_path):
    (tmp_path / "dagster").mkdir()
    (tmp_path / "dagster" / "dagster.yaml").write_text(
        f"{SETTINGS}storage:\n  postgres:\n    postgres_url: {postgres}\n"
    )
    pressbox("run", "handball", "--data", data, "--home", tmp_path)
    with open_instance(Home(tmp_path)) as instance:
        assert [run.is_success for run in instance.get_runs()] == [True]
    assert not (tmp_path / "dagster" / "history").exists()
