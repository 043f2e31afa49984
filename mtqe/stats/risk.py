"""A threshold that keeps a promise on new data: Learn then Test (Angelopoulos et al. 2021)."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from .arrays import Bools, Floats

CONFIDENCE = 0.95
# Walks up the thresholds start at these shares of the sample, and share the chance of error.
_STARTS = (0.05, 0.15, 0.35, 0.7)


@dataclass(frozen=True)
class SafeThreshold:
    """`accepted` of the sample score at most `threshold`, and `failures` of those fail."""

    threshold: float
    accepted: int
    failures: int


def fewest_accepted(tolerance: float) -> int:
    """Even with no failure among them, fewer cases than this prove nothing."""
    return int(np.ceil(np.log((1 - CONFIDENCE) / len(_STARTS)) / np.log1p(-tolerance)))


def safe_threshold(scores: Floats, fails: Bools, tolerance: float) -> SafeThreshold | None:
    """The highest threshold under which at most `tolerance` of new cases fail, with 95% confidence.

    Each walk tests ever higher thresholds, exactly, and ends at the first that it cannot prove.
    """
    order = np.argsort(scores, kind="stable")
    accepted = np.flatnonzero(np.diff(scores[order], append=np.inf)) + 1
    failures = np.cumsum(fails[order])[accepted - 1]
    proven = special.bdtr(failures, accepted, tolerance) <= (1 - CONFIDENCE) / len(_STARTS)
    best = -1
    for share in _STARTS:
        start = int(np.searchsorted(accepted, max(share * len(scores), fewest_accepted(tolerance))))
        if start < len(proven) and proven[start]:
            best = max(best, start + int(np.argmin(np.append(proven[start:], False))) - 1)
    if best < 0:
        return None
    threshold = float(scores[order][accepted[best] - 1])
    return SafeThreshold(threshold, int(accepted[best]), int(failures[best]))
