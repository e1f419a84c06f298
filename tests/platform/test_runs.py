import json
import os
import shutil
from datetime import date
from pathlib import Path
from types import SimpleNamespace

import dagster as dg
import duckdb
import mlflow
import polars as pl
import pytest

from shared.data import warehouse
from shared.data.tables import Rankings
from shared.fingerprints import code_version, file_hash
from shared.home import Home, Source
from shared.orchestration.assets import as_asset
from shared.orchestration.graph import Graph
from shared.orchestration.instance import open_instance
from shared.orchestration.requests import Request
from shared.orchestration.workspace import open_workspace
from shared.sport import find_sport
from tests.platform.dagster_runs import QUIET, champion, definitions, materialize, recomputed, registry, the_present
from tests.platform.handball import LAST_MONDAY, TEAMS, results, write_league
from tests.support.commands import pressbox, query
from tests.support.leakage import assert_future_cannot_leak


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
    assert manifest["movement_against"] == {"as_of": "2025-01-20", "revision": 1}
    version = champion(published)
    assert version.run_id == manifest["mlflow_runs"]["champion"]
    assert registry(published).get_run(version.run_id).info.run_name == f"handball champion {version.tags['edition']}"
    level = pl.DataFrame({"expected": [0.0], "deviation": [5.0]}).to_pandas()
    assert mlflow.pyfunc.load_model(version.source).predict(level).tolist() == [0.5]


def test_the_future_cannot_change_an_edition(data, tmp_path):
    def scramble(folder, as_of):
        thrashed = pl.when(pl.col("date") >= as_of).then(7).otherwise("home_score")
        write_league(folder.parent, results().with_columns(home_score=thrashed, away_score=40))

    assert_future_cannot_leak("handball", data, date(2024, 11, 4), scramble, tmp_path)


def test_a_past_date_never_rewinds_the_present(home):
    materialize(home)
    before = the_present(home)
    rankings = query(home, "from handball.rankings")
    pressbox("run", "handball", "--as-of", "2023-11-06", "--home", home)
    pressbox("replay", "handball", "--from", "2023-11-13", "--to", "2023-11-13", "--home", home)
    after = the_present(home)
    changed = {
        getattr(path, "name", path) for path in before if before[path] != after[path] and "site" not in str(path)
    }
    assert changed <= {"warehouse.duckdb", "record.parquet", "record.csv", "days_ahead.parquet"}
    assert query(home, "from handball.rankings").equals(rankings)
    assert query(home, "from handball.edition")["as_of"].item() == LAST_MONDAY
    assert query(home, "from handball.record")["edition"].min() == date(2023, 11, 6)


def test_only_a_change_of_data_or_logic_recomputes(home):
    more = Path(find_sport("handball").module("assets").__file__).with_name("more.py")

    def remade(source=None, **request):
        if source:
            more.write_text(source)
        code_version.cache_clear()
        with open_workspace(Home(home), find_sport("handball"), request=Request(**request)) as workspace:
            workspace.table("champion")
            return {name for name in ("games", "champion") if workspace.tables[name].recomputed}

    try:
        assert remade("LIMIT = 1") == {"games", "champion"}
        assert not remade('"""Why."""\n\n# A comment\nLIMIT = (1)')
        assert remade(rebuild=True) == {"games", "champion"}
        assert remade("LIMIT = 2") == {"games", "champion"}
    finally:
        more.unlink()
        code_version.cache_clear()


def test_dagster_is_shown_every_table_once_and_a_run_with_nothing_new_leaves_it_alone(home):
    def runs():
        assert f"as of {LAST_MONDAY}" in pressbox("run", "handball", "--as-of", LAST_MONDAY, "--home", home)
        with open_instance(Home(home)) as instance:
            assert instance.get_latest_materialization_event(dg.AssetKey(["handball", "games"]))
            return len(instance.get_runs())

    (home / "dagster").mkdir()
    assert runs() == 1
    shutil.rmtree(home / "site")
    (home / "warehouse.duckdb").unlink()
    assert runs() == 1
    assert (home / "site" / "index.html").exists()
    assert query(home, "from handball.backtest").height


def test_a_check_only_reads(home):
    job = definitions(home).resolve_job_def("handball_publish")
    (home / "model-settings.toml").write_text("[handball.rated]\nsurprise_cap = 3")  # it would change the edition
    before = the_present(home)
    checks = {dg.AssetCheckKey(dg.AssetKey(["handball", name]), "schema") for name in ("edition", "features")}
    result = job.get_subset(asset_selection=set(), asset_check_selection=checks).execute_in_process(QUIET)
    assert [check.passed for check in result.get_asset_check_evaluations()] == [True, True]
    assert the_present(home) == before


