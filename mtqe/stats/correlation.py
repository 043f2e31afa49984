"""How well predictions follow gold values, with 95% intervals that need no resampling."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from .arrays import Floats


@dataclass(frozen=True)
class Measured:
    """A value and its 95% interval. Any of them is NaN where it is undefined."""

    value: float
    low: float = np.nan
    high: float = np.nan


def correlation(x: Floats, y: Floats) -> float:
    if len(x) < 2 or not (np.ptp(x) and np.ptp(y)):
        return np.nan
    return float(np.corrcoef(x, y)[0, 1])


def pearson(x: Floats, y: Floats) -> Measured:
    """The interval is the jackknife's on Fisher's z, since HTER is far from normal."""
    r, n = correlation(x, y), len(x)
    if n < 4 or np.isnan(r):
        return Measured(r)
    x, y = x - x.mean(), y - y.mean()

    def without_each(a: Floats, b: Floats) -> Floats:
        return np.asarray(a @ b - a * b * n / (n - 1))

    with np.errstate(all="ignore"):
        z = _fisher(without_each(x, y) / np.sqrt(without_each(x, x) * without_each(y, y)))
    return _around(r, float(np.sqrt((n - 1) * z.var())), n)


def spearman(x: Floats, y: Floats) -> Measured:
    """The interval is that of Bonett and Wright (2000)."""
    rho, n = correlation(mid_ranks(x), mid_ranks(y)), len(x)
    return _around(rho, np.sqrt((1 + rho**2 / 2) / (n - 3)), n) if n > 3 else Measured(rho)


def mid_ranks(values: Floats) -> Floats:
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((counts.cumsum() - (counts - 1) / 2)[places])


def mean_absolute_error(x: Floats, y: Floats) -> Measured:
    return _mean(np.abs(x - y))


def root_mean_squared_error(x: Floats, y: Floats) -> Measured:
    squared = _mean((x - y) ** 2)
    return Measured(*np.sqrt([squared.value, squared.low, squared.high]).tolist())


def williams(gold: Floats, first: Floats, second: Floats) -> tuple[float, float]:
    """Williams' (1959) t and two-sided p, for whether `first` and `second` follow `gold` alike."""
    return williams_from_correlations(
        correlation(gold, first), correlation(gold, second), correlation(first, second), len(gold)
    )


def williams_from_correlations(r1: float, r2: float, between: float, n: int) -> tuple[float, float]:
    if n < 4 or np.isnan(r1 + r2):
        return np.nan, np.nan
    if abs(r1 - r2) < 1e-12:
        return 0.0, 1.0
    determinant = max(0.0, 1 - r1**2 - r2**2 - between**2 + 2 * r1 * r2 * between)
    variance = 2 * determinant * (n - 1) / (n - 3) + ((r1 + r2) / 2) ** 2 * (1 - between) ** 3
    if variance <= 0:
        return np.nan, np.nan
    t = (r1 - r2) * np.sqrt((n - 1) * max(0.0, 1 + between) / variance)
    return float(t), float(2 * special.stdtr(n - 3, -abs(t)))


def _fisher(r: Floats) -> Floats:
    return np.asarray(np.arctanh(r.clip(-1 + 1e-15, 1 - 1e-15)))


def _around(r: float, error: float, n: int) -> Measured:
    reach = special.stdtrit(n - 1, 0.975) * error
    low, high = np.tanh(_fisher(np.array([r, r])) + np.array([-reach, reach])).tolist()
    return Measured(r, min(low, r), max(high, r))


def _mean(values: Floats) -> Measured:
    """For values that are never negative. The interval is symmetric on the log scale."""
    mean, n = float(values.mean()), len(values)
    if n < 2 or mean == 0:
        return Measured(mean) if n < 2 else Measured(0.0, 0.0, 0.0)
    factor = np.exp(special.stdtrit(n - 1, 0.975) * values.std(ddof=1) / np.sqrt(n) / mean)
    return Measured(mean, float(mean / factor), float(mean * factor))
