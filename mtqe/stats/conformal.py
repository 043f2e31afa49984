"""Prediction intervals that cover as often as they say, by split conformal prediction."""

import math
from dataclasses import dataclass

import numpy as np

from .arrays import Floats

LEVELS = (50, 80, 90, 95)
MIN_SAMPLE = 50


@dataclass(frozen=True)
class IntervalRule:
    """For values from 0 to 1. An interval is `centre` ± `reach` × `spread`, and holds the score.

    `centre` and `spread` are straight lines in the score: a slope, then an intercept.
    `reaches` has one value for each of `LEVELS`.
    """

    centre: tuple[float, ...]
    spread: tuple[float, ...]
    reaches: tuple[float, ...]

    @classmethod
    def fit(cls, scores: Floats, truth: Floats) -> "IntervalRule":
        centre = _line(scores, truth)
        centres = np.polyval(centre, scores).clip(0, 1)
        misses = np.abs(truth - centres)
        # Half of the fitted slope: the spread must stay positive for scores outside the sample.
        slope, intercept = _line(scores, misses)
        spread = slope / 2, (intercept + float(misses.mean())) / 2
        between = (truth - scores) * (truth - centres) <= 0
        needed = np.sort(np.where(between, 0, misses / _spreads(spread, scores)))
        ranks = (math.ceil((len(scores) + 1) * level / 100) for level in LEVELS)
        return cls(centre, spread, tuple(float(needed[min(r, len(scores)) - 1]) for r in ranks))

    def intervals(self, scores: Floats, level: int) -> tuple[Floats, Floats]:
        centres = np.polyval(self.centre, scores).clip(0, 1)
        reach = self.reaches[LEVELS.index(level)] * _spreads(self.spread, scores) + 1e-9
        low, high = np.minimum(centres - reach, scores), np.maximum(centres + reach, scores)
        return low.clip(0, 1), high.clip(0, 1)


def _line(x: Floats, y: Floats) -> tuple[float, float]:
    slope = float(np.mean((x - x.mean()) * y) / (x.var() + 1e-6))
    return slope, float(y.mean() - slope * x.mean())


def _spreads(line: tuple[float, ...], scores: Floats) -> Floats:
    return np.asarray(np.maximum(np.polyval(line, scores), 0.01))