def test_a_plain_dagster_asset_takes_a_table_as_its_input(home):
    @dg.asset(ins={"rankings": dg.AssetIn(["handball", "rankings"])})
    def leader(rankings):
        return rankings["name"][0]

    merged = dg.Definitions.merge(definitions(home), dg.Definitions(assets=[leader]))
    result = merged.resolve_implicit_global_asset_job_def().execute_in_process(QUIET, asset_selection=[leader.key])
    assert result.asset_value(leader.key) == TEAMS[0]


def test_dagsters_own_arguments_pass_through(home):
    graph, retry = Graph(find_sport("handball"), []), dg.RetryPolicy(2)

    @graph.table(Rankings, "edition", owners=["team:desk"], code_version="7", retry_policy=retry)
    def rankings():
        """Nothing."""

    asset = as_asset(Home(home), graph.sport, graph.steps[0], graph.steps)
    (spec,) = asset.specs
    assert (spec.owners, spec.code_version, asset.op.retry_policy) == (["team:desk"], "7", retry)


def test_a_sport_without_files_is_skipped_and_the_run_succeeds(tmp_path):
    Home(tmp_path, Source("folder", str(tmp_path / "empty"))).remember_source()
    result = materialize(tmp_path)
    assert result.success
    assert not result.get_asset_materialization_events()


def test_an_edition_refuses_tables_that_were_cut_at_another_date(home):
    result = materialize(home, "edition_dates", "health", "edition", as_of="2024-10-07")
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
    (home / "dagster").mkdir()
    rankings, record = query(home, "from handball.rankings"), query(home, "from handball.record")
    swapped = results().rename({"home": "away", "away": "home", "home_score": "away_score", "away_score": "home_score"})
    lost = swapped.with_columns(home_score=pl.when(pl.col("home_score").is_not_null()).then(pl.col("away_score") - 1))
    output = pressbox("run", "handball", "--data", write_league(tmp_path, lost), "--home", home, exit_code=1)
    for words in ("Home sides won only 0", "home and away", f"Its edition of {LAST_MONDAY} stays current"):
        assert words in output.partition("Error in")[2]
    with open_instance(Home(home)) as instance:
        assert instance.get_runs(limit=1)[0].is_failure
    assert len(list((home / "editions" / "handball").glob("rankings_*"))) == 3
    assert query(home, "from handball.rankings").equals(rankings)
    assert query(home, "from handball.record").equals(record)
    assert query(home, "from handball.health")["blocks"].any()
    assert Home(home).source.folder == str(data)  # a folder that failed is not remembered
    pressbox("replay", "handball", "--from", "2024-10-07", "--to", "2024-10-07", "--home", home)
    assert "home and away swapped (blocks)" in pressbox("status", "--home", home)  # a replay does not clear it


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

    os.utime(home / "warehouse.duckdb")
    monkeypatch.setattr(warehouse, "shutil", SimpleNamespace(copy=refuse))
    assert materialize(home).success
    assert "was not replaced" in capsys.readouterr().err
    assert query(home, "from handball.rankings").height == len(TEAMS)


@pytest.mark.parametrize("damaged", ["warehouse.duckdb", "build/handball/games.json", "build/handball/parts/*"])
def test_a_damaged_file_is_rebuilt(home, damaged):
    before = query(home, "from handball.backtest")
    for path in sorted(home.glob(damaged))[::2]:
        path.write_bytes(b"not what it was")
    with open_workspace(Home(home), find_sport("handball")) as workspace:
        for name in ("edition", "warehouse"):
            workspace.table(name)
    assert query(home, "from handball.backtest").equals(before)
    assert query(home, "from handball.games").height == results().height


def test_too_little_data_gets_a_result_or_an_explanation(tmp_path):
    home, first_day = tmp_path / "home", write_league(tmp_path, results().head(4))
    assert "as of 2022-09-04" in pressbox("run", "handball", "--data", first_day, "--home", home)
    assert "at least two seasons" in pressbox("backtest", "handball", "--home", home, exit_code=1)
    assert "no results before" in pressbox("run", "handball", "--as-of", "2001-01-01", "--home", home, exit_code=1)


def test_a_backfill_partition_publishes_its_monday(home):
    job = definitions(home).resolve_job_def("handball_replay")
    assert job.execute_in_process(partition_key="2024-10-07").success
    assert json.loads((home / "editions" / "handball" / "manifest_2024-10-07.json").read_text())["replay"]


def test_commands_run_in_the_instance_that_the_ui_shows(published):
    with open_instance(Home(published)) as instance:
        assert [run.job_name for run in instance.get_runs()] == [
            "handball_backtests",
            "handball_publish",
            "handball_replay",
        ]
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
