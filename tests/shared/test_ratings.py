from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge

from shared.ratings.elo import elo
from shared.ratings.kalman import Effect, FilterSettings, filter_margins
from shared.ratings.logistic import fit_logistic
from shared.ratings.normal import fit_sharpness, win_chance, win_chance_of
from shared.ratings.ranking import rank
from shared.ratings.ridge import fit_ridge
from shared.ratings.team_elo import EloSettings, team_elo

STEADY = FilterSettings(margin_variance=100, surprise_cap=1000, daily_variance=0)
HOME = [Effect("at_home", variance=9)]
LATER = date(2030, 1, 1)


def test_elo_known_values():
    run = elo([0, 0], [1, 1], [1, np.nan], k=32, k_b=16, advantage=[400, 0])
    assert run.expected[0] == pytest.approx(10 / 11)
    assert run.final.tolist() == pytest.approx([1500 + 32 / 11, 1500 - 16 / 11])
    assert run.before_a[1] == run.after_a[0] == run.after_a[1]


def test_elo_adjustments_come_before_the_game_and_stay():
    run = elo([0, 0], [1, 1], [1, np.nan], k=200, keep_a=[1, 0.5], shift_a=[0, -7], shift_b=[0, -7], shift_above=1520)
    assert run.final.tolist() == [1543, 1400]


def test_elo_conserves_points():
    rng = np.random.default_rng(0)
    a = rng.integers(0, 20, 5000)
    run = elo(a, (a + rng.integers(1, 20, 5000)) % 20, rng.random(5000) < 0.5, k=rng.uniform(5, 40, 5000))
    assert run.final.mean() == pytest.approx(1500)


def test_elo_refuses_numbers_that_would_index_out_of_bounds():
    with pytest.raises(ValueError, match="from 0"):
        elo([-1], [0], [1])


def test_team_elo_carries_over_between_seasons():
    games = pl.DataFrame({"season": [1, 2], "home_id": ["a", "b"], "away_id": ["b", "a"], "home_score": [9, None]})
    rated = team_elo(games.with_columns(away_score=1, neutral=True), EloSettings())
    assert rated.select("home_elo", "away_elo").rows() == [(1500, 1500), (1492.5, 1507.5)]


