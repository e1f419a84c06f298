"""Tables and ranges from simulated seasons. Arrays are teams x seasons."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike


def places(keys: Sequence[np.ndarray], group: ArrayLike = 0) -> np.ndarray:
    """Each team's place in its group, from 0. More is better, and each key breaks the ties of those before it.

    A tie on every key goes to the earlier team, so end with lots or a rating.
    """
    keys = np.broadcast_arrays(*keys)
    place: np.ndarray = np.zeros(keys[0].shape, np.int16)
    group = np.broadcast_to(group, len(place))
    for members in (np.flatnonzero(group == name) for name in np.unique(group)):
        own, ahead = [key[members] for key in reversed(keys)], np.zeros((len(members), place.shape[1]), np.int16)
        # Comparing pairs is quicker than sorting each season, at the size of a conference.
        for rival in range(len(members)):
            behind = (np.arange(len(members)) > rival)[:, None]
            for key in own:
                behind = (key < key[rival]) | (behind & (key == key[rival]))
            ahead += behind
        place[members] = ahead
    return place


def in_order(key: np.ndarray) -> np.ndarray:
    """Rows x seasons: the teams from the least whole `key` up. Sorting with the team in the low bits beats argsort."""
    bits = len(key).bit_length()
    packed = key.T.astype(np.int64, order="C")
    packed <<= bits
    packed |= np.arange(len(key))
    packed.sort()
    return np.bitwise_and(packed.T, 2**bits - 1, order="C")


def histogram(values: np.ndarray, size: int) -> np.ndarray:
    """Teams x size: in how many seasons each team had each whole value below `size`. Greater ones are left out."""
    cells = np.minimum(values, size).astype(np.intp) + (size + 1) * np.arange(len(values))[:, None]
    return np.bincount(cells.ravel(), minlength=len(values) * (size + 1)).reshape(len(values), -1)[:, :size]


def likely_range(shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each team's 80% range, from the mean of a `histogram`."""
    # Placing each whole number at the middle of its share keeps the range at 80% on average, not above.
    percentile = shares.cumsum(axis=1) - shares / 2
    return (percentile < 0.1).sum(axis=1), (percentile <= 0.9).sum(axis=1) - 1
