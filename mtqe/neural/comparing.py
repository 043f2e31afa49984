"""Which engine needs the least editing, and whether the model can tell."""

import heapq
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ..errors import DataError, UsageError
from ..io.aligned import read_aligned
from ..io.lines import FilePath, display_name
from ..io.sources import known_as, rereadable_paths
from ..signature import signature
from ..stats.arrays import Floats
from ..stats.bootstrap import ALPHA, RESAMPLES, Bootstrap
from ..stats.means import means
from ..stats.ranking import standings
from .inputs import SegmentFiles
from .model import Model
from .progress import SILENT, Progress
from .scale import Scale
from .scoring import survey
from .segments import BLOCK_SEGMENTS
from .summary import Bin, bin_counts, histogram

MAX_ENGINES = 100


@dataclass(frozen=True)
class Engine:
    """`best_rank` to `worst_rank` are the ranks that the decisive gaps leave open."""

    system: str
    mean: float
    low: float
    high: float
    rank: int
    best_rank: int
    worst_rank: int
    histogram: list[Bin]


@dataclass(frozen=True)
class Gap:
    """`p` is Holm's, over all pairs. `decisive` is beyond both noise and the model's error."""

    better: str
    worse: str
    gap: float
    low: float
    high: float
    p: float
    beyond_noise: bool
    decisive: bool


@dataclass(frozen=True)
class Disagreement:
    line: int
    source: str
    translations: dict[str, str]
    scores: dict[str, float]

    @property
    def spread(self) -> float:
        return max(self.scores.values()) - min(self.scores.values())


@dataclass(frozen=True)
class Comparison:
    label: Scale
    segments: int
    winner: str | None
    verdict: str
    model_error: float
    model_error_from: str
    systems: list[Engine]
    gaps: list[Gap]
    differing: list[Disagreement]
    signature: str


def compare(
    model: Model,
    source: FilePath,
    engines: Mapping[str, FilePath],
    *,
    examples: int = 5,
    seed: int = 1,
    encoding: str = "utf-8",
    progress: Progress = SILENT,
) -> Comparison:
    """Rank the engines, each a file that translates `source`, by a paired bootstrap of lines."""
    if not 2 <= len(engines) <= MAX_ENGINES:
        raise UsageError(f"compare takes from 2 to {MAX_ENGINES} translations of the source")
    calibration = model.calibration
    if calibration is None:
        raise UsageError(
            "the model's own error has not been measured", "Run `mtqe neural calibrate` on it."
        )
    names = list(engines)
    with ExitStack() as stack:
        given = [source, *engines.values()]
        paths = stack.enter_context(rereadable_paths(given))
        for path, original in zip(paths, given, strict=True):
            stack.enter_context(known_as(path, display_name(original)))
        scores, differing = _scored(model, paths, names, examples, encoding, progress)
    if len(scores) < 2:
        raise DataError("comparing needs at least two segments", file=display_name(source))
    error = calibration.engine_error * abs(model.scale.worst - model.scale.best)
    systems, gaps = _ranked(scores, names, model.scale, error, seed)
    winner = systems[0].system if systems[0].worst_rank == 1 else None
    signed = signature(
        "compare", model=model.short_name, label=model.scale.name, resamples=RESAMPLES, seed=seed
    )
    return Comparison(
        model.scale,
        len(scores),
        winner,
        _verdict(systems, gaps, error),
        error,
        calibration.engine_data,
        systems,
        gaps,
        differing,
        signed,
    )


def _ranked(
    scores: Floats, names: Sequence[str], scale: Scale, error: float, seed: int
) -> tuple[list[Engine], list[Gap]]:
    """`scores` is [lines, engines]."""
    lines, engines = np.indices(scores.shape).reshape(2, -1)
    estimate = means(Bootstrap(len(scores), seed=seed), lines, engines, scores.ravel(), len(names))
    order = standings(estimate, lower_is_better=not scale.higher_is_better)
    pairs = order.differences
    figures = np.column_stack([pairs.value, pairs.low, pairs.high, pairs.p_holm]).tolist()
    gaps = [
        Gap(names[better], names[worse], gap, low, high, p, p < ALPHA, p < ALPHA and gap > error)
        for better, worse, (gap, low, high, p) in zip(
            pairs.better, pairs.worse, figures, strict=True
        )
    ]
    low, high = (end.clip(*scale.bounds).tolist() for end in estimate.interval())
    systems = [
        Engine(
            names[k],
            float(estimate.value[k]),
            low[k],
            high[k],
            int(order.rank[k]),
            1 + sum(gap.decisive and gap.worse == names[k] for gap in gaps),
            len(names) - sum(gap.decisive and gap.better == names[k] for gap in gaps),
            histogram(scale, bin_counts(scale, scores[:, k])),
        )
        for k in order.order
    ]
    return systems, gaps


def _scored(
    model: Model,
    paths: Sequence[FilePath],
    names: list[str],
    examples: int,
    encoding: str,
    progress: Progress,
) -> tuple[Floats, list[Disagreement]]:
    lengths = [
        survey(model, SegmentFiles([paths[0], path], encoding)).segments or 0 for path in paths[1:]
    ]
    progress.start("scoring", sum(lengths))
    rows = read_aligned(paths, encoding)
    blocks: list[Floats] = [np.empty((0, len(names)))]
    differing: list[Disagreement] = []
    done = 0
    while block := list(islice(rows, 1 + BLOCK_SEGMENTS // len(names))):
        # Engines often agree, and a translation that several share is scored once.
        pairs = [(row[0], text) for row in block for text in row[1:]]
        distinct = {pair: place for place, pair in enumerate(dict.fromkeys(pairs))}
        progress.advance(len(pairs) - len(distinct))
        found = model.estimate_block(
            *map(list, zip(*distinct, strict=True)), progress=progress
        ).scores
        scores = found[[distinct[pair] for pair in pairs]].reshape(len(block), -1)
        for row in np.argsort(-np.ptp(scores, axis=1), kind="stable")[:examples].tolist():
            texts, values = (
                dict(zip(names, side, strict=True))
                for side in (block[row][1:], scores[row].tolist())
            )
            differing.append(Disagreement(done + row + 1, block[row][0], texts, values))
        differing = heapq.nlargest(examples, differing, lambda one: one.spread)
        blocks.append(scores)
        done += len(block)
    return np.concatenate(blocks), [one for one in differing if one.spread > 0]


def _verdict(systems: list[Engine], gaps: list[Gap], error: float) -> str:
    leader = systems[0].system
    open_gaps = [gap for gap in gaps if gap.better == leader and not gap.decisive]
    if not open_gaps:
        return (
            f"{leader} is the best: it leads {gaps[0].worse} by {gaps[0].gap:.3f}, which is beyond "
            f"both sampling noise and the model's own error of {error:.3f}."
        )
    closest = open_gaps[0]
    doubt = f"the model's own error of {error:.3f}" if closest.beyond_noise else "sampling noise"
    return (
        f"The model cannot tell which is best: the gap of {closest.gap:.3f} between {leader} and "
        f"{closest.worse} is within {doubt}. To settle it, ask people: mtqe human plan."
    )
