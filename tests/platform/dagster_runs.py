"""Running the example sport's jobs as the Dagster UI does."""

import dagster as dg
import mlflow

from shared.home import Home
from shared.orchestration.jobs import sport_definitions
from shared.orchestration.requests import Request, run_config
from shared.sport import find_sport

QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def definitions(home):
    return sport_definitions(Home(home), find_sport("handball"))


def materialize(home, *tables, changes=None, **request):
    job = definitions(home).resolve_job_def("handball_publish")
    selection = [dg.AssetKey(["handball", table]) for table in tables] or None
    config = run_config(find_sport("handball"), Request(**request), changes) | QUIET
    return job.execute_in_process(config, asset_selection=selection, raise_on_error=False)


def recomputed(result):
    events = result.get_asset_materialization_events()
    return {event.asset_key.path[-1] for event in events if event.materialization.metadata["recomputed"].value}


def registry(home):
    uri = Home(home).tracking_uri
    return mlflow.MlflowClient(uri, uri)


def champion(home):
    return registry(home).get_model_version_by_alias("handball-champion", "champion")


def the_present(home):
    """All that only a publishing run may change."""
    paths = [home / "warehouse.duckdb", *(home / "build" / "handball").glob("*.json")]
    paths += (path for folder in ("editions", "site", "reports") for path in (home / folder).rglob("*.*"))
    return {path: path.read_bytes() for path in paths if path.is_file()} | {"champion": champion(home).version}
