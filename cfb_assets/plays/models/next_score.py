"""The next-score champion. It learns with the teams' strength in view, so that it can value plays without it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from cfb_assets.plays.models.network import Network, Ordering, train
from cfb_assets.plays.models.state import HALF, POINTS, States
from cfb_assets.plays.settings import InGameSettings, InputSettings
from shared.ratings.logistic import chunks, softmax

MOST_PAIRS = 150_000


@dataclass(frozen=True)
class NextScore:
    network: Network
    scales: InputSettings

    @classmethod
    def fit(cls, snaps: pl.DataFrame, settings: InGameSettings) -> Self:
        states = States.of(snaps)
        targets = snaps["next_score"].to_numpy() == POINTS[:, None]
        return cls(
            train(_inputs(states, settings.inputs), targets, _ordering(states, settings), settings.next_score),
            settings.inputs,
        )

    def probabilities(self, states: States, even: bool = False) -> np.ndarray:
        """One row for each state, and one column for each of NEXT_SCORES."""
        p = np.empty((len(POINTS), len(states)), np.float32)
        for rows in chunks(len(states), 4096):
            p[:, rows] = softmax(self.network.logits(_inputs(states[rows], self.scales, even)))
        return p.T

    def predict(self, frame: pl.DataFrame) -> np.ndarray:
        return self.probabilities(States.of(frame))


def _inputs(s: States, scales: InputSettings, even: bool | np.ndarray = False) -> np.ndarray:
    """The lead enters twice: as what a team must do late on, and as a sign of how good it is."""
    strength = [s.rating_margin / 15, np.clip(s.lead, -50, 50) / 16, s.venue / 2]
    return np.vstack([state_inputs(s, scales), np.array(strength) * np.logical_not(even)])


def state_inputs(s: States, scales: InputSettings) -> np.ndarray:
    """Each brought to about unit size, for the first layer to weigh. Logarithms spread out the extremes."""
    log_seconds, late = np.log(s.seconds + 5), (s.half - 1) * np.exp(-s.seconds / scales.late)
    closing = np.exp(-s.seconds / scales.closing)
    return np.array(
        [
            (s.yards_to_goal - 50) / 25,
            np.log(s.yards_to_goal + 1) - 3.7,
            np.exp((s.yards_to_goal - 99) / 6) * 2,
            (np.log(np.minimum(s.distance, 40)) - 1.9) * 1.5,
            s.distance / s.yards_to_goal * 2 - 0.5,
            s.down - 2,
            s.down == 3,
            (s.down == 4) * np.float32(2),
            s.seconds / 500 - 1.8,
            log_seconds - 6.4,
            closing * 3,
            s.half * 2 - 3,
            np.tanh(s.lead / 2) * late * 3,
            np.tanh((s.lead + 3.5) / 2) * late * 3,
            np.tanh(s.lead / 12) * late * 3,
            (s.timeouts - 1.5) * closing,
            (s.opp_timeouts - 1.5) * closing,
        ],
        np.float32,
    )


def _ordering(states: States, settings: InGameSettings) -> Ordering:
    """Nearer the goal, an earlier down and a shorter distance are better, in rare states as much as in common ones."""
    rng, size = np.random.default_rng(0), min(2 * len(states), MOST_PAIRS)
    spot, down = rng.integers(1, 100, size), rng.integers(1, 5, size)
    spot = np.where(rng.random(size) < 0.2, rng.integers(1, 16, size), spot)
    distance = np.minimum(np.where(rng.random(size) < 0.6, rng.integers(1, 11, size), rng.integers(1, 31, size)), spot)
    worse = states[rng.integers(len(states), size=size)].but(yards_to_goal=spot, down=down, distance=distance)
    change = rng.integers(3, size=size)
    nearer = np.maximum(spot - 2 * (change == 0), 1)
    better = worse.but(
        yards_to_goal=nearer,
        down=np.maximum(down - (change == 1), 1),
        distance=np.clip(distance - (change == 2), 1, nearer),
    )
    even = rng.random(size) < 0.7
    low, high = (_inputs(side, settings.inputs, even) for side in (worse, better))
    differ = (low != high).any(axis=0)
    gap = np.choose(change, settings.least_gains) * np.minimum(worse.seconds / (HALF / 10), 1)
    return Ordering(low[:, differ], high[:, differ], gap[differ], POINTS)
