import shutil

import polars as pl
import pytest

from cfb_assets.plays import api
from shared.errors import PressboxError
from tests.cfb.made_up import AS_OF, ask
from tests.support.commands import pressbox, query

STATE = ("--down", 4, "--distance", 2, "--yards-to-goal", 33)
LAST_PLAY = ("--quarter", 4, "--clock", "0:03")


def test_situation_lists_the_fourth_down_choices_best_first(home):
    now, *choices = ask(home, "situation", *STATE)
    assert 0.5 < now["expected_points"] < 4
    go = next(choice for choice in choices if choice["choice"] == "go")
    mixed = go["success"] * go["if_success"] + (1 - go["success"]) * go["if_failure"]
    assert go["win_probability"] == pytest.approx(mixed)
    assert {choice["choice"] for choice in choices} == {"go", "kick", "punt"}
    assert choices == sorted(choices, key=lambda choice: -choice["win_probability"])
    assert ask(home, "situation", *STATE, "--spread", -14)[0]["win_probability"] > now["win_probability"]


def test_game_draws_a_chart_and_lists_the_biggest_plays(home):
    swings = [abs(play["wpa"]) for play in ask(home, "game", 2023000)]
    assert swings[0] == pytest.approx(query(home, "select max(abs(wpa)) from cfb.epa where game_id = '2023000'").item())
    assert (home / "charts/cfb_game_2023000.png").read_bytes().startswith(b"\x89PNG")


def test_the_last_play_lists_its_choices_on_any_down(home):
    now, kick, go = ask(home, "situation", *STATE, "--down", 1, "--yards-to-goal", 9, *LAST_PLAY, "--lead", -1)
    assert (kick["choice"], kick["if_success"], go["if_failure"]) == ("kick", 1, 0)
    assert now["win_probability"] == pytest.approx(kick["success"], abs=0.01)


def test_overtime_and_tries(home):
    now, kick, _ = ask(home, "situation", *STATE, "--yards-to-goal", 8, "--quarter", 5, "--second-possession")
    assert (now["expected_points"], kick["choice"], kick["if_success"], kick["if_failure"]) == (None, "kick", 1, 0.5)
    assert ask(home, "two-point", "--lead", -2, *LAST_PLAY)[0]["choice"] == "two_point"
    assert [row["choice"] for row in ask(home, "two-point", "--lead", 6, "--quarter", 6)] == ["two_point"]


def test_an_edition_with_the_earlier_models_asks_to_be_published_again(home, tmp_path):
    folder = shutil.copytree(home / "editions", tmp_path / "editions")
    for path in folder.rglob("play_parameters.parquet"):
        pl.read_parquet(path).filter(pl.col("parameter") != "game_spread").write_parquet(path)
    with pytest.raises(PressboxError, match=f"pressbox run cfb --as-of {AS_OF}"):
        ask(tmp_path, "situation", *STATE)


def test_game_is_found_by_its_teams_and_gives_a_box_score_and_fourth_downs(home, tmp_path):
    game = query(home, "from cfb.games where game_id = '2023000'").row(0, named=True)
    plays = query(home, "from cfb.plays join cfb.epa using (game_id, game_row_number) where game_id = '2023000'")
    visitors, hosts = ask(
        home, "game", game["home_team"], game["away_team"].lower(), game["date"], "--table", "box-score"
    )
    runs = plays.filter(kind="rush", offense_is_home=True)
    assert (hosts["team"], hosts["rush_epa"]) == (game["home_team"], pytest.approx(runs["epa"].mean(), abs=1e-5))
    assert visitors["kicks_epa"] == pytest.approx(-hosts["kicks_epa"], abs=1e-5)
    calls = ask(home, "game", game["away_team"], "--date", game["date"], "--table", "fourth-downs")
    assert len(calls) == plays.filter(pl.col("kind") != "penalty", down=4).height
    assert all((call["cost"] == 0) == (call["call"] == call["best"]) for call in calls)


def test_python_gives_the_commands_tables(home):
    assert api.situation(4, 2, 33, home=home).to_dicts() == ask(home, "situation", *STATE)
    assert api.game(2023000, table="box-score", home=home).height == 2


def test_leaders_add_up_to_their_teams_plays(home):
    passer, *others = ask(home, "leaders", "--season", 2023, "--team", "Ironbay")
    team = "offense_id = (select id from cfb.rankings where name = 'Ironbay')"
    passes = f"from cfb.plays join cfb.epa using (game_id, game_row_number) where {team} and kind = 'pass'"
    assert not others
    assert passer["epa"] == pytest.approx(query(home, f"select sum(epa) {passes} and season = 2023").item(), abs=1e-3)
    rates = [row["success"] for row in ask(home, "leaders", "receivers", "--by", "success", "--top", 9)]
    assert len(rates) == 9
    assert rates == sorted(rates, reverse=True)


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
        (("game", "1' or '1'='1"), "No game has the id"),
        (("situation", *STATE, "--quarter", 5, "--lead", -3), "can only be 0"),
        (("situation", *STATE, "--quarter", 7), "two-point plays"),
        (("game", "Ironbay", "Dunmarsh", "2020-01-01"), "Nearest: 202"),
        (("game", "Ironbey"), "Nearest: Ironbay"),
        (("situation", *STATE, "--down", 5), "from 1 to 4"),
        (("situation", *STATE, "--spread", "nan"), "must be a number"),
        (("leaders", "kickers"), "one of passers"),
        (("leaders", "--season", 1999), "It has: 2023, 2024"),
        (("game", 2025096), "valued no plays"),
    ],
)
def test_bad_questions_get_plain_answers(home, arguments, message):
    with pytest.raises(PressboxError, match=message):
        ask(home, *arguments)


@pytest.mark.slow
def test_the_backtest_covers_every_model(data, tmp_path):
    pressbox("backtest", "cfb", "--data", data, "--home", tmp_path)
    assert set(query(tmp_path, "from cfb.backtest")["model"]) == {"champion", "scores_only", "elo"}
    board = query(tmp_path, "from cfb.play_scoreboard")
    assert set(board["stretch"]) == {"whole game", "last two minutes", "last ten seconds"}
    board = board.filter(stretch="whole game")
    assert board.height == 6
    assert board.filter(target="next score")["log_loss"].max() < 1.5
    assert board.filter(target="win probability")["log_loss"].max() < 0.65
