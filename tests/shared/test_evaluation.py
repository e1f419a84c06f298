from dataclasses import dataclass
from datetime import date

import mlflow
import numpy as np
import polars as pl
import pytest
from sklearn import metrics as sklearn
from threadpoolctl import threadpool_info, threadpool_limits

from shared.evaluation import markets, metrics
from shared.evaluation.scoreboard import scoreboard
from shared.evaluation.tracking import Report
from shared.evaluation.walk_forward import walk_forward


@pytest.fixture
def forecasts():
    rng = np.random.default_rng(1)
    p = rng.uniform(0.05, 0.95, 20_000).round(2)
    return p, rng.random(len(p)) < p


def test_scores_agree_with_scikit_learn(forecasts):
    p, won = forecasts
    found = metrics.scores(p, won)
    assert found["log_loss"] == pytest.approx(sklearn.log_loss(won, p))
    assert found["brier"] == pytest.approx(sklearn.brier_score_loss(won, p))
    assert found["auc"] == pytest.approx(sklearn.roc_auc_score(won, p))
    assert found["f1"] == pytest.approx(sklearn.f1_score(won, p >= 0.5))
    assert found["accuracy"] == pytest.approx(sklearn.accuracy_score(won, p >= 0.5))


def test_true_chances_are_calibrated_and_beat_distorted_ones(forecasts):
    p, won = forecasts
    assert metrics.calibration_error(p, won) < 0.015 < 0.1 < metrics.calibration_error(p**2, won)
    gap = metrics.paired_gap(p**2, p, won)
    assert gap.mean == pytest.approx(metrics.log_loss(p**2, won) - metrics.log_loss(p, won))
    assert 0 < 10 * gap.standard_error < gap.mean


@pytest.mark.parametrize(
    ("text", "price"),
    [
        *[("-200", 1.5), ("+150", 2.5), ("150", 2.5), ("\u2212400", 1.25), ("-1,000", 1.1), ("1.91", 1.91)],
        *[("1,91", 1.91), ("5/2", 3.5), ("Evens", 2.0), ("0", None), ("1", None), ("-50", None), ("+5", None)],
    ],
)
def test_odds_in_every_spelling(text, price):
    assert pl.select(markets.decimal_odds(pl.lit(text))).item() == pytest.approx(price)


def test_margin_and_kelly():
    assert pl.select(markets.fair_probability(pl.lit(1.5), pl.lit(2.5))).item() == pytest.approx(0.625)
    assert pl.select(markets.market_probability(pl.lit(1.15), pl.lit(1.15))).item() is None
    assert pl.select(markets.kelly(pl.lit(0.6), pl.lit(2.0))).item() == pytest.approx(0.2)
    assert pl.select(markets.kelly(pl.lit(0.4), pl.lit(2.0))).item() == 0


def test_the_roi_interval_covers_the_truth_and_luck_is_not_called_profit():
    rng = np.random.default_rng(2)
    fair = [
        markets.returns(pl.DataFrame({"stake": rng.uniform(0.5, 2, 300), "price": 2.5, "won": rng.random(300) < 0.4}))
        for _ in range(400)
    ]
    assert 0.92 < np.mean([result.verdict == "no evidence of profit" for result in fair]) < 0.98


def test_the_scoreboard_compares_on_shared_games_whichever_side_is_first():
    def rows(**columns):
        return pl.DataFrame(columns).with_columns(
            league=pl.lit("x"), season=2024, date=date(2024, 1, 1), event_id=pl.lit(None, pl.String)
        )

    backtest = rows(
        model=["champion", "champion", "coin"], a_id=["a", "c", "a"], b_id=["b", "d", "b"], p_a=[0.8, 0.1, 0.5]
    ).with_columns(a_won=True)
    market = rows(a_id=["b"], b_id=["a"], p_market=[0.25], a_price=[3.8], b_price=[1.3])
    board = {row["model"]: row for row in scoreboard(backtest, market).to_dicts()}
    assert board["coin"]["gap_to_champion"] == pytest.approx(np.log(0.8 / 0.5))
    assert board["champion"]["gap_to_market"] == pytest.approx(np.log(0.75 / 0.8))
    assert board["market"]["games"] == board["champion"]["priced_games"] == 1


@dataclass
class HomeRate:
    rate: float

    def predict(self, games):
        assert "a_won" not in games
        return np.full(games.height, self.rate)


def home_rate(games):
    return HomeRate(games["a_won"].mean())


GAMES = pl.DataFrame({"season": [1, 1, 2, 2, 3, 3], "a_won": [True, False, True, True, False, False]}).with_columns(
    date=date(2024, 1, 1), a_id=pl.lit("a"), b_id=pl.lit("b")
)


def test_each_season_is_fitted_on_earlier_ones_and_folds_nest_and_load(tracker):
    assert walk_forward(tracker, "rate", "test", GAMES, home_rate)["p_a"].to_list() == [0.5, 0.5, 0.75, 0.75]
    store = tracker.store
    folds = store.client.search_runs([store.experiment], f"tags.mlflow.parentRunId = '{tracker.runs[-1].id}'")
    last = next(run for run in folds if run.info.run_name == "test rate 3")
    assert (len(folds), last.data.params["data_rows"], last.data.metrics["brier"]) == (2, "4", 0.5625)
    assert {item.path for item in store.client.list_artifacts(last.info.run_id)} == {"model", "calibration.png"}
    loaded = mlflow.pyfunc.load_model(f"{last.info.artifact_uri}/model")
    assert loaded.predict(GAMES.drop("a_won").to_pandas())[0] == 0.75


def test_a_fit_does_not_depend_on_the_number_of_cores(tracker):
    def threads(_):
        return HomeRate(max(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"))

    with threadpool_limits(2, "blas"):
        assert tracker.fit("threads", "test", threads, GAMES, report=lambda _: Report()).model.rate == 1


def test_a_fit_is_reused_until_its_data_or_settings_change(tracker):
    def run_id(data, **params):
        return tracker.fit("rate", "test", home_rate, data, params=params, report=lambda _: Report()).run.id

    first = run_id(GAMES, k=1)
    assert run_id(GAMES.clone(), k=1) == first
    assert len({first, run_id(GAMES, k=2), run_id(GAMES.with_columns(~pl.col("a_won")), k=1)}) == 3
