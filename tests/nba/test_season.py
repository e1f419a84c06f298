from datetime import timedelta
from math import comb

import numpy as np
import polars as pl
import pytest
from scipy.stats import binom, norm

from nba_assets.franchises import teams
from nba_assets.season.calendar import playoff_ratings
from nba_assets.season.playoffs import ROUNDS, SEEDS
from nba_assets.season.standings import Records, seeding
from nba_assets.season.table import season_odds
from nba_assets.settings import SimulationSettings
from nba_assets.tables.outputs import Rosters
from shared.errors import PressboxError
from tests.nba.made_up import DAY, games, round_robin

c = pl.col
EAST = [1, 2, 4, 5, 8, 11, 14, 15, 17, 18]  # the top ten after the round robin
WEST = [3, 6, 7, 9, 10, 12, 13, 16, 21, 22]


def simulated(rows, simulations=4000, season=2020, margin=0.0, absence=None, **teams_have):
    """Even teams, but for an `absence` of (team, until) that costs ten points."""
    table = games(*rows, season=season).with_columns(home_team_prob_win=norm.cdf(margin / 10), deviation=10.0)
    usual = {"rating": 0.0, "base": 0.0, "home_advantage": 0.0, "deviation": 10.0, "uncertainty": 0.0}
    even = teams(table).with_columns(**usual | teams_have, day=table.drop_nulls("home_score")["date"].max() or DAY)
    ratings = playoff_ratings(even, Rosters.create_empty(), table)
    if absence:
        ratings = ratings.with_columns(
            rating=-10.0 * ((c("team_id") == absence[0]) & (c("date") < DAY + timedelta(absence[1])))
        )
    return season_odds(even, table, ratings, SimulationSettings(simulations))


def odds(*arguments, **options):
    return simulated(*arguments, **options)["title_odds"].sort(c("id").cast(pl.Int32))


def order(wins, rates, divisions, protected=0):
    beat = np.zeros((len(rates), len(rates), 1), np.int16)
    for (winner, loser), count in wins.items():
        beat[winner, loser] = count
    lots = -np.arange(len(rates))[:, None]
    return seeding(Records(np.array([rates]).T, beat, np.array(divisions), lots), protected)[:, 0].tolist()


def test_head_to_head_decides_between_two_even_against_a_division_leader():
    assert order({(2, 1): 3, (1, 2): 1}, [0.7, 0.5, 0.5], [0, 1, 0]) == [0, 2, 1]


def test_a_division_leader_comes_first_among_three_and_the_rest_start_over():
    wins = {(1, 3): 4, (2, 3): 2, (3, 2): 2, (2, 1): 3, (1, 2): 1}
    # Among all three, 1 has as many wins as 2; between the two alone, 2 is ahead.
    assert order(wins, [0.7, 0.5, 0.5, 0.5], [0, 0, 0, 1]) == [0, 3, 2, 1]


def test_division_record_counts_only_within_a_division():
    wins = {(2, 0): 3, (0, 2): 1, (0, 1): 4, (1, 3): 8, (3, 2): 8, (1, 2): 2, (2, 1): 2}
    assert order(wins, [0.7, 0.5, 0.5, 0.1], [0, 0, 0, 1])[1:3] == [2, 1]
    assert order(wins, [0.7, 0.5, 0.5, 0.9], [0, 0, 1, 1])[2:] == [1, 2]  # by conference record


def test_division_winners_were_once_protected():
    assert order({}, [0.9, 0.8, 0.7, 0.6, 0.5], [0, 0, 0, 0, 1], protected=4) == [0, 1, 2, 4, 3]


def test_win_ranges_follow_the_binomial():
    home = odds([(day, 1, 2, None, None) for day in range(60)], 20_000, margin=4.0).row(0, named=True)
    chance = norm.cdf(0.4)
    assert home["projected_wins"] == pytest.approx(60 * chance, abs=0.1)
    assert binom.cdf(home["wins_high"], 60, chance) - binom.cdf(home["wins_low"] - 1, 60, chance) == pytest.approx(
        0.8, abs=0.04
    )
    assert home["title"] is None  # two teams are not the NBA


def test_doubt_about_ratings_widens_the_range_and_keeps_the_mean():
    rows = [(day, 1, 2, None, None) for day in range(60)]
    sure, unsure = (odds(rows, 20_000, margin=4.0, uncertainty=doubt).row(0, named=True) for doubt in (0.0, 3.0))
    assert unsure["projected_wins"] == pytest.approx(sure["projected_wins"], abs=0.25)
    assert unsure["wins_high"] - unsure["wins_low"] > 2 * (sure["wins_high"] - sure["wins_low"])


