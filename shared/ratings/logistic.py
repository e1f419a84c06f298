"""Logistic regression under a normal prior. Scikit-learn can only shrink toward zero."""

import numpy as np
from numpy.typing import ArrayLike


def fit_logistic(
    x: np.ndarray, won: ArrayLike, mean: ArrayLike, precision: ArrayLike, importance: ArrayLike = 1.0
) -> list[float]:
    """The most probable weights, by Newton's method. With no rows they are the prior's `mean`."""
    outcome, row_weight = np.asarray(won, dtype=float), np.asarray(importance)
    weights = np.array(mean, dtype=float)
    prior = np.diag(np.broadcast_to(precision, weights.shape))
    for _ in range(25):
        p = 1 / (1 + np.exp(-x @ weights))
        slope = x.T @ (row_weight * (outcome - p)) - prior @ (weights - mean)
        scaled = x * np.sqrt(row_weight * p * (1 - p))[:, None]
        step = np.linalg.solve(scaled.T @ scaled + prior, slope)
        weights += step
        if np.abs(step).max() < 1e-5:
            break
    return weights.round(6).tolist()
