import duckdb
import numpy as np
import polars as pl
import pytest

from shared.data import build
from shared.data.build import Stamp, Table, in_parts, stored_table, unused_parts
from shared.data.warehouse import update_warehouse
from shared.home import Home


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(build, "ROWS_A_PART", 10)


def store(home, name, frame):
    Table(home / "build" / "x" / f"{name}.json", Stamp(in_parts(frame), "", {}), frame).write()
    return stored_table(home / "build" / "x", name)


def league(name, values):
    return pl.DataFrame({"league": name, "value": pl.Series(values, dtype=pl.Int64)}).head(len(values))


def test_a_new_row_is_one_new_part_and_the_cut_shares_the_rest(tmp_path):
    before = store(tmp_path, "games", pl.concat([league("a", range(35)), league("b", range(35))]))
    rows = pl.concat([league("a", range(36)), league("b", range(35))])
    after = store(tmp_path, "games", rows)
    assert after.read().equals(rows)
    assert list(unused_parts(tmp_path / "build" / "x")) == [before.file(before.stamp.parts[3])]
    assert store(tmp_path, "known_games", league("a", range(25))).stamp.parts[:2] == after.stamp.parts[:2]


@pytest.mark.parametrize("seed", range(3))
def test_the_warehouse_has_each_leagues_rows_in_order_after_any_change(tmp_path, seed):
    rng, home = np.random.default_rng(seed), Home(tmp_path)
    values = {"a": list(range(60)), "b": list(range(60))}
    shown = dict(values)
    for turn in range(8):
        name = rng.choice(["a", "b"])
        kept = values[name][: rng.integers(len(values[name]) * 2 // 3, len(values[name]) + 1)]
        values[name] = [*kept, *rng.integers(100, size=rng.integers(25)).tolist()]
        staying = {"b"} if turn == 4 else set()
        shown |= {name: rows for name, rows in values.items() if name not in staying}
        table = store(home, "games", pl.concat(league(*one) for one in values.items()))
        sizes = update_warehouse(home, "x", {"games": (table, staying)}, ["games"])
        with duckdb.connect(home.warehouse, read_only=True) as db:
            rows = db.sql("from x.games").pl()
        assert {name: rows.filter(league=name)["value"].to_list() for name in values} == shown
        assert sizes == {"games": rows.height}


def test_a_warehouse_damaged_within_gets_back_all_that_is_kept_elsewhere_or_can_be_read(tmp_path, monkeypatch):
    monkeypatch.setattr(build, "ROWS_A_PART", 100_000)
    home = Home(tmp_path / "Zoë's [1]")
    large = league("a", np.random.default_rng(0).integers(2**60, size=300_000))
    tables = {name: (store(home, name, rows), ()) for name, rows in (("large", large), ("small", league("a", [7])))}
    update_warehouse(home, "x", tables, tables)
    tables["small"][0].path.unlink()
    with home.warehouse.open("rb+") as file:
        file.seek(home.warehouse.stat().st_size // 2)
        file.write(b"not what it was")
    update_warehouse(home, "another sport", {}, [])
    with duckdb.connect(home.warehouse, read_only=True) as db:
        assert db.sql("from x.large").pl().equals(large)
        assert db.sql("from x.small").fetchall() == [("a", 7)]
