"""One snap on a coarse grid of downs, distances and spots: what the best call is worth, given what follows it.

Arrays of values have a row for each state of the field, and a column for each of any other circumstances.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from cfb_assets.plays.models.kicking import Kicking, spot_after_miss
from cfb_assets.plays.models.scrimmage import EXTRA_YARDS, GAINS, INCOMPLETE, PASS, RUN, TURNOVER, Scrimmage
from cfb_assets.plays.models.state import States
from cfb_assets.plays.settings import EndgameSettings

SPOTS = np.array([1, 3, 6, 10, 15, 20, 25, 30, 35, 40, 45, 50, 57, 65, 75, 87, 99])
DISTANCES = np.array([1, 3, 6, 10, 17, 32])
SPOT = np.tile(SPOTS, len(DISTANCES))
DISTANCE = np.minimum(np.repeat(DISTANCES, len(SPOTS)), SPOT)
"""SPOT and DISTANCE give each row of one down."""
FIRST_AND_TEN = np.flatnonzero(np.repeat(DISTANCES, len(SPOTS)) == 10)


class Sequels(NamedTuple):
    """The offence's values after each way that a play can end."""

    tackled: np.ndarray
    """By down, from second to fourth, and row, with the clock running."""
    incomplete: np.ndarray
    """The same with the clock stopped."""
    first_down: np.ndarray
    """By spot."""
    theirs: np.ndarray
    """By the other team's spot."""
    touchdown: np.ndarray
    field_goal: np.ndarray


@dataclass(frozen=True, eq=False)
class Grid:
    scrimmage: Scrimmage
    kicking: Kicking
    settings: EndgameSettings

    def between_teams(self, even: np.ndarray, states: States) -> np.ndarray:
        """A chance of winning, from what it would be if the teams were even and nothing freakish happened."""
        even = self.settings.fluke + (1 - 2 * self.settings.fluke) * even
        odds = even * np.exp(self.settings.edge * states.expected_margin)
        return odds / (odds + 1 - even)

    def best_call(self, after: Sequels) -> np.ndarray:
        """By down and row, the most that the offence can get: by running, passing, kneeling, kicking or punting."""
        ends = np.vstack([after.first_down, after.theirs, after.touchdown, after.field_goal])
        calls = [
            short @ after.tackled + incomplete * after.incomplete + ending @ ends
            for short, incomplete, ending in self._plays
        ]
        go, kick, punt = self._fourth_downs @ ends
        early = np.maximum(np.maximum(*calls), np.maximum(after.tackled, kick))
        values = np.concatenate([early, np.maximum(np.maximum(go, kick), punt)[None]])
        # No runner has to score too soon, so being nearer the goal is never worse.
        by_spot = values.reshape(4, len(DISTANCES), len(SPOTS), -1)
        for place in reversed(range(len(SPOTS) - 1)):
            np.maximum(by_spot[:, :, place], by_spot[:, :, place + 1], out=by_spot[:, :, place])
        return values

    @cached_property
    def _plays(self) -> list[tuple[np.ndarray, ...]]:
        """For a run and a pass, the chances of each row of the next down, of an incomplete pass, and of each ending."""
        plays = []
        reached, left = SPOT[:, None] - GAINS, DISTANCE[:, None] - GAINS
        spots, distances = shares(reached, SPOTS), shares(left, DISTANCES)
        for kind in (RUN, PASS):
            scores = self.scrimmage.scores(kind, SPOT)
            p = self.scrimmage.gains[kind] * np.pad(reached > 0, ((0, 0), (0, 2)), constant_values=True)
            p *= ((1 - scores) / p.sum(axis=1))[:, None]
            stalled = p[:, :INCOMPLETE] * (GAINS > 0) * self.settings.stall
            p[:, :INCOMPLETE] -= stalled
            p[:, INCOMPLETE if kind == PASS else -GAINS[0]] += stalled.sum(axis=1)
            tackled = p[:, :INCOMPLETE, None]
            short = (distances * tackled * (left > 0)[..., None]).transpose(0, 2, 1) @ spots
            first_down = (spots * tackled * (left <= 0)[..., None]).sum(axis=1)
            ending = _ending(first_down, p[:, [TURNOVER]] * shares(100 - SPOT, SPOTS), touchdown=scores)
            plays.append(
                tuple(part.astype(np.float32) for part in (short.reshape(len(SPOT), -1), p[:, [INCOMPLETE]], ending))
            )
        return plays

    @cached_property
    def _fourth_downs(self) -> np.ndarray:
        """The chances of each ending on going, kicking and punting."""
        rest = dict.fromkeys(("half", "seconds", "lead", "timeouts", "opp_timeouts", "receives_second_half"), 0)
        fourth = States.of(pl.DataFrame({"distance": DISTANCE, "yards_to_goal": SPOT}).with_columns(down=4, **rest))
        scores, converts = self.scrimmage.fourth_down(fourth)
        first_down = converts[:, None] * shares((SPOT - DISTANCE)[:, None] - EXTRA_YARDS, SPOTS).mean(axis=1)
        go = _ending(first_down, (1 - scores - converts)[:, None] * shares(100 - SPOT, SPOTS), touchdown=scores)
        good, nowhere = self.kicking.field_goal[SPOT], 0 * first_down
        kick = _ending(nowhere, (1 - good)[:, None] * shares(spot_after_miss(SPOT), SPOTS), field_goal=good)
        punt = _ending(nowhere, shares(self.kicking.punt[SPOT], SPOTS))
        return np.array([go, kick, punt], np.float32)


def _ending(
    first_down: np.ndarray, theirs: np.ndarray, touchdown: np.ndarray = 0 * SPOT, field_goal: np.ndarray = 0 * SPOT
) -> np.ndarray:
    return np.column_stack([first_down, theirs, touchdown, field_goal])


def shares(values: np.ndarray | float, nodes: np.ndarray) -> np.ndarray:
    """Each value divided between its two nearest nodes, along a new last axis."""
    place = np.asarray(np.interp(values, nodes, np.arange(len(nodes))))
    return np.maximum(1 - abs(place[..., None] - np.arange(len(nodes))), 0).astype(np.float32)


def corners(s: States) -> tuple[np.ndarray, np.ndarray]:
    """The four rows around each state, counted through all the downs, and their weights in an interpolation."""

    def around(values: np.ndarray, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        place = np.interp(values, nodes, np.arange(len(nodes)))
        below = np.minimum(place.astype(int), len(nodes) - 2)
        return np.array([below, below + 1]), np.array([1 - (place - below), place - below])

    (distance, by_distance), (spot, by_spot) = around(s.distance, DISTANCES), around(s.yards_to_goal, SPOTS)
    rows = (s.down.astype(int) - 1) * len(SPOT) + distance[:, None] * len(SPOTS) + spot
    return rows.reshape(4, -1), (by_distance[:, None] * by_spot).reshape(4, -1)


def read(values: np.ndarray, rows: np.ndarray, weights: np.ndarray, column: np.ndarray) -> np.ndarray:
    """States' values, each from its own column, between its `corners`."""
    return (values.take(rows * values.shape[-1] + column) * weights).sum(axis=0)
