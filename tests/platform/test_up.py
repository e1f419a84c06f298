import json
import os
import shutil
import signal
import socket
import time
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path

import httpx
import polars as pl
import psutil
import pytest

from shared.home import Home, now, today
from shared.orchestration.instance import open_instance
from tests.platform.handball import finish, results, start
from tests.support.feed_server import serving
from tests.support.servers import eventually, free_port

# The example with a feed, whose week begins today and whose deadlines are the day's end.
WITH_A_FEED = """
from datetime import time
from shared.data.feeds import Feed, RemoteFile
from shared.home import today
from shared.publishing import calendar

graph.feeds = [Feed("feed", "", "", "http://127.0.0.1", lambda day: [RemoteFile("results.csv", current=True)])]
graph.daily_hours = (0,)
calendar.weekly_cron = lambda: f"0 0 * * {today():%w}"
calendar.EDITION_DEADLINE = calendar.DAILY_DEADLINE = time.max
"""


@pytest.fixture
def alone(example, tmp_path, monkeypatch):
    """A copy of the example, which other processes see as the only sport."""
    site = shutil.copytree(example, tmp_path / "site-packages")
    (site / "pressbox-0.dist-info").mkdir()
    (site / "pressbox-0.dist-info" / "METADATA").write_text("Name: pressbox\nVersion: 0\n")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(site), str(Path(__file__).parents[2])]))
    return site


@contextmanager
def up(home, stop_with, **environment):
    port, mlflow_port = free_port(), free_port()
    process = start("up", "--home", home, "--port", port, "--mlflow-port", mlflow_port, env=os.environ | environment)
    try:
        assert any("Ctrl-C stops everything" in line for line in process.stdout)
        yield f"http://127.0.0.1:{port}", f"http://127.0.0.1:{mlflow_port}"
        family = psutil.Process(process.pid).children(recursive=True)
        pids = {child.pid for child in family}
        listening = [link.laddr.ip for link in psutil.net_connections() if link.pid in pids and link.status == "LISTEN"]
    finally:
        process.send_signal(stop_with)
        finish(process)
    assert set(listening) == {"127.0.0.1"}
    assert not [child for child in family if child.is_running() and child.status() != psutil.STATUS_ZOMBIE]


@pytest.mark.parametrize("option", ["--port", "--mlflow-port"])
def test_a_taken_port_is_named(tmp_path, option):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ports = {"--port": free_port(), "--mlflow-port": free_port(), option: taken.getsockname()[1]}
        output = finish(start("up", "--home", tmp_path, *(word for pair in ports.items() for word in pair)), 1)
    assert f"Port {ports[option]} is taken" in output
    assert option in output


@pytest.mark.slow
def test_a_users_schedule_publishes_under_the_real_daemon(alone, data, tmp_path):
    finish(start("run", "handball", "--as-of", "2025-01-13", "--data", data, "--home", tmp_path))
    with up(tmp_path, signal.SIGTERM, PRESSBOX_SCHEDULE="* * * * *"):
        assert eventually((tmp_path / "editions" / "handball" / "rankings_2025-01-22.csv").exists)


@pytest.mark.slow
def test_the_daemon_waits_for_a_feed_that_uploads_late(alone, tmp_path, monkeypatch):
    if (now() + timedelta(minutes=10)).date() != today():
        time.sleep(600)  # or the day would change under the test
    with (alone / "handball_assets" / "assets.py").open("a") as assets:
        assets.write(WITH_A_FEED)
    home, yesterday = tmp_path / "home", today() - timedelta(days=1)
    last_played = date(2025, 1, 21)

    def feed(until):
        return results(until).with_columns(pl.col("date") + (yesterday - last_played)).write_csv().encode()

    def finished_jobs():
        with open_instance(Home(home)) as instance:
            return {
                run.job_name for run in instance.get_runs() if run.is_success and "dagster/schedule_name" in run.tags
            }

    def manifests():
        found = (home / "editions" / "handball").glob(f"**/manifest_{today()}*.json")
        return [json.loads(path.read_text()) for path in found]

    with serving(monkeypatch) as server:
        server.files["/results.csv"] = feed(until=last_played)
        finish(start("run", "--as-of", today() - timedelta(days=7), "--home", home))
        with up(home, signal.SIGTERM, PRESSBOX_POLL="* * * * *"):
            eventually(lambda: finished_jobs() == {"handball_publish", "handball_daily"})
            assert not manifests()
            server.files["/results.csv"] = feed(until=last_played + timedelta(days=1))
            eventually(lambda: len(manifests()) == 2)
    assert [(one["data_through"], one["replay"], one["findings"]) for one in manifests()] == [
        (str(yesterday), False, [])
    ] * 2


@pytest.mark.slow
def test_clicks_in_the_ui_materialize_and_backfill_and_mlflow_answers(alone, home, browser):
    built = home / "build" / "handball" / "source_files.json"
    built.unlink()
    with up(home, signal.SIGINT) as (dagster, mlflow):
        page = browser.new_page()
        page.route(lambda url: not url.startswith(dagster), lambda route: route.abort())
        page.set_default_timeout(120_000)
        page.goto(f"{dagster}/assets/handball/source_files")
        page.get_by_role("button", name="Materialize").first.click()
        page.get_by_text("Launched run").wait_for()
        assert eventually(built.exists)

        page.goto(f"{dagster}/locations/pressbox/jobs/handball_replay")
        page.get_by_role("tab", name="Partitions").click()
        page.get_by_role("button", name="Launch backfill").click()
        page.get_by_role("dialog").get_by_role("textbox").first.fill("2024-10-07")
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Submit 1 run").click()
        assert eventually((home / "editions" / "handball" / "manifest_2024-10-07.json").exists)
        models = httpx.get(f"{mlflow}/api/2.0/mlflow/registered-models/search").json()["registered_models"]
        assert [model["name"] for model in models] == ["handball-champion"]
