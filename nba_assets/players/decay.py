"""Running sums that forget, by a different amount at each step."""

import numba
import numpy as np


@numba.njit(cache=True)
def decayed_sums(values: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """Row i is `values[i]` plus `kept[i]` times row i - 1. A zero in `kept` starts afresh."""
    sums = values.copy()
    for row in range(1, len(sums)):
        for column in range(sums.shape[1]):
            sums[row, column] += kept[row] * sums[row - 1, column]
    return sums
