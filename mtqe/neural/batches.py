"""Segments as subword ids, and padded batches of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
import numpy.typing as npt
import torch
from torch import Tensor

from .segments import Segment, Span
from .vocabulary import Ids, Vocabulary

Rows = npt.NDArray[np.intp]


@dataclass(frozen=True, slots=True)
class Example:
    """A segment for training. `tags` is 1 for each wrong subword, and NaN where unknown.

    `better` is the same segment before a synthetic error, which should score better.
    """

    source: Ids
    target: Ids
    badness: tuple[float, ...]
    tags: npt.NDArray[np.float32]
    better: "Example | None" = None


@dataclass(frozen=True)
class Batch:
    """`source` is [batch, m] and `target` is [batch, n]; both are padded with 0."""

    source: Tensor
    target: Tensor
    source_lengths: Tensor
    target_lengths: Tensor

    @classmethod
    def of(cls, sources: Sequence[Ids], targets: Sequence[Ids]) -> "Batch":
        lengths = (torch.tensor([len(ids) for ids in side]) for side in (sources, targets))
        return cls(padded(sources, np.int64), padded(targets, np.int64), *lengths)

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(getattr(self, field.name).to(device) for field in fields(self)))

    @cached_property
    def source_mask(self) -> Tensor:
        return length_mask(self.source_lengths, self.source.shape[1])

    @cached_property
    def target_mask(self) -> Tensor:
        return length_mask(self.target_lengths, self.target.shape[1])


def length_mask(lengths: Tensor, width: int) -> Tensor:
    """[batch, width], true before each row's length."""
    return torch.arange(width, device=lengths.device) < lengths[:, None]


def padded(rows: Sequence[npt.NDArray[np.generic]], dtype: npt.DTypeLike) -> Tensor:
    lengths = np.fromiter(map(len, rows), np.intp, len(rows))
    matrix = np.zeros((len(rows), lengths.max()), dtype)
    matrix[np.arange(matrix.shape[1]) < lengths[:, None]] = np.concatenate(rows)
    return torch.from_numpy(matrix)


def by_length(
    sources: Sequence[Ids], targets: Sequence[Ids], tokens: int, order: Rows | None = None
) -> list[Rows]:
    """Group rows of like length into batches of about `tokens` subwords, padding included.

    `order` may pick the rows, and those of the same length keep their place in it.
    """
    m, n = (np.fromiter(map(len, side), np.intp, len(side)) for side in (sources, targets))
    order = np.arange(len(m)) if order is None else order
    band = n[order] // 3
    # Snaking through the source lengths keeps the neighbours alike where two bands meet.
    order = order[np.lexsort((np.where(band % 2, -m[order], m[order]), band))]
    batches = []
    while len(order):
        ahead = order[: max(1, tokens // (m[order[0]] + n[order[0]]))]
        width = np.maximum.accumulate(m[ahead]) + np.maximum.accumulate(n[ahead])
        size = max(1, int(np.sum(width * np.arange(1, len(ahead) + 1) <= tokens)))
        batches.append(order[:size])
        order = order[size:]
    return batches


def encode(vocabulary: Vocabulary, segments: Sequence[Segment]) -> list[Example]:
    translations = [segment.translation for segment in segments]
    sources = vocabulary.source_ids([segment.source for segment in segments])
    targets = vocabulary.target_ids(translations)
    flawed = [row for row, segment in enumerate(segments) if segment.errors]
    found = vocabulary.target_spans([translations[row] for row in flawed])
    spans = dict(zip(flawed, found or (), strict=False))
    examples = []
    for row, (segment, source, target) in enumerate(zip(segments, sources, targets, strict=True)):
        known = segment.errors is not None and found is not None
        tags = np.full(len(target), 0 if known else np.nan, np.float32)
        if segment.errors and known:
            tags[:-1] = overlaps(spans[row], segment.errors).any(1)
        examples.append(Example(source, target, segment.badness, tags))
    return examples


def encode_contrasts(
    vocabulary: Vocabulary, pairs: Iterable[tuple[Segment, Segment]]
) -> list[Example]:
    """The worse segment of each pair, which carries the better one."""
    better, worse = (encode(vocabulary, side) for side in zip(*pairs, strict=True))
    return [replace(bad, better=good) for good, bad in zip(better, worse, strict=True)]


def overlaps(first: Sequence[Span], second: Sequence[Span]) -> npt.NDArray[np.bool_]:
    """[len(first), len(second)], true where two spans share a character."""
    a, b = (np.array(spans, np.intp).reshape(-1, 2) for spans in (first, second))
    return np.minimum(a[:, 1:], b[:, 1]) > np.maximum(a[:, :1], b[:, 0])
