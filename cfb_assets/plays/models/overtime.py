"""Overtime: a possession each from the 25, with no clock, until one team has more to show for it."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from cfb_assets.plays.models.grid import FIRST_AND_TEN, SPOT, SPOTS, Grid, Sequels, corners, read, shares
from cfb_assets.plays.models.state import OVERTIME_SPOT, States

DEFICITS = np.arange(9)
SHOOT_OUTS_FROM = 2021
LONGEST_DRIVE = 20


def must_go_for_two(s: States) -> np.ndarray:
    """From the third overtime or, since shoot-outs took that one's place, from the second."""
    return s.overtime_possession > np.where(s.season >= SHOOT_OUTS_FROM, 2, 4)


def chance_in_overtime(grid: Grid, s: States) -> np.ndarray:
    """Another period is worth half to each of two even teams."""
    column = np.where(s.overtime_possession % 2, len(DEFICITS), -s.lead.clip(-DEFICITS[-1], 0)).astype(int)
    even = np.where(must_go_for_two(s), *(read(_table(grid, forced), *corners(s), column) for forced in (True, False)))
    return grid.between_teams(even, s)


@lru_cache(maxsize=4)
def _table(grid: Grid, forced: bool) -> np.ndarray:
    """A column for the second possession at each of the DEFICITS, and a last one for the first possession."""
    second = _possession(grid, forced, lambda points: np.sign(points - DEFICITS) / 2 + 0.5)
    reply = shares(OVERTIME_SPOT, SPOTS) @ second[0, FIRST_AND_TEN]
    return np.concatenate([second, _possession(grid, forced, lambda points: 1 - reply[[points]])], axis=-1)


def _possession(grid: Grid, forced: bool, worth: Callable[[int], np.ndarray]) -> np.ndarray:
    touchdown = grid.kicking.after_best_try(worth(6), worth(6 if forced else 7), worth(8))
    values = np.broadcast_to(worth(0), (4, len(SPOT), len(touchdown)))
    theirs = values[0, FIRST_AND_TEN]
    for _ in range(LONGEST_DRIVE):
        values = grid.best_call(Sequels(values[1:], values[1:], values[0, FIRST_AND_TEN], theirs, touchdown, worth(3)))
    return values
