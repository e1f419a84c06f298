from dataclasses import replace
from datetime import date

import numpy as np
import polars as pl
import pytest

from tennis_assets.backtest.elo_features import elo_feature_table
from tennis_assets.backtest.staking import bets
from tennis_assets.backtest.styles import STYLES, UNKNOWN, styles
from tennis_assets.matches.timing import tour_clock
from tennis_assets.ratings.conditions import Conditions
from tennis_assets.ratings.elo import elo_ratings, importance, match_chance
from tennis_assets.ratings.timeline import Timeline
from tennis_assets.settings import Elo
from tests.tennis.builders import ANN, BEA, CORA, DEE, linked, sackmann, workbook

PUBLISHED = Elo()
TRUSTING = replace(PUBLISHED, proven_sets=10)
FIRST_K = 250 / 5**0.4


def rate(folder, rows, settings=TRUSTING):
    return elo_ratings(Timeline.of(linked(folder, wta=rows).matches), settings)


@pytest.mark.parametrize(
    ("match", "settings", "gain"),
    [
        (sackmann(ANN, BEA, "QF"), TRUSTING, FIRST_K),
        (sackmann(ANN, BEA, "QF", "6-4 4-6 6-4"), TRUSTING, FIRST_K / 2),
        (sackmann(ANN, BEA, "QF", "6-4 6-4 6-4", best_of=5), TRUSTING, FIRST_K),
        (sackmann(ANN, BEA, "QF"), PUBLISHED, FIRST_K / 10),
        (sackmann(ANN, BEA, "QF", "6-4 2-0 RET"), TRUSTING, 0),
    ],
)
def test_a_first_match_moves_half_of_k_for_each_set(tmp_path, match, settings, gain):
    assert rate(tmp_path, [match], settings)["elo_after"][0] == pytest.approx([1500 + gain, 1500 - gain])


def test_round_and_tournament_weights(tmp_path):
    cases = [
        ("Q1", "I", 0.7),
        ("R32", "I", 0.85),
        ("R16", "I", 0.95),
        ("F", "I", 1),
        ("F", "G", 1.15),
        ("F", "25", 0.6),
    ]
    rows = [
        sackmann(ANN, BEA, name, week=3 * n, tourney_level=level, draw_size=28)
        for n, (name, level, _) in enumerate(cases)
    ]
    assert importance(Timeline.of(linked(tmp_path, wta=rows).matches)).ravel() == pytest.approx(
        [case[2] for case in cases]
    )


def test_an_absence_costs_a_strong_player_points_for_good_and_raises_k(tmp_path):
    rows = [sackmann(ANN, BEA, "QF"), sackmann(ANN, BEA, "QF", week=10)]
    rated, unboosted = rate(tmp_path, rows), rate(tmp_path, rows, replace(TRUSTING, return_boost=0))
    assert rated["elo"][1] - rated["elo_after"][0] == pytest.approx([-(700 + 3350) / 39, 0])
    assert (rated["elo_after"] - rated["elo"])[1] == pytest.approx(1.5 * (unboosted["elo_after"] - unboosted["elo"])[1])
    assert (rated["peak_elo"][1, 0], rated["days_since_peak"][1, 0]) == pytest.approx((1500 + FIRST_K, 70))


@pytest.mark.parametrize(
    ("first", "last", "days"),
    [((2019, 5, 1), (2019, 7, 1), 61), ((2018, 10, 31), (2019, 1, 1), 12), ((2020, 3, 1), (2020, 8, 31), 19)],
)
def test_the_off_season_and_the_suspension_are_no_absence(first, last, days):
    assert np.diff(tour_clock(pl.Series([date(*first), date(*last)]))) == [days]


def test_clay_has_its_own_rating_and_nine_month_elo_forgets(tmp_path):
    rows = [
        sackmann(ANN, BEA, "QF", surface="Clay"),
        sackmann(ANN, CORA, "QF", week=1),
        sackmann(ANN, DEE, "QF", week=2, surface="Clay"),
    ]
    rated = rate(
        tmp_path, [*rows, sackmann(ANN, BEA, "QF", week=60, surface="Clay")], replace(TRUSTING, absence_penalty=0)
    )
    assert rated["court_elo"][1:3, 0] == pytest.approx([1500, 1500 + FIRST_K])
    assert rated["recent_elo"][2:, 0] == pytest.approx([1500 + FIRST_K, rated["mixed_elo"][3, 0]])


def test_the_mixes_wait_for_enough_sets(matches):
    rated = elo_ratings(Timeline.of(matches), PUBLISHED)
    proven = rated["court_sets"] >= 50
    assert np.array_equal(rated["mixed_elo_2"][~proven], rated["elo"][~proven])
    assert rated["mixed_elo"][proven] == pytest.approx((rated["elo"] + rated["court_elo"])[proven] / 2)
    assert (
        np.isclose(rated["mixed_elo_2"], (rated["elo"] + rated["court_elo"] + rated["recent_elo"]) / 3)[proven].mean()
        > 0.8
    )


def test_the_margin_elo_rewards_a_rout(tmp_path):
    rows = [sackmann(ANN, BEA, "QF", "6-0 6-1"), sackmann(CORA, DEE, "QF", "7-6 7-6"), sackmann(ANN, CORA, "SF")]
    rated = rate(tmp_path, rows)
    assert rated["elo"][2, 0] == rated["elo"][2, 1]
    assert rated["margin_elo"][2, 0] > rated["margin_elo"][2, 1] > 1500


def test_a_set_chance_of_sixty_percent():
    assert match_chance(400 * np.log10(np.array([1.5, 1.5])), np.array([3, 5])) == pytest.approx([0.648, 0.68256])


def test_form_counts_a_walkover_as_minus_one_and_roi_uses_earlier_odds(tmp_path):
    rows = [
        workbook("Ashby A.", "Brook B.", 0),
        workbook("Caldwell C.", "Ashby A.", 2, "2nd Round", sets=[], Comment="Walkover"),
        workbook("Ashby A.", "Dunmore D.", 8),
        workbook("Ashby A.", "Brook B.", 60),
    ]
    table = elo_feature_table(Conditions(Timeline.of(linked(tmp_path, odds=rows).matches)), PUBLISHED)
    assert table["form"].to_list() == pytest.approx([0, 0.5 - 1, 0])
    assert table["roi_recent"][1] == pytest.approx(0.5 / 4)
    assert table.select("head_to_head", "roi_head_to_head").row(2) == pytest.approx((1 / 4, 1.5 / 4))


def test_styles_run_from_returners_to_servers(matches):
    conditions = Conditions(Timeline.of(matches))
    style, lean = styles(conditions), conditions.serving - conditions.returning
    assert (style[:500] == UNKNOWN).all()
    assert lean[style == 0].mean() < lean[style == STYLES - 1].mean()


@pytest.mark.parametrize(
    ("p", "prices", "sets", "stake"),
    [
        (0.5, (2.16, 1.8), 50, 1.034),
        (0.5, (2.05, 1.85), 50, 0),
        (0.7, (2.16, 1.8), 50, 1.5),
        (0.7, (2.16, 1.8), 49, 0),
        (0.7, (1.9, 1.6), 50, 0),
    ],
)
def test_the_staking_rule(p, prices, sets, stake):
    match = pl.DataFrame({"p_a": p, "a_price": prices[0], "b_price": prices[1], "fewest_sets": sets, "a_won": True})
    assert bets(match)["stake"].sum() == pytest.approx(stake, abs=1e-3)
