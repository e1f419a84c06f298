"""What holds for the four sports together."""

import runpy
from pathlib import Path

import pytest
import yaml

from shared.definitions import defs
from shared.orchestration.graph import GROUPS, INGEST, upstream
from shared.orchestration.services import WORKSPACE
from shared.orchestration.standard_steps import all_steps
from shared.settings import changed, listed, values
from shared.sport import find_sport

ROOT = Path(__file__).parents[1]
SPORTS = ["nba", "tennis", "ncaa", "cfb"]
CHECKS = ("edition_dates", "findings", "health")


@pytest.fixture(scope="module")
def graph():
    return defs().get_repository_def().asset_graph


def ancestors(graph, *path):
    (node,) = (node for node in graph.asset_nodes if node.key.path == list(path))
    return {key.path[-1] for key in graph.get_ancestor_asset_keys(node.key)}


def test_the_checkouts_workspace_is_the_one_that_up_loads():
    assert yaml.safe_load((ROOT / "workspace.yaml").read_text()) == yaml.safe_load(WORKSPACE)


def test_every_asset_and_column_is_described(graph):
    for node in graph.asset_nodes:
        assert node.description, node.key
        assert node.group_name.startswith(node.key.path[0])
        assert not [column.name for column in node.metadata["dagster/column_schema"].columns if not column.description]


@pytest.mark.parametrize("sport", SPORTS)
def test_data_flows_through_the_cut_and_no_odds_reach_a_champion(graph, sport):
    assert {"source_files", "raw_games", "edition_dates"} <= ancestors(graph, sport, "champion")
    assert {"champion", "rankings", "health"} <= ancestors(graph, sport, "edition")
    assert not {"market", "backtest"} & ancestors(graph, sport, "edition")
    steps = all_steps(find_sport(sport).module("assets").graph)
    assert {"elo", "features", "backtest"} <= {name for step in steps for name in step.tables}
    behind = ancestors(graph, sport, "warehouse")
    assert [step.name for step in steps if not behind & step.tables.keys()] == ["warehouse", "site"]


@pytest.mark.parametrize("sport", [*SPORTS, "leagues"])
def test_nothing_behind_an_edition_reads_an_uncut_table(sport):
    steps = all_steps(find_sport(sport).module("assets").graph)
    groups = {name: step.group for step in steps for name in step.tables}
    behind = set(upstream(steps, "edition", "daily_forecasts"))
    for step in (step for step in steps if behind & step.tables.keys()):
        read = {name: groups[name] for name in step.inputs}
        if step.group in INGEST:
            assert set(read.values()) <= set(INGEST), f"{step.name} sees the date"
        elif step.group == "known":
            assert all(name.startswith("known_") or name in CHECKS for name in step.tables), step.name
        else:
            assert not set(read.values()) & set(INGEST), f"{step.name} reads {read}"
            assert step.name in ("edition", "daily_forecasts") or not {"health", "findings"} & read.keys()


@pytest.mark.parametrize("sport", [*SPORTS, "leagues"])
def test_every_sport_has_the_same_rooms_and_describes_its_settings(sport):
    found = find_sport(sport)
    rooms = ["assets.ingest", "assets.known", "assets.edition", "assets.backtest", "settings", "pricing", "tables"]
    assert not [room for room in rooms if not found.has(room)]
    settings = found.module("assets").graph.default_settings
    assert not [one.name for one in listed(settings) if not one.meaning]
    assert changed(settings, values(settings)) == settings  # each default is within its own limits


@pytest.mark.parametrize("sport", SPORTS)
def test_the_lineage_reads_forward_group_by_group(sport):
    steps = all_steps(find_sport(sport).module("assets").graph)
    stage = {name: GROUPS.index(step.group) for step in steps for name in step.tables}
    assert not [(step.name, name) for step in steps for name in step.inputs if stage[name] > GROUPS.index(step.group)]


@pytest.mark.parametrize("sport", SPORTS)
def test_the_lineage_has_few_edges_and_loses_no_ancestor(graph, sport):
    steps = all_steps(find_sport(sport).module("assets").graph)
    for step in (step for step in steps if not step.after):
        assert set(step.inputs) <= ancestors(graph, sport, next(iter(step.tables))), step.name
    nodes = [node for node in graph.asset_nodes if node.key.path[0] == sport]
    assert sum(len(node.parent_keys) for node in nodes) < 2.5 * len(nodes)


def test_the_data_dictionary_is_current():
    script = runpy.run_path(str(ROOT / "docs" / "data_dictionary.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["dictionary"](), "run python docs/data_dictionary.py"


def test_the_guide_quotes_the_example_as_it_is():
    guide = (ROOT / "docs" / "extending.md").read_text(encoding="utf-8")
    for path in (ROOT / "docs" / "examples" / "handball" / "handball_assets").glob("*.py"):
        assert path.read_text() in guide
