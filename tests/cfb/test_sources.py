import json
from datetime import date

import pytest

from cfb_assets import demo
from cfb_assets.sources.lines import lines_of, read_quotes
from shared.errors import PressboxError
from tests.cfb.made_up import listing, read_folder, schedule

GAME = listing(7, "2016-09-03", "Ants", "Bees State")


def test_schedules_are_dated_in_the_east_and_keep_only_final_scores_of_fbs_games(tmp_path):
    games = schedule(
        tmp_path,
        listing(1, "", "Ants", "Bees", (7, 3), start_date="2016-09-04T02:30:00.000Z", completed=True),
        listing(2, "2016-09-10", "Ants", "Cats", (7, 3), completed=False),
        listing(3, "2016-09-17", "Ants", "Dogs", (0, 0), away_division="fcs", neutral_site=True),
        listing(4, "2016-09-17", "Eels", "Foxes", (9, 3), home_division="ii", away_division="fcs"),
    ).games
    assert games.select("date", "home_score", "neutral").rows() == [
        (date(2016, 9, 3), 7, False),
        (date(2016, 9, 10), None, False),
        (date(2016, 9, 17), None, False),
    ]


def test_repeats_are_set_aside_and_a_faulty_score_leaves_the_fixture(tmp_path):
    found = schedule(
        tmp_path,
        listing(1, "2016-09-03", "Ants", "Bees", (7, 3)),
        listing(2, "2016-09-03", "Bees", "Ants"),
        listing(3, "2016-09-10", "Ants", "Cats", (700, 3)),
    )
    assert found.games.select("game_id", "home_score").rows() == [("1", 7), ("3", None)]
    assert found.bad_games.select("reason", "loses_result").rows() == [
        ("the game is listed again", False),
        ("a score is impossible", True),
    ]


def test_plain_results_alone_are_a_league_whose_season_ends_in_january(tmp_path):
    (tmp_path / "r.csv").write_text("date,home,away,home_score,away_score\n2024-09-07,A,B,7,3\n2025-01-04,B,A,9,3\n")
    assert read_folder(tmp_path).games.select("season", "home_fbs").rows() == [(2024, True)] * 2


def test_a_typed_result_fills_in_its_fixture_and_an_unknown_name_is_refused(tmp_path):
    typed = tmp_path / "typed.csv"
    typed.write_text("date,home,away,home_score,away_score\n2016-09-03,bees st,ANTS,3,21\n")
    games = schedule(tmp_path, GAME).games
    assert games.select("game_id", "home_id", "home_score", "home_conference").rows() == [("7", "ants", 21, "A")]
    typed.write_text("date,home,away,home_score,away_score\n2016-09-03,Bees State,Antz,3,21\n")
    with pytest.raises(PressboxError, match=r"typed.csv, row 2: Unknown team 'Antz'. Nearest: Ants"):
        read_folder(tmp_path)


@pytest.mark.parametrize(
    ("day", "typed", "scores", "reason"),
    [
        (3, "Ants,Bees St,20,21", (20, 21), "its score is corrected by typed.csv, row 2"),
        (4, "Bees St,Ants,21,20", (20, 21), "its score is corrected by typed.csv, row 2"),
        (4, "Ants,Bees St,21,20", (21, 20), "the game is listed again"),
    ],
)
def test_a_correction_beats_the_feed_even_a_day_late(tmp_path, day, typed, scores, reason):
    (tmp_path / "typed.csv").write_text(f"date,home,away,home_score,away_score\n2016-09-0{day},{typed}\n")
    found = schedule(tmp_path, listing(7, "2016-09-03", "Ants", "Bees State", (21, 20)))
    assert found.games.select("game_id", "home_score", "away_score").rows() == [("7", *scores)]
    assert found.bad_games["reason"].to_list() == [reason]


def test_lines_from_every_source(tmp_path):
    (tmp_path / "betting.csv").write_text("game_id,home_team_spread,game_spread_available\n1,-3,true\n2,2.5,false\n")
    (tmp_path / "odds.csv").write_text("date,home,away,home_spread\n2016-09-03,Bees State,Ants,6\n")
    quotes = [
        {"provider": "x", "spread": spread, "homeMoneyline": -200, "awayMoneyline": 150} for spread in (-7, -4, -5)
    ]
    (tmp_path / "lines.json").write_text(json.dumps([{"id": 3, "lines": quotes}]))
    found = schedule(tmp_path, GAME, *(listing(n, f"2016-10-0{n}", "Ants", f"Bats {n}") for n in (1, 2, 3)))
    quotes, aside = read_quotes(found.files, found.games)
    assert aside.select("file", "row").rows() == [("betting.csv", 3)]
    assert lines_of(quotes).drop("total").rows() == [
        ("1", -3, None, None),
        ("3", -5, 1.5, 2.5),
        ("7", -6, None, None),
    ]


def test_a_timing_history_is_sound_and_of_the_size_asked_for(tmp_path):
    demo.write_history(tmp_path, 0.05)
    found = read_folder(tmp_path)
    assert (found.games.height, found.plays["game_id"].n_unique()) == (965, 165)
    assert found.games["date"].max() < demo.TODAY
