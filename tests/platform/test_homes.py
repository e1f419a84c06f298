"""A home can be moved, can lose its settings, and can have been written by an earlier release."""

import io
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import mlflow
import pytest

from shared.errors import PressboxError
from shared.home import Home
from shared.publishing.editions import find_edition, revisions
from tests.platform.dagster_runs import champion, registry
from tests.platform.handball import write_league
from tests.support.commands import pressbox, query

FIRST_RELEASE = "350adc8"
SPORTS = {"nba": ["nba"], "tennis": ["atp", "wta"], "ncaa": ["ncaam", "ncaaw"], "cfb": ["cfb"]}


def test_a_moved_home_keeps_its_models_and_its_own_data(tmp_path):
    old, new = tmp_path / "old place", tmp_path / "new place"
    pressbox(
        "replay",
        "handball",
        "--from",
        "2025-01-13",
        "--to",
        "2025-01-13",
        "--data",
        write_league(old / "data"),
        "--home",
        old,
    )
    old.rename(new)
    pressbox("run", "handball", "--home", new)
    assert not old.exists()
    versions = registry(new).search_model_versions("name = 'handball-champion'")
    assert len(versions) == 2
    assert all(mlflow.pyfunc.load_model(version.source) for version in versions)
    assert champion(new).tags["edition"] == "2025-01-22"


def test_a_folder_home_without_its_settings_never_turns_to_the_feeds(home, data):
    (home / "settings.json").unlink()
    with pytest.raises(PressboxError, match="with --data DIR"):
        pressbox("run", "handball", "--home", home)
    assert "handball" in pressbox("status", "--home", home)
    pressbox("run", "handball", "--data", data, "--home", home)
    assert Home(home).source.folder == str(data)


def test_a_mistyped_folder_is_not_remembered(home, data):
    with pytest.raises(PressboxError, match="no data in the folder"):
        pressbox("run", "--data", data / "handball", "--home", home)
    assert Home(home).source.folder == str(data)


def test_sources_never_mix(home):
    with pytest.raises(PressboxError, match="never mix"):
        pressbox("demo", "--home", home)


@pytest.mark.parametrize(("name", "mark"), [("why?", "?"), ("My%20Files", "%20")])
def test_a_path_that_a_database_would_misread_is_refused(tmp_path, data, name, mark):
    with pytest.raises(PressboxError, match=re.escape(f"without '{mark}'")):
        pressbox("run", "--data", data, "--home", tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_links_follow_the_port_that_up_last_used(tmp_path):
    (tmp_path / "mlflow").mkdir()
    (tmp_path / "mlflow" / "port").write_text("5123")
    assert Home(tmp_path).mlflow_url == "http://127.0.0.1:5123"


@pytest.fixture
def first_release(tmp_path):
    """Calls the commands of the first release, from this repository's history."""
    code, root = tmp_path / "first-release", Path(__file__).parents[2]
    archive = subprocess.run(["git", "archive", FIRST_RELEASE], cwd=root, capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(code, filter="data")
    shutil.copytree(code / "docs/examples/handball/handball_assets", code / "handball_assets")
    info = code / "pressbox-0.1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: pressbox\nVersion: 0.1.0\n")
    (info / "entry_points.txt").write_text(
        "[pressbox.sports]\n" + "".join(f"{one} = {one}_assets:SPORT\n" for one in SPORTS)
    )

    def call(*arguments):
        command = [sys.executable, "-m", "shared.cli", *map(str, arguments)]
        subprocess.run(command, cwd=code, env=os.environ | {"PRESSBOX_WORKERS": "2"}, check=True, capture_output=True)

    return call


def stored(home):
    kept = [*home.glob("editions/*/revisions/*/*/*"), *home.glob("inputs/*")]
    return {path.relative_to(home): path.read_bytes() for path in kept}


@pytest.mark.slow
def test_a_home_of_the_first_release_carries_on(first_release, data, tmp_path):
    home = tmp_path / "home"
    first_release("replay", "handball", "--from", "2025-01-06", "--to", "2025-01-13", "--data", data, "--home", home)
    first_release("backtest", "handball", "--home", home)
    before, backtest, version = stored(home), query(home, "from handball.backtest"), champion(home).version
    assert "replayed" in pressbox("record", "handball", "--home", home)

    pressbox("run", "handball", "--as-of", "2025-01-20", "--home", home)
    assert before.items() <= stored(home).items()
    assert find_edition(Home(home), "handball").manifest["movement_against"]["as_of"] == "2025-01-13"
    assert query(home, "from handball.backtest").equals(backtest)
    assert query(home, "from handball.record")["edition"].n_unique() == 3
    assert int(champion(home).version) == int(version) + 1
    assert mlflow.pyfunc.load_model(registry(home).get_model_version("handball-champion", version).source)


@pytest.mark.slow
def test_every_sports_editions_of_the_first_release_still_answer(first_release, tmp_path):
    home = tmp_path / "home"
    first_release("demo", "--home", home)
    before = stored(home)
    for sport, leagues in SPORTS.items():
        first, second = find_edition(Home(home), leagues[0]).table("rankings")["name"][:2]
        assert first in pressbox(sport, "predict", first, second, "--home", home)
        for league in leagues:
            assert json.loads(pressbox("rankings", league, "--home", home, "--format", "json"))
        pressbox("run", sport, "--home", home)
        assert revisions(Home(home), leagues[0])[-1].manifest["settings"] == {}
        assert query(home, f"from {sport}.record").height
    assert before.items() <= stored(home).items()
