"""A selection committee: it scores each team's résumé, with some noise, and takes the best."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from shared.ratings.logistic import fit_logistic

c = pl.col


@dataclass(frozen=True)
class Committee:
    weights: dict[str, float]

    @classmethod
    def fit(cls, resumes: pl.DataFrame, priors: Mapping[str, tuple[float, float]]) -> "Committee":
        """From past teams' `season`, terms and `place`: a rank or seed line, null for those left out.

        It learns from each pair that a committee put in order. A team with `automatic` (optional) was not preferred
        to those left out. `priors` has each term's mean and standard deviation, and is all there is with no seasons.
        """
        seasons = [_ordered_pairs(teams, list(priors)) for teams in resumes.partition_by("season")]
        mean, sd = np.array(list(priors.values()), dtype=float).T
        x = np.concatenate([np.empty((0, len(priors))), *(gaps for gaps, _, _ in seasons)])
        importance = np.repeat([share for _, _, share in seasons], [len(gaps) for gaps, _, _ in seasons])
        weights = fit_logistic(x, np.ones(len(x)), mean, sd**-2, importance)
        return cls(dict(zip(priors, weights, strict=True)))

    def predict(self, resumes: pl.DataFrame | Mapping[str, np.ndarray], /) -> np.ndarray:
        """Scores without noise, from a frame or from arrays of teams x seasons (or teams x 1)."""
        return np.asarray(sum(weight * np.asarray(resumes[term]) for term, weight in self.weights.items()))

    def losses(self, teams: pl.DataFrame) -> np.ndarray:
        """For each team that had a place in one season, its part of the log loss that `fit` lowers."""
        gaps, above, share = _ordered_pairs(teams, list(self.weights))
        missed = np.logaddexp(0, -gaps @ list(self.weights.values()))
        return share * np.bincount(above, missed, teams.height)[teams["place"].is_not_null()]

    def judge(self, resumes: Mapping[str, np.ndarray], rng: np.random.Generator, noise: float = 1.0) -> np.ndarray:
        """Scores as one committee in each simulated season might give them.

        With Gumbel noise of scale 1, the gap between two scores is the log-odds of their order, as it was in the fit.
        """
        score = self.predict(resumes)
        return score - noise * np.log(rng.standard_exponential(score.shape, dtype=np.float32) + 1e-30)


def _ordered_pairs(teams: pl.DataFrame, names: list[str]) -> tuple[np.ndarray, np.ndarray, float]:
    """Each pair's gap in these terms, its better team, and what a pair counts for: a team was judged only once."""
    terms = teams.select(c(names).cast(pl.Float64)).to_numpy()
    place = teams["place"].cast(pl.Float64).fill_null(np.inf).to_numpy()
    automatic = teams["automatic"].fill_null(False).to_numpy() if "automatic" in teams else np.False_
    above, below = np.nonzero((place[:, None] < place) & ~(np.c_[automatic] & np.isinf(place)))
    return terms[above] - terms[below], above, 1 / max(teams["place"].count(), 1)


def select(score: np.ndarray, size: int, automatic: np.ndarray | None = None) -> np.ndarray:
    """Places x seasons: the `automatic` teams and the best of the rest, `size` in all, in order of score."""
    by_season = np.ascontiguousarray(-score.T)
    claim = by_season if automatic is None else np.where(automatic.T, -np.inf, by_season)
    chosen = np.argpartition(claim, size - 1, axis=1)[:, :size]
    return np.take_along_axis(chosen, np.take_along_axis(by_season, chosen, 1).argsort(axis=1), 1).T


def seed_counts(field: np.ndarray, teams: int) -> np.ndarray:
    """Teams x places: in how many seasons each team holds each place of a `select`ed field."""
    return np.column_stack([np.bincount(place, minlength=teams) for place in field])
