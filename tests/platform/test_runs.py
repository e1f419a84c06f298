import json
import shutil
from datetime import date, datetime, timedelta
from types import SimpleNamespace

import dagster as dg
import duckdb
import mlflow
import polars as pl
import pytest

from shared.data import warehouse
from shared.fingerprints import code_version, file_hash
from shared.home import EASTERN, Home
from shared.orchestration.instance import open_instance
from shared.orchestration.jobs import sport_definitions
from shared.sport import find_sport
from tests.platform.handball import LAST_MONDAY, TEAMS, results, write_league
from tests.support.commands import pressbox, query
from tests.support.leakage import assert_future_cannot_leak


def definitions(home):
    return sport_definitions(Home(home), find_sport("handball"))


def materialize(home, *tables, config=None):
    job = definitions(home).resolve_job_def("handball_publish")
    selection = [dg.AssetKey(["handball", table]) for table in tables] or None
    return job.execute_in_process(config, asset_selection=selection, raise_on_error=False)


def recomputed(result):
    events = result.get_asset_materialization_events()
    return {event.asset_key.path[-1] for event in events if event.materialization.metadata["recomputed"].value}


def registry(home):
    uri = Home(home).tracking_uri
    return mlflow.MlflowClient(uri, uri)


def test_an_edition_is_right_and_traced_to_its_data_and_model(published, data):
    folder = published / "editions" / "handball"
    rankings = pl.read_csv(folder / f"rankings_{LAST_MONDAY}.csv", glob=False)
    assert (rankings["name"][0], rankings["name"][-1]) == (TEAMS[0], TEAMS[-1])
    week_ago = pl.read_csv(folder / "rankings_2025-01-20.csv", glob=False)
    assert dict(rankings.select("id", "previous_rank").rows()) == dict(week_ago.select("id", "rank").rows())
    ahead = pl.read_csv(folder / f"game_level_predictions_{LAST_MONDAY}.csv", glob=False)
    assert ahead.height == results()["home_score"].null_count()

    manifest = json.loads((folder / f"manifest_{LAST_MONDAY}.json").read_text())
    digest = file_hash(data / "handball" / "results.csv")
    assert (manifest["inputs"], manifest["data_through"]) == ({"results.csv": digest}, "2025-01-21")
    assert file_hash(published / "inputs" / digest) == digest
    champion = registry(published).get_model_version_by_alias("handball-champion", "champion")
    assert champion.run_id == manifest["mlflow_runs"]["champion"]
    level = pl.DataFrame({"expected": [0.0], "deviation": [5.0]}).to_pandas()
    assert mlflow.pyfunc.load_model(champion.source).predict(level).tolist() == [0.5]


def test_the_future_cannot_change_an_edition(data, tmp_path):
    def scramble(folder, as_of):
        thrashed = pl.when(pl.col("date") >= as_of).then(7).otherwise("home_score")
        write_league(folder.parent, results().with_columns(home_score=thrashed, away_score=40))

    assert_future_cannot_leak("handball", data, date(2024, 11, 4), scramble, tmp_path)


def test_a_replay_never_rewinds_the_present(home):
    before = registry(home).get_model_version_by_alias("handball-champion", "champion").run_id
    pressbox("run", "handball", "--as-of", "2023-11-06", "--home", home)
    assert registry(home).get_model_version_by_alias("handball-champion", "champion").run_id == before
    assert f"as of {LAST_MONDAY}" in pressbox("rankings", "handball", "--home", home)


def test_only_a_change_of_data_settings_or_code_recomputes(home, example, tmp_path):
    materialize(home)
    assert not recomputed(materialize(home)) & {"games", "features", "champion", "rankings"}

    capped = {"ops": {"handball_rated": {"config": {"surprise_cap": 3.0}}}}
    changed = recomputed(materialize(home, config=capped))
    assert {"features", "champion", "rankings"} <= changed
    assert "games" not in changed

    (example / "handball_assets" / "more.py").write_text("# new code\n")
    code_version.cache_clear()
    assert {"games", "champion"} <= recomputed(materialize(home, config=capped))

    newer = write_league(tmp_path / "newer", results(LAST_MONDAY + timedelta(weeks=1)))
    assert "through 2025-01-28" in pressbox("run", "handball", "--data", newer, "--home", home)


def test_an_edition_refuses_tables_that_were_cut_at_another_date(home):
    earlier = {"ops": {"handball_edition_dates": {"config": {"as_of": "2024-10-07"}}}}
    result = materialize(home, "edition_dates", "health", "edition", config=earlier)
    assert "older than their inputs" in result.failure_data_for_node("handball_edition").user_failure_data.description
    assert not list((home / "editions").glob("*/*2024-10-07*"))


