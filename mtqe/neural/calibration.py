"""What was measured of a model on held-out data, so that it claims no more than that."""

from dataclasses import dataclass

import numpy as np

from ..stats.arrays import Floats
from ..stats.conformal import IntervalRule
from .scale import Scale

#: Where no tags have set it. Fitted thresholds lie near this, since most words are right.
USUAL_WORD_THRESHOLD = 0.3


@dataclass(frozen=True)
class Coverage:
    """`pairs` are written like `en-de`; none means every pair that no other entry has."""

    pairs: tuple[str, ...]
    data: str
    rule: IntervalRule


@dataclass(frozen=True)
class Calibration:
    """For one label. A gap between two engines under `engine_error`, in badness, proves nothing."""

    label: str
    coverages: tuple[Coverage, ...]
    engine_error: float
    engine_data: str
    word_threshold: float = USUAL_WORD_THRESHOLD

    def coverage(self, pair: str | None) -> Coverage | None:
        fitting = (one for one in self.coverages if pair in one.pairs)
        return next(fitting, next((one for one in self.coverages if not one.pairs), None))


@dataclass(frozen=True)
class Intervals:
    """Gives scores their intervals. `claim` says for which text the level was measured."""

    rule: IntervalRule
    scale: Scale
    level: int
    claim: str

    def __call__(self, scores: Floats) -> tuple[Floats, Floats]:
        badness = self.scale.badness(np.asarray(scores, np.float64))
        ends = [self.scale.values(end) for end in self.rule.intervals(badness, self.level)]
        return np.minimum(*ends), np.maximum(*ends)
