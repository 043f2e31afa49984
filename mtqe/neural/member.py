"""One trained network with its vocabulary. A model is one of these, or the mean of several."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from ..stats.arrays import Floats
from .batches import Batch, Example, Rows, by_length, encode
from .languages import Reach
from .network import Unqe
from .scale import Scale
from .segments import Segment, Span
from .vocabulary import Ids, Vocabulary
from .windows import SENTENCE_SUBWORDS, matching_parts
from .words import Risks

#: The built-in `map`, or that of a thread pool.
Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]

_LINES_PER_TASK = 512


@dataclass(frozen=True)
class _Parts:
    """What the network reads: whole segments, and the parts of those that are too long."""

    rows: list[int]
    spans: list[Span]  # in the translation
    sources: list[Ids]
    targets: list[Ids]


@dataclass(frozen=True)
class Member:
    vocabulary: Vocabulary
    network: Unqe
    scales: tuple[Scale, ...]  # one for each head of the network
    reach: Reach

    @property
    def tags_words(self) -> bool:
        pooled = self.network.config.estimator.kind == "pooled"
        return pooled and self.vocabulary.target_spans([]) is not None

    def predict(
        self,
        sources: Sequence[str],
        translations: Sequence[str],
        *,
        words: bool = False,
        batch_size: int | None = None,
        mapper: Mapper = map,
        done: Callable[[float], None] = lambda share: None,
    ) -> tuple[Floats, list[Risks] | None]:
        """The badness [segments, heads] and, with `words`, each character's risk of error."""
        parts = self._parts(sources, translations, mapper)
        batches = by_length(parts.sources, parts.targets, self.network.predictor.batch_tokens)
        if batch_size:
            batches = [b[i : i + batch_size] for b in batches for i in range(0, len(b), batch_size)]
        scores = np.empty((len(parts.rows), len(self.scales)))
        tags: dict[int, Risks] = {}
        for rows, (batch_scores, batch_tags) in zip(
            batches, mapper(lambda rows: self._run(parts, rows), batches), strict=True
        ):
            scores[rows] = batch_scores
            done(len(rows) / len(scores))
            if words and batch_tags is not None:
                tags.update(zip(rows.tolist(), batch_tags, strict=True))
        lengths = [len(x) + len(y) for x, y in zip(parts.sources, parts.targets, strict=True)]
        weights = np.array(lengths)[:, None]
        total, weight = np.zeros((2, len(sources), len(self.scales)))
        np.add.at(total, parts.rows, scores * weights)
        np.add.at(weight, parts.rows, weights)
        return total / weight, self._risks(translations, parts, tags) if tags else None

    def examples(self, segments: Sequence[Segment]) -> list[Example]:
        """Segments for training. One that is too long gives several, each with its label."""
        examples, window = [], self.network.predictor.window
        for segment, example in zip(segments, encode(self.vocabulary, segments), strict=True):
            if max(len(example.source), len(example.target)) <= window:
                examples.append(example)
                continue
            source, translation = segment.source, segment.translation
            parts = [
                Segment(source[a:b], translation[c:d], segment.badness)
                for (a, b), (c, d) in self._cuts(source, translation)
            ]
            examples += encode(self.vocabulary, parts)
        return examples

    def _cuts(self, source: str, translation: str) -> Iterator[tuple[Span, Span]]:
        def subwords(x: str, y: str) -> int:
            ids = *self.vocabulary.source_ids([x]), *self.vocabulary.target_ids([y])
            return max(map(len, ids))

        return matching_parts(source, translation, subwords, self.network.predictor.window)

    def _parts(self, sources: Sequence[str], translations: Sequence[str], mapper: Mapper) -> _Parts:
        def encoded(start: int) -> Iterable[tuple[Ids, Ids]]:
            lines = slice(start, start + _LINES_PER_TASK)
            x = self.vocabulary.source_ids(sources[lines])
            return zip(x, self.vocabulary.target_ids(translations[lines]), strict=True)

        parts, whole = _Parts([], [], [], []), min(self.network.predictor.window, SENTENCE_SUBWORDS)
        tasks = mapper(encoded, range(0, len(sources), _LINES_PER_TASK))
        for row, (x, y) in enumerate(pair for task in tasks for pair in task):
            source, translation = sources[row], translations[row]
            spans, xs, ys = [(0, len(translation))], [x], [y]
            if len(x) > whole or len(y) > whole:
                cuts = list(self._cuts(source, translation))
                spans = [span for _, span in cuts]
                xs = self.vocabulary.source_ids([source[a:b] for (a, b), _ in cuts])
                ys = self.vocabulary.target_ids([translation[a:b] for a, b in spans])
            parts.rows.extend([row] * len(spans))
            parts.spans.extend(spans)
            parts.sources.extend(xs)
            parts.targets.extend(ys)
        return parts

    def _run(self, parts: _Parts, rows: Rows) -> tuple[Risks, Risks | None]:
        batch = Batch.of([parts.sources[row] for row in rows], [parts.targets[row] for row in rows])
        with torch.inference_mode():
            estimate = self.network(batch.to(self.network.device))
        tags = None if estimate.tags is None else estimate.tags.sigmoid().cpu().numpy()
        return estimate.scores.clamp(0, 1).cpu().numpy(), tags

    def _risks(
        self, translations: Sequence[str], parts: _Parts, tags: dict[int, Risks]
    ) -> list[Risks]:
        places = list(zip(parts.rows, parts.spans, strict=True))
        subwords = self.vocabulary.target_spans([translations[row][a:b] for row, (a, b) in places])
        risks = [np.zeros(len(text), np.float32) for text in translations]
        for part, spans in enumerate(subwords or ()):
            row, (offset, _) = places[part]
            for (start, end), risk in zip(spans, tags[part].tolist(), strict=False):
                risks[row][offset + start : offset + end] = risk
        return risks
