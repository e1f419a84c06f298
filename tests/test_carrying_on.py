"""A home that carries its state forward publishes what a new one would."""

from datetime import timedelta

import numpy as np
import polars as pl
import pytest

from shared.orchestration import execution
from shared.publishing.tables import rounded
from shared.sport import find_sport
from tests.support.commands import pressbox, query
from tests.support.leakage import stored_editions

SWAPS = {
    "nba": {
        "*schedule*.parquet": {"home_score": "away_score"},
        "*player_box*.parquet": {"points": "minutes"},
    },
    "ncaa": {"*_schedule.parquet": {"home_score": "away_score"}},
    "cfb": {
        "*schedule*.parquet": {"home_points": "away_points"},
        "*play*.parquet": {"yards_gained": "distance"},
    },
    "tennis": {"*_matches.csv": {"winner_id": "loser_id", "winner_name": "loser_name"}},
}
OF_THE_RUN = {"source_files", "play_files", "edition", "record"}


def correct_old_rows(folder, swaps, rng):
    """Swaps columns in a few rows of one of the older files of each kind."""
    for pattern, pairs in swaps.items():
        paths = sorted(folder.rglob(pattern))
        path = paths[rng.integers(max(len(paths) // 2, 1))]
        table = pl.read_csv(path, infer_schema=False) if path.suffix == ".csv" else pl.read_parquet(path)
        chosen = pl.int_range(pl.len()).is_in(rng.integers(table.height // 2, size=3).tolist())
        pairs = pairs | {other: one for one, other in pairs.items()}
        table = table.with_columns(
            pl.when(chosen).then(pl.col(other).cast(table[one].dtype)).otherwise(one).alias(one)
            for one, other in pairs.items()
        )
        table.write_csv(path) if path.suffix == ".csv" else table.write_parquet(path)


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "sport"), list(enumerate(SWAPS)))
def test_an_updated_home_and_a_fresh_one_publish_the_same_bytes(seed, sport, tmp_path, monkeypatch):
    rng, demo, folder = np.random.default_rng(seed), find_sport(sport).module("demo"), tmp_path / "data" / sport
    folder.mkdir(parents=True)
    demo.write(folder)

    def publish(home, days_ago):
        as_of = demo.TODAY - timedelta(days=days_ago)
        pressbox("run", sport, "--as-of", as_of, "--data", folder.parent, "--home", tmp_path / home)
        return stored_editions(tmp_path / home, f"**/{as_of}/")

    def warehouse(home):
        names = query(tmp_path / home, f"select table_name from duckdb_tables() where schema_name = '{sport}'")
        tables = {name: query(tmp_path / home, f"from {sport}.{name}") for name in {*names["table_name"]} - OF_THE_RUN}
        tables = {name: rounded(table.drop("mlflow_run", strict=False), 8) for name, table in tables.items()}
        return {name: table.hash_rows().sort().to_list() for name, table in tables.items()}

    publish("updated", int(rng.integers(9, 14)))  # never a week before, as movement is against what was published
    before = publish("updated", 1)
    with monkeypatch.context() as patch:
        patch.delattr(execution, "execute")  # with nothing new, Dagster is not needed
        assert publish("updated", 1) == before
    correct_old_rows(folder, SWAPS[sport], rng)
    after = publish("updated", 1)
    assert {name: content for name, content in after.items() if "/2/" in name}, "the correction changed nothing"
    assert publish("updated", 0) == publish("fresh after the correction", 0)
    assert warehouse("updated") == warehouse("fresh after the correction")
