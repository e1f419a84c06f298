"""The published win-probability model: an additive model in expected score difference and time."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from cfb_assets.plays.models.multinomial import Multinomial
from cfb_assets.plays.models.state import HALF, POINTS, States, sigmoid
from cfb_assets.plays.settings import GamSettings

GRID = np.linspace(0, 1, 361)


@dataclass(frozen=True)
class WinProbabilityGam:
    next_score: Multinomial
    linear: np.ndarray
    curves: np.ndarray
    """Each smooth on the GRID, which is far quicker to read than its splines."""

    @classmethod
    def fit(cls, snaps: pl.DataFrame, next_score: Multinomial, settings: GamSettings) -> Self:
        from statsmodels.gam.api import BSplines, GLMGam
        from statsmodels.genmod.families import Binomial

        snaps = snaps.gather_every(1 + snaps.height // settings.snaps)
        linear, smooth = _terms(next_score, States.of(snaps))
        knots = [{"spacing": "equal", "lower_bound": 0, "upper_bound": 1}] * 4
        splines = BSplines(smooth.T, df=[settings.basis] * 4, degree=[3] * 4, knot_kwds=knots)
        won = snaps["offense_won"].cast(float).to_numpy()
        fitted = GLMGam(won, linear.T, splines, alpha=[settings.smoothing] * 4, family=Binomial()).fit().params
        weights = np.split(fitted[len(linear) :], 4)
        curves = [spline.transform(GRID) @ part for spline, part in zip(splines.smoothers, weights, strict=True)]
        return cls(next_score, fitted[: len(linear)], np.array(curves))

    def predict(self, frame: pl.DataFrame) -> np.ndarray:
        return self.chance(States.of(frame))

    def chance(self, states: States) -> np.ndarray:
        linear, smooth = _terms(self.next_score, states)
        logit = self.linear @ linear + sum(np.interp(x, GRID, y) for x, y in zip(smooth, self.curves, strict=True))
        return sigmoid(logit)


def _terms(next_score: Multinomial, s: States) -> tuple[np.ndarray, np.ndarray]:
    """The linear terms, and the four smoothed ones, scaled to lie between 0 and 1."""
    expected_lead = s.lead + next_score.probabilities(s) @ POINTS
    # Nearly all of this ratio lies close to zero, so its knots are spaced on a log-like scale.
    ratio = np.arcsinh(expected_lead / (s.game_seconds.clip(0) + 1) * 200)
    halves = [s.half == 1, s.half == 2]
    smooth = [expected_lead / 90 + 0.5, ratio / 14 + 0.5, *(s.seconds / HALF * half for half in halves)]
    phases = [half & ((s.seconds < 120) == closing) for half in halves for closing in (False, True)]
    timeouts = [left * phase for left in (s.timeouts, s.opp_timeouts) for phase in phases]
    return np.array([*halves, *timeouts], float), np.array(smooth).clip(0, 1)
