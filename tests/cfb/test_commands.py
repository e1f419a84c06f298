import json
from datetime import date

import polars as pl
import pytest

from cfb_assets import demo
from shared.errors import PressboxError
from tests.cfb.scrambling import scramble
from tests.support.commands import pressbox, query
from tests.support.leakage import assert_future_cannot_leak

AS_OF = date(2024, 9, 28)  # a day with games
STATE = ("--down", 4, "--distance", 2, "--yards-to-goal", 33)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    demo.write(folder / "cfb", weeks=6)
    return folder


@pytest.fixture(scope="module")
def home(data, tmp_path_factory):
    return assert_future_cannot_leak("cfb", data, AS_OF, scramble, tmp_path_factory.mktemp("homes"))


def ask(home, *arguments):
    return json.loads(pressbox("cfb", *arguments, "--home", home, "--format", "json"))


def test_an_edition_that_the_future_cannot_change(home):
    rankings = pl.read_csv(home / f"editions/cfb/rankings_{AS_OF}.csv")
    assert rankings["rank"].to_list() == list(range(1, 17))
    assert (rankings["wins"] + rankings["losses"] == 4).all()
    assert rankings.select(pl.corr("rating", "net_epa")).item() > 0.5
    assert query(home, "from cfb.next_score_model").height == 96
    assert query(home, "select max(date) from cfb.plays join cfb.epa using (game_id)").item() < AS_OF


def test_predict_agrees_with_the_published_forecast(home):
    game = pl.read_csv(home / f"editions/cfb/game_level_predictions_{AS_OF}.csv").row(0, named=True)
    teams = game["home_team"].upper(), game["away_team"]
    (found,) = ask(home, "predict", *teams)
    assert found["home_team_prob_win"] == pytest.approx(game["home_team_prob_win"], abs=1e-4)
    (there,), (back,) = (ask(home, "predict", *pair, "--neutral") for pair in (teams, teams[::-1]))
    assert there["home_team_prob_win"] + back["home_team_prob_win"] == pytest.approx(1)


def test_situation_lists_the_fourth_down_choices_best_first(home):
    now, *choices = ask(home, "situation", *STATE)
    assert 0.5 < now["expected_points"] < 4
    assert {choice["choice"] for choice in choices} == {"go", "kick", "punt"}
    assert choices == sorted(choices, key=lambda choice: -choice["win_probability"])
    assert ask(home, "situation", *STATE, "--spread", -14)[0]["win_probability"] > now["win_probability"]


def test_game_draws_a_chart_and_lists_the_biggest_plays(home):
    swings = [abs(play["wpa"]) for play in ask(home, "game", 2023000)]
    assert swings[0] == pytest.approx(query(home, "select max(abs(wpa)) from cfb.epa where game_id = '2023000'").item())
    assert (home / "charts/cfb_game_2023000.png").read_bytes().startswith(b"\x89PNG")


def test_epa_values_a_file_without_its_schedule(home, data, tmp_path):
    scrimmage = ask(home, "epa", data / "cfb/play_by_play.parquet", "--out", tmp_path / "valued.csv")[0]
    assert abs(scrimmage["mean_epa"]) < 0.1
    assert pl.read_csv(tmp_path / "valued.csv")["game_id"].n_unique() == 144


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("situation", *STATE, "--clock", "16:00"), "up to 15:00"),
        (("situation", *STATE, "--clock", "0:00", "--quarter", 4), "the half is over"),
        (("situation", *STATE, "--distance", 40), "more than --yards-to-goal"),
        (("predict", "Ironbey", "Dunmarsh"), "Nearest: Ironbay"),
        (("predict", "Ironbay", "ironbay"), "cannot play itself"),
        (("game", "1' or '1'='1"), "No game has the id"),
        (("game", 2025096), "valued no plays"),
    ],
)
def test_bad_questions_get_plain_answers(home, arguments, message):
    with pytest.raises(PressboxError, match=message):
        ask(home, *arguments)


def test_scores_alone_rank_and_leave_epa_empty(tmp_path):
    (tmp_path / "cfb").mkdir()
    (tmp_path / "cfb/r.csv").write_text("date,home,away,home_score,away_score\n2024-09-07,Ants,Bees,3,30\n")
    pressbox("run", "cfb", "--data", tmp_path, "--home", tmp_path / "home")
    assert query(tmp_path / "home", "select name, net_epa from cfb.rankings").rows() == [("Bees", None), ("Ants", None)]
    with pytest.raises(PressboxError, match="no play-level models"):
        ask(tmp_path / "home", "situation", *STATE)


@pytest.mark.slow
def test_the_backtest_covers_every_model(data, tmp_path):
    pressbox("backtest", "cfb", "--data", data, "--home", tmp_path)
    assert set(query(tmp_path, "from cfb.backtest")["model"]) == {"champion", "scores_only", "elo"}
    board = query(tmp_path, "from cfb.play_scoreboard")
    assert board.height == 5
    assert board.filter(target="next score")["log_loss"].max() < 1.5
    assert board.filter(target="win probability")["log_loss"].max() < 0.65
