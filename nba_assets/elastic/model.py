"""The elastic-net logistic model, and the split of its forecasts into parts."""

import warnings
from dataclasses import dataclass

import numpy as np
import polars as pl

from nba_assets.elastic.features import PARTS, TERMS
from nba_assets.settings import ElasticSettings
from shared.evaluation.metrics import log_loss
from shared.evaluation.tracking import Report

c = pl.col
PENALTIES = (0.1, 0.03, 0.01, 0.003, 0.001)
FOLDS = 3
FEWEST_GAMES = 60
USUAL_WEIGHTS = {"home_court": 0.3, "win_rate": 3.0}


@dataclass(frozen=True)
class Elastic:
    coefficients: dict[str, float]
    penalty: float = 0.0
    log_loss: float = 0.0
    """On the games that chose the penalty."""

    def parts(self, frame: pl.DataFrame) -> pl.DataFrame:
        """What roster, performance and circumstances each add to the home team's log-odds."""
        return frame.select(
            pl.sum_horizontal(self.coefficients[term] * c(term) for term in terms).alias(part)
            for part, terms in PARTS.items()
        )

    def predict(self, frame: pl.DataFrame, /) -> np.ndarray:
        return 1 / (1 + np.exp(-self.parts(frame).sum_horizontal().to_numpy()))


def penalty_path(x: np.ndarray, won: np.ndarray, penalties: tuple[float, ...], l1_ratio: float) -> list[np.ndarray]:
    """Coefficients for each penalty, each fit starting from the last. Columns are scaled on these rows alone."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    # Not centred: swapping the teams must give the opposite forecast, so there is no intercept.
    scale = np.sqrt((x**2).mean(axis=0)) + 1e-9
    model = LogisticRegression(
        solver="saga", l1_ratio=l1_ratio, fit_intercept=False, warm_start=True, tol=2e-3, random_state=0
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return [
            model.set_params(C=1 / (penalty * len(x))).fit(x / scale, won).coef_[0] / scale for penalty in penalties
        ]


def fit_elastic(games: pl.DataFrame, settings: ElasticSettings) -> Elastic:
    """Choose the penalty on later games than each trial fit saw. With too few games, use the usual weights."""
    from sklearn.model_selection import TimeSeriesSplit

    x, won = games.select(TERMS).to_numpy(order="c"), games["a_won"].to_numpy()
    if len(won) < FEWEST_GAMES or len(set(won[: len(won) // 2])) < 2:
        return Elastic(dict.fromkeys(TERMS, 0.0) | USUAL_WEIGHTS)
    costs = np.zeros(len(PENALTIES))
    for train, test in TimeSeriesSplit(FOLDS, test_size=len(won) // (2 * FOLDS)).split(x):
        for place, weights in enumerate(penalty_path(x[train], won[train], PENALTIES, settings.l1_ratio)):
            costs[place] += log_loss(1 / (1 + np.exp(-x[test] @ weights)), won[test])
    best = PENALTIES[costs.argmin()]
    (weights,) = penalty_path(x, won, (best,), settings.l1_ratio)
    return Elastic(dict(zip(TERMS, weights.tolist(), strict=True)), best, costs.min() / FOLDS)


def training_games(features: pl.DataFrame) -> pl.DataFrame:
    return features.filter(c("a_won").is_not_null(), stage="regular")


def forecasts(model: Elastic, features: pl.DataFrame) -> pl.DataFrame:
    """The games to come, with the home team's chance and the three parts of its log-odds."""
    to_come = features.filter(c("a_won").is_null())
    return (
        to_come.select("game_id", "date", "stage", home_id="a_id", away_id="b_id")
        .hstack(model.parts(to_come))
        .with_columns(home_team_prob_win=model.predict(to_come))
    )


def coefficients(model: Elastic) -> pl.DataFrame:
    rows = [(term, part, model.coefficients[term]) for part, terms in PARTS.items() for term in terms]
    return pl.DataFrame(rows, schema=["term", "part", "coefficient"], orient="row")


def elastic_report(model: Elastic) -> Report:
    from shared.evaluation.quick_plots import bar_chart

    kept = {term: weight for term, weight in model.coefficients.items() if weight}
    metrics = {"terms_kept": len(kept)} | (
        {"penalty": model.penalty, "validation_log_loss": model.log_loss} if model.penalty else {}
    )
    return Report(
        metrics, {"coefficients": bar_chart("Elastic coefficients", kept, "Log-odds per unit")} if kept else {}
    )
