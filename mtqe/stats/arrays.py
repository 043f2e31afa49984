"""Array types, and division. Imports only numpy, since scoring must start without pandas."""

from typing import Any

import numpy as np
import numpy.typing as npt

Floats = npt.NDArray[np.floating[Any]]
Ints = npt.NDArray[np.integer[Any]]
Bools = npt.NDArray[np.bool_]


def ratio(numerator: npt.ArrayLike, denominator: npt.ArrayLike) -> Floats:
    """A quotient that is NaN, without a warning, where the denominator is 0."""
    divisor = np.asarray(denominator)
    return np.asarray(np.asarray(numerator) / np.where(divisor == 0, np.nan, divisor))
