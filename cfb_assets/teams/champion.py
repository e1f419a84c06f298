"""The pre-game champion: a linear model of the margin, and a normal curve from margin to chance."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from shared.ratings.normal import normal_cdf

c = pl.col
PRIORS = {
    "score_margin": (1.0, 0.1),
    "play_edge": (0.4, 0.1),
    "at_home": (0.0, 0.5),
    "rest": (0.0, 0.1),
    "last_opponent": (0.0, 0.03),
}
"""Each weight's mean and standard deviation before the fit, which is all there is with one season, or no plays."""
PRIOR_SCALE, SCALE_SD, MARGIN_SD = 0.85, 0.1, 16
USUAL_VARIANCE = 160
RECENT_SEASONS = 10


@dataclass(frozen=True)
class Champion:
    weights: dict[str, float]
    scale: float

    @classmethod
    def fit(cls, features: pl.DataFrame) -> Self:
        """Margins settle the blend, since they say more than wins do. Wins settle the scale."""
        from scipy.optimize import minimize_scalar
        from scipy.special import log_ndtr

        games = features.filter(c("between_fbs"), c("season") > c("season").max() - RECENT_SEASONS)
        x, margin = games.select(*PRIORS).cast(pl.Float64).to_numpy(), games["margin"].to_numpy()
        means, doubts = np.array(list(PRIORS.values())).T
        ridge = (MARGIN_SD / doubts) ** 2
        weights = np.linalg.solve(x.T @ x + np.diag(ridge), x.T @ margin + ridge * means)
        unscaled = cls(dict(zip(PRIORS, weights.round(6).tolist(), strict=True)), scale=1)
        z = np.sign(margin) * unscaled._z(games)

        def loss(scale: float) -> float:
            return ((scale - PRIOR_SCALE) / SCALE_SD) ** 2 / 2 - log_ndtr(scale * z).sum()

        return cls(unscaled.weights, round(float(minimize_scalar(loss, bounds=(0.3, 2)).x), 4))

    @property
    def margin(self) -> pl.Expr:
        return pl.sum_horizontal(weight * c(name) for name, weight in self.weights.items())

    def blend(self, by_scores: str, by_plays: str) -> pl.Expr:
        """A rating or a home advantage on the scale of `margin`, from the filter's two columns for it."""
        return self.weights["score_margin"] * c(by_scores) + self.weights["play_edge"] * c(by_plays)

    def variance(self, filtered: pl.Expr) -> pl.Expr:
        """The filter overstates how much games differ in their uncertainty, so it is believed by half."""
        return (filtered + USUAL_VARIANCE) / 2 / self.scale**2

    def predict(self, features: pl.DataFrame) -> np.ndarray:
        return normal_cdf(self._z(features))

    def _z(self, features: pl.DataFrame) -> np.ndarray:
        return features.select(self.margin / self.variance(c("deviation") ** 2).sqrt()).to_series().to_numpy()
