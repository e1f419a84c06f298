import json
import shutil
from datetime import date
from itertools import product

import numpy as np
import polars as pl
import pytest

from cfb_assets.lookups import play_models
from shared.home import Home
from shared.publishing.editions import find_edition
from tests.cfb.made_up import read_folder, states
from tests.cfb.scrambling import scramble
from tests.support.commands import pressbox, query
from tests.support.leakage import assert_future_cannot_leak

pytestmark = pytest.mark.real_data
AS_OF = date(2016, 11, 14)


@pytest.fixture(scope="module")
def home(reference, tmp_path_factory):
    return assert_future_cannot_leak("cfb", reference / "data", AS_OF, scramble, tmp_path_factory.mktemp("homes"))


def test_november_2016_is_believable(home):
    rankings = pl.read_csv(home / f"editions/cfb/rankings_{AS_OF}.csv")
    assert rankings.height == 128
    for order in ("rank", "epa_rank"):
        assert set(rankings.sort(order)["name"][:4]) == {"Alabama", "Ohio State", "Michigan", "Louisville"}


def test_ordinary_plays_have_ordinary_epa(home):
    def mean(condition):
        return query(
            home, f"select avg(epa) from cfb.plays join cfb.epa using (game_id, game_row_number) where {condition}"
        ).item()

    assert abs(mean("kind in ('rush', 'pass')")) < 0.02
    assert abs(mean("kind = 'punt' and score = 0 and not kept_ball")) < 0.15
    assert mean("kind = 'rush' and down = 1 and distance = 10 and yards_gained = 6") > 0.1


@pytest.mark.parametrize(("half", "seconds", "lead"), [(1, 1500, 0), (1, 300, 7), (2, 900, -7), (2, 1700, 21)])
def test_expected_points_are_monotone_yard_by_yard(home, half, seconds, lead):
    down, distance, spot = np.array(list(product(range(1, 5), range(1, 21), range(1, 100)))).T
    grid = {"down": down.tolist(), "distance": np.minimum(distance, spot).tolist(), "yards_to_goal": spot.tolist()}
    models = play_models(find_edition(Home(home), "cfb"))
    points = models.expected_points(states(half=half, seconds=seconds, lead=lead, **grid)).reshape(4, 20, 99)
    assert all(np.diff(points, axis=axis).max() < 0.005 for axis in range(3))


@pytest.mark.parametrize(
    "sample", ["cfbfastr/pbp_players_pos_2022.parquet", "cfbd/plays_2020_v1.csv.gz", "cfbd/plays_2024_sample.csv.gz"]
)
def test_our_epa_tracks_the_publishers(home, reference, sample):
    found = pressbox("cfb", "epa", reference / "samples/cfb" / sample, "--home", home, "--format", "json")
    assert json.loads(found)[0]["correlation"] > 0.85


def test_the_samples_link_to_their_schedules(reference, tmp_path):
    shutil.copytree(reference / "samples/cfb", tmp_path / "samples", copy_function=shutil.copyfile)
    shutil.copy(reference / "data/cfb/sportsdataverse/cfb_schedules_2020.parquet", tmp_path)
    games = dict(read_folder(tmp_path).plays.group_by("season").agg(pl.col("game_id").n_unique()).rows())
    assert games[2020] >= 40
    assert games[2022] >= 20
    assert games[2024] >= 160


def test_2024_is_ranked_from_scores(home, reference):
    pressbox("run", "cfb", "--data", reference / "data", "--as-of", "2024-12-09", "--home", home)
    rankings = pl.read_csv(home / "editions/cfb/rankings_2024-12-09.csv")
    assert rankings.height == 134
    assert rankings["net_epa"].is_null().all()
    assert {"Ohio State", "Notre Dame", "Texas"} <= set(rankings["name"][:6])
