"""Runs and passes, as they turn out: the yards that they gain and the time that they take."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from cfb_assets.plays.models.state import PLAY_SECONDS, States, sigmoid
from cfb_assets.plays.settings import PriorSettings
from shared.ratings.logistic import fit_logit

c = pl.col
RUN, PASS = 0, 1
GAINS = np.arange(-12, 60)
INCOMPLETE, TURNOVER = len(GAINS), len(GAINS) + 1
OPEN_FIELD = 50
EXTRA_YARDS = (0, 1, 2, 5, 12)
"""Equally likely gains beyond the line to gain, on a converted fourth down."""


@dataclass(frozen=True)
class Scrimmage:
    conversion: np.ndarray
    """Coefficients for gaining the distance."""
    scoring: np.ndarray
    """Coefficients for a touchdown, by RUN and PASS."""
    gains: np.ndarray
    """By RUN and PASS, the open-field chance of each of GAINS, of INCOMPLETE and of TURNOVER."""
    run_off: np.ndarray
    """Short of a first down and past it, the chance that a hurrying team loses 0 to 3 plays' time before its next."""

    @classmethod
    def fit(cls, snaps: pl.DataFrame, priors: PriorSettings) -> Self:
        """`snaps` are in order of play. Passes are those that the defence expects, as it does at the end of a half."""
        hurrying = (c("half") == 2) & (c("seconds") < 300) & (c("lead") < 0)
        tried = snaps.filter(c("kind").is_in(["rush", "pass"])).with_columns(c("yards_gained").fill_null(0))
        kinds = tried.filter(kind="rush"), tried.filter(c("kind") == "pass", (c("down") >= 3) | hurrying)
        # Third downs fill in the distances that few teams try on fourth.
        needed = tried.filter(c("down") >= 3)
        converted = needed.select((c("score") == 7) | (c("kept_ball") & (c("yards_gained") >= c("distance"))))
        return cls(
            conversion=_coefficients(_conversion_terms(States.of(needed)), converted.to_series()),
            scoring=np.array(
                [_coefficients(_scoring_terms(k["yards_to_goal"].to_numpy()), k["score"] == 7) for k in kinds]
            ),
            gains=np.array([_gains(kind) for kind in kinds]),
            run_off=_run_off(snaps, hurrying, priors),
        )

    def converts(self, states: States) -> np.ndarray:
        return sigmoid(_conversion_terms(states) @ self.conversion)

    def scores(self, kind: int, yards_to_goal: np.ndarray) -> np.ndarray:
        return sigmoid(_scoring_terms(yards_to_goal) @ self.scoring[kind])

    def fourth_down(self, states: States) -> tuple[np.ndarray, np.ndarray]:
        """The chance of a touchdown, and of a first down short of one."""
        converts = self.converts(states)
        scores = np.minimum(self.scores(PASS, states.yards_to_goal), converts)
        scores = np.where(states.distance >= states.yards_to_goal, converts, scores)
        return scores, converts - scores


def _coefficients(terms: np.ndarray, happened: pl.Series) -> np.ndarray:
    return fit_logit(terms, happened.to_numpy(), penalty=0.1).coefficients[0]


def _conversion_terms(s: States) -> np.ndarray:
    cramped = np.exp((s.distance - s.yards_to_goal) / 8)
    return np.array([np.ones(len(s)), np.log(s.distance), s.distance, cramped, s.down == 4, s.expected_margin]).T


def _scoring_terms(yards_to_goal: np.ndarray) -> np.ndarray:
    return np.array([np.ones(len(yards_to_goal)), np.log(yards_to_goal), np.log(yards_to_goal + 8.0)]).T


def _gains(plays: pl.DataFrame) -> np.ndarray:
    plays = plays.filter(c("yards_to_goal") >= OPEN_FIELD, c("down") < 4)
    outcome = (
        pl.when(~c("kept_ball") & (c("score") != 7))
        .then(TURNOVER)
        .when(c("kind") == "pass", c("yards_gained") == 0)
        .then(INCOMPLETE)
        .otherwise(c("yards_gained").clip(GAINS[0], GAINS[-1]) - GAINS[0])
    )
    counts = np.bincount(plays.select(outcome).to_series(), minlength=TURNOVER + 1) + 0.01
    return counts / counts.sum()


def _run_off(snaps: pl.DataFrame, hurrying: pl.Expr, priors: PriorSettings) -> np.ndarray:
    """The feed does not say who got out of bounds, so this is read from the clock."""
    same = (c(name) == c(name).shift(-1) for name in ("drive", "timeouts", "opp_timeouts", "game_id"))
    timed = c("clock_known") & c("clock_known").shift(-1) & c("seconds").is_between(30, 120)
    pairs = snaps.with_columns(lost=((-c("seconds").diff(1).shift(-1)) / PLAY_SECONDS).round().clip(1, 4).cast(int) - 1)
    pairs = pairs.filter(hurrying, timed, c("yards_gained") != 0, *same)
    first_down = (pairs["yards_gained"] >= pairs["distance"]).to_numpy()
    seen = [np.bincount(pairs["lost"].to_numpy()[first_down == past], minlength=4) for past in (False, True)]
    counts = np.array(seen) + np.reshape(priors.run_off, (2, 4))
    return counts / counts.sum(axis=1, keepdims=True)
