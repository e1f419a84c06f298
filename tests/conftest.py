import os
import shutil
from contextlib import nullcontext
from functools import cache
from pathlib import Path

import pytest

from shared import atomic
from shared.evaluation.tracking import Tracker
from shared.home import Home
from shared.sport import League, Sport


def pytest_configure():
    """Each worker has a core, and idle threads of its libraries would only spin on another's."""
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(name, "1")


def pytest_make_parametrize_id(val, argname):
    """Workers must agree on each test's name, and a gzipped file holds the time."""
    return argname if isinstance(val, bytes) else None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A folder's tests share costly fixtures, so they share a worker."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group(item.path.relative_to(Path(__file__).parent).parts[0]))


@pytest.fixture(autouse=True, scope="session")
def isolated(tmp_path_factory):
    """No test reads the developer's own home, servers or mirror."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("PRESSBOX_CLUSTER", "PRESSBOX_SCHEDULE", "MLFLOW_TRACKING_URI", "DAGSTER_HOME"):
            patch.delenv(name, raising=False)
        patch.setenv("PRESSBOX_HOME", str(tmp_path_factory.mktemp("default-home")))
        patch.setenv("PRESSBOX_FEED_URL", "http://127.0.0.1:0")  # no server can listen on port 0
        patch.setenv("PRESSBOX_WORKERS", "1")
        yield


@pytest.fixture(autouse=True, scope="session")
def quick_homes(tmp_path_factory):
    """Most of a small run is spent creating two databases, and logging to one. Other processes do all of that.

    In this one, a new home gets a copy of an empty MLflow database, and Dagster's runs stay in memory unless the home
    has a `dagster` folder.
    """
    import dagster as dg

    from shared.orchestration import execution

    empty = Home(tmp_path_factory.mktemp("empty")) / "mlflow" / "mlflow.db"
    setting_up, open_instance, in_memory = (
        atomic.setting_up,
        execution.open_instance,
        cache(dg.DagsterInstance.ephemeral),
    )

    def from_a_copy(store, *others):
        if store.name == empty.name and store != empty and not store.exists():
            from shared.evaluation.mlflow_store import MlflowStore

            MlflowStore(Home(empty.parents[1]), "Default")
            store.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(empty, store)
        return setting_up(store, *others)

    def instance(home):
        wanted = (home / "dagster").exists() and [path.name for path in home.root.glob("dagster/*")] != ["materialized"]
        return open_instance(home) if wanted else nullcontext(in_memory())

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(atomic, "setting_up", from_a_copy)
        patch.setattr(execution, "open_instance", instance)
        yield


@pytest.fixture(scope="session")
def reference():
    """The folder of real files, with `data/` and `samples/` in it."""
    folder = Path(os.environ.get("PRESSBOX_REFERENCE", "")).resolve()
    assert (folder / "data").is_dir(), "set PRESSBOX_REFERENCE to run the real-data tests"
    return folder


@pytest.fixture(scope="session")
def tracker(tmp_path_factory):
    sport = Sport("test", "Test", "shared", (League("test", "Test"),))
    return Tracker(Home(tmp_path_factory.mktemp("tracked")), sport)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    names = [os.environ.get("PRESSBOX_BROWSER", "chromium"), "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    assert path, "install Chromium, or set PRESSBOX_BROWSER"
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=path, args=quiet)