def test_before_opening_night_the_odds_add_up_and_unscheduled_games_are_filled():
    table = odds([(day, home, away, None, None) for day, home, away, *_ in round_robin()], season=2025)
    assert table.select(c("play_in", *ROUNDS).sum()).row(0) == pytest.approx((8, 16, 8, 4, 2, 1))
    assert table.select(c(SEEDS).sum()).row(0) == pytest.approx([2] * 15)
    assert set(table["games"]) == {82}
    assert table["projected_wins"].to_numpy() == pytest.approx(41, abs=0.4)


def test_the_play_in_gives_the_seventh_and_eighth_two_chances():
    table = odds([*round_robin(), (200, 14, 15, None, None, "play_in")], 20_000, season=2025)
    chances = [table["playoffs"][team - 1] for team in EAST[5:]]
    assert chances == pytest.approx([1, 0.75, 0.75, 0.25, 0.25], abs=0.015)


def test_series_carry_on_from_where_they_stand():
    swept = [(200 + game, 1, 15, 90, 100, "playoffs") for game in range(4)]
    two_up = [(200 + game, 3, 16, 100, 90, "playoffs") for game in range(2)]
    table = odds([*round_robin(), *swept, *two_up], 20_000)
    assert (table["title"][0], table["second_round"][14]) == (0, 1)
    assert table["second_round"][2] == pytest.approx(sum(comb(5, wins) for wins in range(2, 6)) / 32, abs=0.01)


def test_the_leagues_own_draw_overrules_our_seeding():
    drawn = [(200, WEST[high], WEST[low], None, None, "playoffs") for high, low in ((0, 8), (1, 6), (2, 5), (3, 4))]
    table = odds([*round_robin(), *drawn], 200)
    assert (table["playoffs"][WEST[8] - 1], table["playoffs"][WEST[7] - 1]) == (1, 0)


def test_a_later_pairing_settles_a_game_that_the_feed_lacks():
    table = odds(
        [
            *round_robin(),
            (200, 14, 15, 9, 1, "play_in"),
            (200, 17, 18, 9, 1, "play_in"),
            (205, 1, 17, 9, 1, "playoffs"),
        ],
        200,
        2025,
    )
    assert (table["playoffs"][16], table["playoffs"][14]) == (1, 0)


def test_too_many_simulations_are_refused():
    with pytest.raises(PressboxError, match="2,000,000"):
        odds([(0, 1, 2, None, None)], 10**9)


def test_home_court_follows_the_series_pattern():
    # With home teams unbeatable, a series goes to whoever hosts its seventh game, which is whoever hosted its first.
    table = odds([*round_robin(), (200, 15, 1, 9, 1, "playoffs")], 100, home_advantage=1e3)
    assert table.filter(second_round=1, conference="East")["id"].to_list() == ["2", "4", "5", "15"]


LEVEL = [(200 + 2 * game, 1, 15, *scores, "playoffs") for game, scores in enumerate([(9, 1), (1, 9)] * 2)]


def test_a_series_follows_its_games_forecasts_and_has_its_lengths():
    scheduled = [(208, 1, 15, None, None, "playoffs"), (210, 15, 1, None, None, "playoffs")]
    series = simulated([*round_robin(), *LEVEL, *scheduled], 20_000, margin=8.0)["series_odds"].filter(
        home_id="1", round=1
    )
    host = norm.cdf(0.8)
    in_six = host * (1 - host)
    assert series.select("chance_to_meet", "home_wins", "away_wins", "home_in_5").row(0) == (1, 2, 2, 0)
    assert series.select("home_in_6", "away_in_6", "home_in_7", "expected_games").row(0) == pytest.approx(
        (in_six, in_six, 0.5 - in_six, 7 - 2 * in_six), abs=0.012
    )


def test_an_absence_costs_its_own_games_and_no_later_round():
    def chances(until):
        team = odds([*round_robin(), *LEVEL], 10_000, absence=("1", until)).row(0, named=True)
        return team["second_round"], team["conference_finals"] / team["second_round"]

    game_five = norm.cdf(-1)
    assert chances(0) == pytest.approx((0.5, 0.5), abs=0.03)
    assert chances(209) == pytest.approx((game_five * 0.75 + (1 - game_five) * 0.25, 0.5), abs=0.03)
    assert chances(240)[1] < 0.05
