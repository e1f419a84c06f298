"""Fit the filter's settings by Gauss-Newton steps on the log loss of the development matches."""

from dataclasses import asdict, astuple

import numpy as np
import polars as pl
from scipy.optimize import least_squares

from shared.errors import PressboxError
from tennis_assets.matches.timing import QUALIFYING
from tennis_assets.models.champion import NEAR_THE_TOUR
from tennis_assets.ratings.conditions import LOWER_LEVEL, Conditions
from tennis_assets.ratings.strength import LOG_ODDS, evidence, strength
from tennis_assets.ratings.timeline import Timeline
from tennis_assets.settings import Settings

c = pl.col

WARM_UP_YEARS = 2
FEWEST_MATCHES = 1000
RESTRAINT = 1.5  # against settings that the matches barely tell apart


def calibrate(
    matches: pl.DataFrame, start: Settings, through: int, steps: int = 6
) -> tuple[pl.DataFrame, float, float]:
    """Each setting's old and new value, and the log loss with each. Main-tour matches count only to `through`."""
    line = Timeline.of(matches)
    year = c("date").dt.year()
    warm = year >= year.min().over("level") + WARM_UP_YEARS
    weight = pl.when(LOWER_LEVEL | QUALIFYING).then(0.5).when(year <= through).then(1.0).otherwise(0.0)
    importance = line.column(pl.when(warm & NEAR_THE_TOUR).then(weight).otherwise(0.0)).ravel()
    rows = np.flatnonzero(importance)
    if len(rows) < FEWEST_MATCHES:
        raise PressboxError(f"Tuning needs {FEWEST_MATCHES:,} matches up to --through {through}, after a warm-up.")
    seen = evidence(Conditions(line))
    values = np.array(astuple(start))
    signed = np.array([name.startswith("drift") for name in asdict(start)])

    def settings(moves: np.ndarray) -> Settings:
        return Settings(*np.where(signed, values + 0.3 * moves, values * np.exp(moves)).tolist())

    def losses(moves: np.ndarray) -> np.ndarray:
        rated = strength(seen, settings(moves))
        gap = (rated.total[rows, 0] - rated.total[rows, 1]) / np.sqrt(1 + 0.4 * rated.variance[rows].sum(axis=1))
        return importance[rows] * np.logaddexp(0, -1.1 * LOG_ODDS * seen.length[rows] * gap)

    def residuals(shifted: np.ndarray) -> np.ndarray:
        return np.append(np.sqrt(2 * losses(shifted - 1)), np.sqrt(RESTRAINT) * (shifted - 1))

    # The solver's differences are relative, so the moves are counted from 1 rather than from 0.
    moves = least_squares(residuals, np.ones(len(values)), diff_step=0.01, max_nfev=steps).x - 1
    before, after = (float(losses(tried).sum() / importance.sum()) for tried in (0 * moves, moves))
    table = pl.DataFrame({"setting": list(asdict(start)), "now": values, "refitted": astuple(settings(moves))})
    return table, before, after