def test_a_broken_schema_fails_its_check_and_stores_nothing(home, monkeypatch):
    from shared.ratings import margin_model

    shutil.rmtree(home / "build")
    real = margin_model.rankings
    monkeypatch.setattr(margin_model, "rankings", lambda *given: real(*given).with_columns(rating=float("nan")))
    result = materialize(home)
    assert [check.asset_key.path for check in result.get_asset_check_evaluations() if not check.passed] == [
        ["handball", "rankings"]
    ]
    assert not recomputed(result) & {"rankings", "edition", "warehouse"}
    assert query(home, "from handball.rankings")["rating"].is_finite().all()


def test_badly_broken_data_blocks_the_edition_and_says_why(home, data, tmp_path):
    upside_down = results().with_columns(pl.min_horizontal("home_score", 39).alias("home_score"), away_score=40)
    output = pressbox("run", "handball", "--data", write_league(tmp_path, upside_down), "--home", home, exit_code=1)
    assert "Home sides won only 0" in output
    assert len(list((home / "editions" / "handball").glob("rankings_*"))) == 3
    pressbox("run", "handball", "--data", data, "--as-of", "2024-10-07", "--home", home)  # a replay does not clear it
    assert "home and away swapped (blocks)" in pressbox("status", "--home", home)


def test_deleting_what_is_derived_loses_nothing(home):
    before = query(home, "from handball.record")
    for folder in ("build", "site", "reports", "mlflow"):
        shutil.rmtree(home / folder)
    (home / "warehouse.duckdb").unlink()
    pressbox("run", "handball", "--as-of", LAST_MONDAY, "--home", home)
    assert query(home, "from handball.record").equals(before)
    assert query(home, "from handball.edition")["revision"].item() == 1
    assert (home / "site" / "handball" / "editions" / "2025-01-13.html").exists()


def test_an_analysts_open_connection_is_in_nobodys_way(home):
    with duckdb.connect(home / "warehouse.duckdb") as analyst:
        analyst.execute("delete from handball.rankings")
        pressbox("run", "handball", "--as-of", "2024-12-02", "--home", home)
    assert query(home, "from handball.rankings").height == len(TEAMS)


def test_editions_are_published_where_the_warehouse_cannot_be_replaced(home, monkeypatch, capsys):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(warehouse, "shutil", SimpleNamespace(copyfile=refuse))
    assert materialize(home).success
    assert "was not replaced" in capsys.readouterr().err
    assert (home / "editions" / "handball" / "rankings_2025-01-22.csv").exists()


def test_too_little_data_gets_a_result_or_an_explanation(home, tmp_path):
    first_day = write_league(tmp_path, results().head(4))
    assert "as of 2022-09-04" in pressbox("run", "handball", "--data", first_day, "--home", home)
    assert "at least two seasons" in pressbox("backtest", "handball", "--home", home, exit_code=1)
    assert "no results before" in pressbox("run", "handball", "--as-of", "2001-01-01", "--home", home, exit_code=1)


def test_the_schedule_makes_up_missed_weeks_as_replays(published):
    defs = definitions(published)
    schedule = defs.resolve_schedule_def("handball_weekly")
    tick = datetime(2025, 2, 17, 6, tzinfo=EASTERN)
    context = dg.build_schedule_context(scheduled_execution_time=tick, repository_def=defs.get_repository_def())
    asked = [request.run_config["ops"] for request in schedule.evaluate_tick(context).run_requests]
    assert [
        (ops["handball_edition_dates"]["config"]["as_of"], ops["handball_edition"]["config"]["replay"]) for ops in asked
    ] == [
        ("2025-02-03", True),
        ("2025-02-10", True),
        ("2025-02-17", False),
    ]
    assert schedule.default_status == dg.DefaultScheduleStatus.RUNNING


def test_a_backfill_partition_publishes_its_monday(home):
    assert definitions(home).resolve_job_def("handball_replay").execute_in_process(partition_key="2024-10-07").success
    assert json.loads((home / "editions" / "handball" / "manifest_2024-10-07.json").read_text())["replay"]


def test_commands_run_in_the_instance_that_the_ui_shows(published):
    with open_instance(Home(published)) as instance:
        assert [run.job_name for run in instance.get_runs()] == ["handball_backtests", *["handball_publish"] * 3]
        shown = instance.get_latest_materialization_event(dg.AssetKey(["handball", "champion"]))
    wanted = {
        "dagster/row_count",
        "preview",
        *(f"handball champion {what}" for what in ("log_loss", "plot", "in MLflow")),
    }
    assert wanted <= shown.asset_materialization.metadata.keys()


@pytest.mark.parametrize("table", ["games", "champion"])
def test_one_asset_can_be_materialized_alone(home, table):
    result = materialize(home, table)
    assert result.success
    assert [event.asset_key.path[-1] for event in result.get_asset_materialization_events()] == [table]
