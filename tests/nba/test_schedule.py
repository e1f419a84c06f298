from datetime import date, timedelta

import polars as pl
import pytest

from nba_assets.franchises import teams
from nba_assets.known import known_games
from nba_assets.schedule import home_minus_away, sides, trailing_sums, with_circumstances, with_stages, with_travel
from shared.data.sides import PLAYED
from tests.nba.made_up import DAY, games

c = pl.col


def to_come(table, days):
    return known_games(table, DAY + timedelta(days)).filter(~PLAYED).select("home_id", "away_id").rows()


def test_rest_travel_and_altitude():
    table = games((0, 2, 18, 100, 90), (1, 7, 2, 100, 90), (4, 7, 18, None, None))
    boston = with_travel(sides(table), teams(table)).filter(team_id="2")
    assert boston["miles"].to_list() == pytest.approx([0, 1765], abs=10)
    assert home_minus_away(table, with_circumstances(sides(table)), ["back_to_back", "altitude"]).rows() == [
        (0, 0),
        (-1, 1),
        (0, 1),
    ]


def test_the_trailing_window_skips_the_summer_and_discounts_last_season():
    table = pl.concat([games((-200, 1, 2, 108, 100), season=2024), games((0, 1, 2, 101, 100))])
    rows = sides(table).filter(team_id="1")
    assert trailing_sums(rows, "team_id", rows["margin"].to_numpy()).tolist() == [[8, 3]]


def test_only_the_playoff_games_that_must_be_played_are_known():
    series = [(10 + 2 * game, 1, 2, *scores, "playoffs") for game, scores in enumerate([(9, 1), (1, 9)] * 3 + [(9, 1)])]
    table = games((0, 1, 2, 9, 1), *series, (30, 1, 3, 9, 1, "playoffs"))
    assert to_come(table, 0) == [("1", "2")]  # the regular season decides the pairings
    assert [len(to_come(table, day)) for day in (1, 11, 13, 21)] == [4, 3, 3, 1]
    assert to_come(table, 23) == [("1", "3")]


def test_a_pairing_waits_for_the_play_in():
    table = games((0, 1, 2, 9, 1), (2, 7, 8, 9, 1, "play_in"), (6, 2, 7, 9, 1, "playoffs"), (6, 3, 6, 9, 1, "playoffs"))
    assert to_come(table, 1) == [("7", "8"), ("3", "6")]


def test_the_next_season_takes_over_two_weeks_after_the_last():
    table = pl.concat([games((0, 1, 2, 9, 1), season=2024), games((120, 3, 4, 9, 1))])
    assert (to_come(table, 3), to_come(table, 20)) == ([], [("3", "4")])


def test_plain_games_beyond_the_eighty_second_are_the_post_season():
    days = pl.date_range(date(2025, 1, 1), date(2025, 3, 23), eager=True).to_list()
    rows = pl.DataFrame({"date": [*days, date(2025, 3, 25), date(2025, 3, 30)]}).with_columns(
        season=2025, home_id=pl.lit("1"), away_id=pl.lit("2"), stage=pl.lit("regular"), home_score=9, away_score=1
    )
    assert with_stages(rows)["stage"].to_list() == ["regular"] * 82 + ["play_in", "playoffs"]


def test_only_the_semi_finals_winners_play_a_cup_final():
    rows = games(
        (37, 1, 2, 9, 1), (37, 3, 4, 9, 1), (37, 5, 6, 9, 1),
        (39, 1, 3, 9, 1),  # alone on its day
        (43, 1, 2, 1, 9), (43, 3, 4, 9, 1),
        (45, 1, 4, 9, 1),  # the losers
        (46, 2, 3, None, None),
    )  # fmt: skip
    assert with_stages(rows)["stage"].to_list() == ["regular"] * 7 + ["cup_final"]
