"""From an expected margin to a chance of winning."""

import math

import numpy as np
from numpy.typing import ArrayLike

# The look-up commands use this, and importing SciPy would take a third of their second.
_erfc = np.vectorize(math.erfc, otypes=[float])


def normal_cdf(z: ArrayLike) -> np.ndarray:
    return _erfc(np.negative(z) / math.sqrt(2)) / 2
