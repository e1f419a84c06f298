"""From an expected margin to a chance of winning."""

from statistics import NormalDist

import numpy as np
import polars as pl
from numpy.typing import ArrayLike


def normal_cdf(z: ArrayLike) -> np.ndarray:
    values = np.asarray(z, dtype=float)
    if values.size < 100_000:  # importing SciPy would take a look-up 0.2 of its 0.5 seconds
        return np.vectorize(NormalDist().cdf, otypes=[float])(values)
    from scipy.special import ndtr

    return ndtr(values)


def normal_quantile(chance: ArrayLike) -> np.ndarray:
    """The inverse of `normal_cdf`, and infinite for a certainty."""
    chances = np.asarray(chance, dtype=float)
    quantiles, uncertain = np.where(chances > 0.5, np.inf, -np.inf), (chances > 0) & (chances < 1)
    quantiles[uncertain] = list(map(NormalDist().inv_cdf, chances[uncertain].tolist()))
    return quantiles


def win_chance(margin: ArrayLike, deviation: ArrayLike) -> np.ndarray:
    """The chance that a margin with this mean and standard deviation is above zero."""
    return normal_cdf(np.asarray(margin, dtype=float) / np.asarray(deviation, dtype=float))


def win_chance_of(margin: pl.Expr, deviation: pl.Expr | float) -> pl.Expr:
    """`win_chance` as an expression, null where either is."""
    return (margin / deviation).map_batches(lambda z: pl.Series(normal_cdf(z)), pl.Float64).fill_nan(None)


def fit_sharpness(z: ArrayLike, won: ArrayLike, mean: float = 1.0, sd: float = 24**-0.5) -> float:
    """What to multiply margins over their deviations by, so that `win_chance` fits who won.

    The normal prior keeps a short history from making it overconfident.
    """
    from scipy.optimize import minimize_scalar
    from scipy.special import log_ndtr

    for_winner = np.where(won, 1, -1) * np.asarray(z, dtype=float)

    def cost(sharpness: float) -> float:
        return ((sharpness - mean) / sd) ** 2 / 2 - log_ndtr(sharpness * for_winner).sum()

    return round(float(minimize_scalar(cost, bounds=(0.2, 3)).x), 4)
