"""The learned part of win probability: a logistic model of a drifting score, corrected by a network near the end."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from cfb_assets.plays.models.network import Network, Ordering, train
from cfb_assets.plays.models.next_score import NextScore, state_inputs
from cfb_assets.plays.models.state import HALF, POINTS, States, sigmoid
from cfb_assets.plays.settings import InGameSettings, InputSettings
from shared.ratings.logistic import chunks, fit_logit

MOST_SNAPS = 60_000


@dataclass(frozen=True)
class WinProbability:
    next_score: NextScore
    coefficients: np.ndarray
    correction: Network

    @classmethod
    def fit(cls, snaps: pl.DataFrame, scoring: NextScore, settings: InGameSettings) -> Self:
        """`snaps` are in order of play, and have `expected_margin`."""
        states = States.of(snaps)
        terms = logit_terms(scoring, states)
        coefficients = fit_coefficients(snaps, terms, settings)
        inputs, ordering = (
            _inputs(coefficients @ terms, states, scoring.scales),
            _ordering(scoring, coefficients, states),
        )
        target = _smoothed_outcome(snaps, sigmoid(inputs[0]), settings.hindsight)
        network = train(inputs, np.array([1 - target, target]), ordering, settings.wins, offset=True)
        return cls(scoring, coefficients, network)

    def chance(self, states: States) -> np.ndarray:
        """The offence's chance of winning, with time on the clock."""
        logit = np.empty(len(states))
        for rows in chunks(len(states), 4096):
            base = self.coefficients @ logit_terms(self.next_score, states[rows])
            logit[rows] = _corrected(self.correction, _inputs(base, states[rows], self.next_score.scales))
        return sigmoid(logit)


def fit_coefficients(snaps: pl.DataFrame, terms: np.ndarray, settings: InGameSettings) -> np.ndarray:
    """On results first, and then on the model's own later forecasts."""
    coefficients = _fit_logit(terms, snaps["offense_won"].to_numpy())
    for _ in range(settings.refits):
        coefficients = _fit_logit(terms, _smoothed_outcome(snaps, sigmoid(coefficients @ terms), settings.hindsight))
    return coefficients


def _fit_logit(terms: np.ndarray, target: np.ndarray) -> np.ndarray:
    """A snap is a win and a loss, weighted by its target. Neighbours tell much the same, so a sample will do."""
    every = 1 + len(target) // MOST_SNAPS
    x, won = terms.T[::every], target[::every].astype(float)
    labels, weights = np.repeat([1, 0], len(won)), np.concatenate([won, 1 - won])
    fitted = fit_logit(np.vstack([x, x]), labels, weights, penalty=1 + 1e6 / len(target) / every)
    return fitted.coefficients[0].astype(np.float32)


def _corrected(network: Network, inputs: np.ndarray) -> np.ndarray:
    loses, wins = network.logits(inputs)
    return inputs[0] + wins - loses


def logit_terms(scoring: NextScore, s: States) -> np.ndarray:
    """A lead counts in proportion to the root of the time left, and a better team's edge to the time itself."""
    p = scoring.probabilities(s).T
    points, left = POINTS @ p, s.game_seconds / (2 * HALF)
    root = np.sqrt(left + 0.01)
    # The chance of winning after each possible next score, which knows that 3 behind is not 4 behind.
    time_after = np.where(POINTS[:, None] == 0, (2 - s.half) / 2, left)
    deviation = scoring.scales.game_spread * np.sqrt(time_after + 0.002)
    ahead = (s.lead + POINTS[:, None] + s.expected_margin * time_after) / deviation
    mixed = (p / (1 + np.exp(-ahead.clip(-12, 12)))).sum(axis=0).clip(1e-5, 1 - 1e-5)
    logit = np.log(mixed / (1 - mixed))
    return np.array(
        [
            logit,
            logit * abs(logit),
            (s.lead + points) / root,
            s.lead + points,
            s.lead / root,
            s.expected_margin * left / root,
            (s.rating_margin - s.expected_margin) * left / root,
            s.form * left / root,
            s.venue * left / root,  # spreads have flattered home teams a little
            (s.timeouts - s.opp_timeouts) * (s.half - 1),
            (2 * s.receives_second_half - 1) * (2 - s.half),
        ],
        np.float32,
    )


def _inputs(base_logit: np.ndarray, s: States, scales: InputSettings) -> np.ndarray:
    late = (s.half - 1) * np.exp(-s.seconds / scales.late)
    # Three kneel-downs, less what the other side's timeouts save.
    can_run_off = (4 - s.down - s.opp_timeouts).clip(0) * 40 + (4 - s.down) * 3
    kneeling = (s.half - 1) * (s.lead > 0) / (1 + np.exp(((s.seconds - can_run_off) / 15).clip(max=30)))
    steps = [np.tanh(s.lead + edge) * late * 2 for edge in (8.5, 7.5, 6.5, 2.5, 0.5, -0.5, -3.5, -7.5)]
    extra = [
        base_logit,
        s.expected_margin / 15,
        np.clip(s.lead, -50, 50) / 16,
        s.receives_second_half,
        kneeling * 3,
        *steps,
    ]
    return np.vstack([np.array(extra, np.float32), state_inputs(s, scales)])


def _smoothed_outcome(snaps: pl.DataFrame, forecast: np.ndarray, hindsight: float) -> np.ndarray:
    """A fading mean of the game's later forecasts, ending in its result: the TD(lambda) target.

    All of a game's plays share one result, so a model fitted to results alone learns games by heart.
    """

    def flip(chance: pl.Expr) -> pl.Expr:
        return pl.when("offense_is_home").then(chance).otherwise(1 - chance)

    later = flip(pl.col("forecast")).shift(-1).fill_null(flip(pl.col("offense_won").cast(pl.Float64)))
    faded = later.reverse().ewm_mean(alpha=1 - hindsight, adjust=False).reverse()
    return snaps.with_columns(forecast=forecast).select(flip(faded.over("game_id"))).to_series().to_numpy()


def _ordering(scoring: NextScore, coefficients: np.ndarray, states: States) -> Ordering:
    """More points, more yards, an earlier down and a timeout in hand never hurt. Half the pairs are late in a game."""
    rng, size = np.random.default_rng(0), min(len(states), MOST_SNAPS)
    s, late = states[rng.integers(len(states), size=size)], rng.random(size) < 0.5
    worse = s.but(
        half=np.where(late, 2, s.half),
        seconds=np.where(late, rng.integers(1, 400, size), s.seconds),
        lead=np.where(late, rng.integers(-17, 17, size), s.lead),
        receives_second_half=s.receives_second_half * ~late,
    )
    change = rng.integers(5, size=size)
    nearer = np.maximum(worse.yards_to_goal - 3 * (change == 0), 1)
    better = worse.but(
        yards_to_goal=nearer,
        distance=np.minimum(worse.distance, nearer),
        lead=worse.lead + (change == 1),
        down=np.maximum(worse.down - (change == 2), 1),
        timeouts=np.minimum(worse.timeouts + (change == 3), 3),
        opp_timeouts=np.maximum(worse.opp_timeouts - (change == 4), 0),
    )
    low, high = (_inputs(coefficients @ logit_terms(scoring, side), side, scoring.scales) for side in (worse, better))
    return Ordering(low, high, np.zeros(size), np.array([0, 1]))
