"""Elo over games in their order of play."""

from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import ArrayLike


class EloRun(NamedTuple):
    before_a: np.ndarray
    before_b: np.ndarray
    expected: np.ndarray
    """Side a's expected score."""
    after_a: np.ndarray
    after_b: np.ndarray
    final: np.ndarray
    """By competitor."""


def elo(
    a: ArrayLike,
    b: ArrayLike,
    score: ArrayLike,
    *,
    k: ArrayLike = 20.0,
    k_b: ArrayLike | None = None,
    advantage: ArrayLike = 0.0,
    keep_a: ArrayLike = 1.0,
    keep_b: ArrayLike = 1.0,
    shift_a: ArrayLike = 0.0,
    shift_b: ArrayLike = 0.0,
    shift_above: float = -np.inf,
    initial: float = 1500.0,
    scale: float = 400.0,
    ratings: np.ndarray | None = None,
) -> EloRun:
    """Rate competitors numbered from 0. `score` is side a's share of the game, or NaN if it is not played.

    Every ArrayLike setting is one number, or one for each game. Before a game a rating keeps `keep` of its distance
    from `initial` and then, if it is over `shift_above`, moves by `shift` for good. `advantage` is side a's, for that
    game only. To update once per set, score the share of sets and multiply K by their number. To go on from
    earlier games, pass their `ratings` by competitor, which are changed in place.

    >>> elo([0], [1], [1.0]).final.tolist()
    [1510.0, 1490.0]
    """
    first, second = np.asarray(a, dtype=np.int64), np.asarray(b, dtype=np.int64)
    if first.shape != second.shape or min(first.min(initial=0), second.min(initial=0)) < 0:
        raise ValueError("a and b must be equally long, and number competitors from 0")
    competitors = max(first.max(initial=-1), second.max(initial=-1)) + 1
    ratings = np.full(competitors, float(initial)) if ratings is None else ratings
    if len(ratings) < competitors:
        raise ValueError("ratings must have a place for every competitor")
    settings = (score, k, k if k_b is None else k_b, advantage, keep_a, keep_b, shift_a, shift_b)
    per_game = (np.broadcast_to(np.asarray(setting, dtype=np.float64), first.shape) for setting in settings)
    out = np.empty((5, len(first)))
    _run(first, second, *per_game, float(shift_above), float(initial), np.log(10) / scale, ratings, out)
    return EloRun(out[0], out[1], out[2], out[3], out[4], ratings)


_Ints = numba.types.Array(numba.int64, 1, "A", readonly=True)
_Floats = numba.types.Array(numba.float64, 1, "A", readonly=True)


# One explicit signature, so that scalars and arrays share a single compilation.
@numba.njit((_Ints, _Ints, *[_Floats] * 8, *[numba.float64] * 3, numba.float64[::1], numba.float64[:, ::1]), cache=True)
def _run(
    a: np.ndarray, b: np.ndarray, score: np.ndarray, k_a: np.ndarray, k_b: np.ndarray, advantage: np.ndarray,
    keep_a: np.ndarray, keep_b: np.ndarray, shift_a: np.ndarray, shift_b: np.ndarray,
    shift_above: float, initial: float, slope: float, ratings: np.ndarray, out: np.ndarray,
) -> None:  # fmt: skip
    for game in range(len(a)):
        first = initial + keep_a[game] * (ratings[a[game]] - initial)
        second = initial + keep_b[game] * (ratings[b[game]] - initial)
        first += shift_a[game] if first > shift_above else 0.0
        second += shift_b[game] if second > shift_above else 0.0
        expected = 1.0 / (1.0 + np.exp(slope * (second - first - advantage[game])))
        surprise = 0.0 if np.isnan(score[game]) else score[game] - expected
        out[0, game], out[1, game], out[2, game] = first, second, expected
        out[3, game] = ratings[a[game]] = first + k_a[game] * surprise
        out[4, game] = ratings[b[game]] = second - k_b[game] * surprise
