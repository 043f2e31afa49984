"""What a person wants to know of a scored file, gathered block by block."""

import heapq
from dataclasses import dataclass, field

import numpy as np

from ..stats.arrays import Floats, Ints
from .estimates import Estimates
from .inputs import Block
from .scale import Scale

_BINS = 20
_UNREADABLE_LISTED = 5


Bin = tuple[float, float, int]  # its two edges, and its count


def bin_counts(scale: Scale, scores: Floats) -> Ints:
    return np.histogram(scores.clip(*scale.bounds), _BINS, scale.bounds)[0]


def histogram(scale: Scale, counts: Ints) -> list[Bin]:
    edges = np.linspace(*scale.bounds, len(counts) + 1).tolist()
    return list(zip(edges, edges[1:], counts.tolist(), strict=False))


@dataclass(frozen=True)
class ScoredSegment:
    line: int
    score: float
    source: str
    translation: str


@dataclass
class Summary:
    """`worst` holds the `keep` worst segments, the worst first."""

    scale: Scale
    keep: int = 5
    segments: int = 0
    unreadable: int = 0
    first_unreadable: list[int] = field(default_factory=list)
    worst: list[ScoredSegment] = field(default_factory=list)
    _total: float = 0.0
    _counts: Ints = field(default_factory=lambda: np.zeros(_BINS, np.intp))

    def add(self, block: Block, estimates: Estimates) -> None:
        scores = estimates.scores
        self.segments += len(scores)
        self._total += float(scores.sum())
        self._counts += bin_counts(self.scale, scores)
        unreadable = np.flatnonzero(estimates.unreadable)
        self.unreadable += len(unreadable)
        self.first_unreadable += [block.lines[row] for row in unreadable]
        del self.first_unreadable[_UNREADABLE_LISTED:]
        sign = -1 if self.scale.higher_is_better else 1
        candidates = [
            ScoredSegment(
                block.lines[row], float(scores[row]), block.sources[row], block.translations[row]
            )
            for row in np.argsort(-sign * scores, kind="stable")[: self.keep]
        ]
        self.worst = heapq.nlargest(
            self.keep, self.worst + candidates, lambda one: sign * one.score
        )

    @property
    def mean(self) -> float:
        return self._total / self.segments if self.segments else float("nan")

    def histogram(self, bins: int = _BINS) -> list[Bin]:
        """`bins` divides 20."""
        return histogram(self.scale, self._counts.reshape(bins, -1).sum(1))
