"""The pre-game champion: a blend of scores and plays, and a normal curve from margin to chance."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from shared.ratings.normal import normal_cdf

c = pl.col
PRIOR_WEIGHTS, PRIOR_SCALE = np.array([1.0, 0.4]), 0.85
"""Where the fit starts from, and stays when there are few seasons or no plays."""
MARGIN_SD, WEIGHT_SD = 16, 0.1
RECENT_SEASONS = 10


@dataclass(frozen=True)
class Champion:
    score_weight: float
    play_weight: float
    scale: float

    @classmethod
    def fit(cls, features: pl.DataFrame) -> Self:
        """Margins settle the blend, since they say more than wins do. Wins settle the scale."""
        from scipy.optimize import minimize_scalar
        from scipy.special import log_ndtr

        games = features.filter(c("between_fbs"), c("season") > c("season").max() - RECENT_SEASONS)
        x, margin = games.select("score_margin", "play_edge").to_numpy(), games["margin"].to_numpy()
        ridge = (MARGIN_SD / WEIGHT_SD) ** 2
        weights = np.linalg.solve(x.T @ x + ridge * np.eye(2), x.T @ margin + ridge * PRIOR_WEIGHTS)
        z = np.sign(margin) * (x @ weights) / games["deviation"].to_numpy()

        def loss(scale: float) -> float:
            return ((scale - PRIOR_SCALE) / WEIGHT_SD) ** 2 / 2 - log_ndtr(scale * z).sum()

        return cls(*weights.round(6).tolist(), round(float(minimize_scalar(loss, bounds=(0.3, 2)).x), 4))

    def blend(self, by_scores: str, by_plays: str) -> pl.Expr:
        """The champion's margin, rating or home advantage, from the filter's two columns for it."""
        return self.score_weight * c(by_scores) + self.play_weight * c(by_plays)

    def predict(self, features: pl.DataFrame) -> np.ndarray:
        z = features.select(self.scale * self.blend("score_margin", "play_edge") / c("deviation")).to_series()
        return normal_cdf(z.to_numpy())