@pytest.fixture(scope="module")
def league():
    rng = np.random.default_rng(3)
    truth = rng.normal(0, 6, 16)
    home, away = np.concatenate([rng.permutation(16).reshape(8, 2) for _ in range(150)]).T
    games = pl.DataFrame(
        {
            "date": [date(2024, 1, 1) + timedelta(days=int(game) // 8) for game in range(len(home))],
            "home_id": [f"{team:02}" for team in home],
            "away_id": [f"{team:02}" for team in away],
            "margin": truth[home] - truth[away] + 3 + rng.normal(0, 10, len(home)),
        }
    )
    return games.with_columns(season=2024, at_home=True), truth - truth.mean()


def test_team_elo_agrees_with_the_kernel(league):
    games = league[0].with_columns(home_score="margin", away_score=0, neutral=False)
    run = elo(*(games[side].cast(int) for side in ("home_id", "away_id")), games["margin"] > 0, advantage=100)
    assert team_elo(games, EloSettings())["p_home"].to_numpy() == pytest.approx(run.expected)


def test_the_filter_finds_the_truth_and_knows_its_uncertainty(league):
    games, truth = league
    filtered = filter_margins(games, STEADY, HOME, states_on=[LATER])
    assert np.abs(filtered.states[LATER].ratings["rating"].to_numpy() - truth).mean() < 1
    assert filtered.states[LATER].effects["at_home"] == pytest.approx(3, abs=0.7)
    surprises = filtered.games.select((pl.col("margin") - pl.col("expected")) / pl.col("deviation")).to_series()
    assert surprises.std() == pytest.approx(1, abs=0.06)


def test_without_drift_the_filter_is_ridge_regression(league):
    games, _ = league
    design = np.eye(17)[games["home_id"].cast(int)] - np.eye(17)[games["away_id"].cast(int)] + np.eye(17)[16]
    precision = design.T @ design / 100 + np.diag(1 / np.array([STEADY.initial_variance] * 16 + [9]))
    doubled = games.with_columns(doubled=2 * pl.col("margin"))
    state = filter_margins(doubled, STEADY, HOME, also=["doubled"], states_on=[LATER]).states[LATER]
    assert state.mean == pytest.approx(np.linalg.solve(precision, design.T @ games["margin"].to_numpy() / 100))
    assert state.covariance == pytest.approx(np.linalg.inv(precision))
    assert state.also["doubled"] == pytest.approx(2 * state.mean)


def test_a_days_results_change_nothing_before_the_next_day(league):
    games, _ = league
    day = date(2024, 3, 1)
    changed = games.with_columns(pl.when(pl.col("date") >= day).then(-pl.col("margin")).otherwise("margin"))
    true, other = (filter_margins(rows, FilterSettings(), HOME, states_on=[day]) for rows in (games, changed))
    assert (true.games["expected"] == other.games["expected"]).equals(games["date"] <= day)
    assert true.states[day].ratings.equals(other.states[day].ratings)


def test_over_the_summer_teams_return_toward_their_conference(league):
    games, _ = league
    opener = games.head(1).with_columns(date=LATER, season=2030, margin=None)
    groups = pl.DataFrame({"season": 2030, "id": [f"{team:02}" for team in range(16)], "group": ["x"] * 8 + ["y"] * 8})
    before = filter_margins(games, STEADY, states_on=[LATER]).states[LATER].mean.reshape(2, 8)
    both = pl.concat([games, opener], how="vertical_relaxed")
    after = filter_margins(both, replace(STEADY, carry_over=0.5), groups=groups, states_on=[LATER]).states[LATER].mean
    assert after.reshape(2, 8) == pytest.approx((before + before.mean(axis=1, keepdims=True)) / 2)


def test_logistic_weights_start_at_their_prior_and_end_at_the_truth():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(40_000, 2))
    won = rng.logistic(size=len(x)) < x @ [1.5, -0.5]
    assert fit_logistic(x[:0], won[:0], [1, 0], 4) == [1, 0]
    assert fit_logistic(x, won, [1, 0], 4) == pytest.approx([1.5, -0.5], abs=0.04)


def test_ranks_break_ties_by_id_and_show_movement():
    now = pl.DataFrame({"id": ["c", "b", "a"], "rating": [5, 1 + 1e-12, 1]}, strict=False)
    week_ago = pl.DataFrame({"id": ["a", "c"], "rating": [2.0, 1.0]})
    assert rank(now, week_ago).drop("rating").rows() == [("c", 1, 2, 1), ("a", 2, 1, -1), ("b", 3, None, None)]


def test_ridge_matches_scikit_learn_whether_dense_or_sparse():
    rng = np.random.default_rng(0)
    x, y, weights = rng.normal(size=(40, 3)), rng.normal(size=40), rng.random(40)
    expected = Ridge(alpha=5, fit_intercept=False).fit(x, y - x @ [1, 0, 2], weights).coef_ + np.array([1, 0, 2])
    for design in (x, sparse.csr_array(x)):
        assert fit_ridge(design, y, 5, [1, 0, 2], weights) == pytest.approx(expected)
    assert fit_ridge(x[:0], y[:0], [5, 1, 2], [1, 0, 2]) == pytest.approx([1, 0, 2])


def test_the_sharpness_that_made_the_wins_is_found():
    rng = np.random.default_rng(0)
    z = rng.normal(size=20_000)
    assert fit_sharpness(z, rng.random(len(z)) < win_chance(1.3 * z, 1)) == pytest.approx(1.3, abs=0.04)
    chances = pl.DataFrame({"margin": [0.0, 19.6, None]}).select(win_chance_of(pl.col("margin"), 10)).to_series()
    assert chances.round(3).to_list() == [0.5, 0.975, None]
