"""A loaded model, ready to score."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from ..cores import usable_cores
from ..errors import DataError, UsageError, quoted
from ..io.cells import column_key
from ..signature import signature
from ..stats.arrays import Floats
from ..stats.conformal import LEVELS
from .calibration import USUAL_WORD_THRESHOLD, Calibration, Intervals
from .estimates import Estimates
from .evident import evident_badness
from .hardware import release_free_memory, torch_threads
from .languages import check_languages, check_scripts, unreadable
from .member import Mapper, Member
from .progress import SILENT, Progress
from .scale import Scale
from .segments import MAX_SEGMENT_CHARACTERS, block_is_full, paired_texts, too_long
from .words import Mark, Risks, marks

#: So many segments, spread evenly, stand for a long input when `Model.check` looks at it.
CHECK_SAMPLE = 2000
_FEW_SEGMENTS = 500


@dataclass(frozen=True)
class Model:
    """The weighted mean of its members. It scores on the first of `scales`, and can be pickled."""

    name: str
    digest: str
    members: tuple[Member, ...] = field(repr=False)
    weights: tuple[float, ...] = field(repr=False)
    scales: tuple[Scale, ...]
    calibrations: tuple[Calibration, ...] = field(default=(), repr=False)
    precision: str = "fp32"
    threads: int | None = None
    batch_size: int | None = None
    language_check: bool = True

    def __post_init__(self) -> None:
        if any(count is not None and count < 1 for count in (self.threads, self.batch_size)):
            raise UsageError("threads and batch_size are at least 1, or None for the default")

    def score(self, sources: Iterable[str], translations: Iterable[str]) -> list[float]:
        """One score for each pair: HTER from 0 to 1, unless `scale` says otherwise."""
        return list(self.estimates(sources, translations).scores.tolist())

    def words(self, sources: Iterable[str], translations: Iterable[str]) -> list[list[Mark]]:
        """The words of each translation that are likely wrong."""
        sources, translations = paired_texts(sources, translations)
        return self.marks(translations, self.estimates(sources, translations, words=True))

    def intervals(self, pair: str | None, level: int = 90) -> Intervals:
        """A function from scores to the two ends of their intervals, for a pair such as en-de."""
        if level not in LEVELS:
            raise UsageError(f"the level of an interval is one of {', '.join(map(str, LEVELS))}")
        coverage = self.calibration and self.calibration.coverage(
            pair and pair.lower().replace("_", "-")
        )
        remedy = "Run `mtqe neural calibrate` on a few hundred labelled segments"
        if not coverage:
            raise DataError(
                f"this model's intervals were not measured for {pair or 'such text'}",
                f"{remedy}." if pair else f"{remedy}, or name the languages with --pair.",
            )
        claim = (
            f"The intervals cover {level}% of {coverage.data}. On other text they may cover less."
        )
        return Intervals(
            coverage.rule, self.scale, level, f"{claim} {remedy} of your own to be sure."
        )

    def predicting(self, label: str | None) -> "Model":
        """This model on the scale called `label` if it has one, and else as it is."""
        return replace(
            self, scales=tuple(sorted(self.scales, key=lambda scale: scale.name != label))
        )

    def requiring(self, label: str | None) -> "Model":
        """The same, but a label that it does not predict is refused."""
        names = [scale.name for scale in self.scales]
        if label and column_key(label) not in names:
            raise UsageError(
                f"the model does not predict {quoted(label)}", f"It predicts: {', '.join(names)}."
            )
        return self.predicting(column_key(label or ""))

    @property
    def scale(self) -> Scale:
        return self.scales[0]

    @property
    def calibration(self) -> Calibration | None:
        return next((one for one in self.calibrations if one.label == self.scale.name), None)

    @property
    def tags_words(self) -> bool:
        return any(member.tags_words for member in self.members)

    @property
    def word_threshold(self) -> float:
        return self.calibrations[0].word_threshold if self.calibrations else USUAL_WORD_THRESHOLD

    @property
    def short_name(self) -> str:
        """What stands for the model in a signature: its hash, and any lower precision."""
        return self.digest[:12] + ("" if self.precision == "fp32" else f"-{self.precision}")

    @property
    def signature(self) -> str:
        return signature("score", model=self.short_name, label=self.scale.name)

    def check(
        self,
        sources: Sequence[str],
        translations: Sequence[str],
        names: Sequence[str] = ("the sources", "the translations"),
    ) -> None:
        """Refuse text that is mostly in a script or a language that the model cannot read."""
        for reach in dict.fromkeys(member.reach for member in self.members):
            if self.language_check:
                check_languages(reach, sources, translations)
            check_scripts(sources, reach.scripts, names[0])
            check_scripts(translations, reach.scripts, names[1])

    def estimates(
        self,
        sources: Iterable[str],
        translations: Iterable[str],
        *,
        words: bool = False,
        progress: Progress = SILENT,
    ) -> Estimates:
        """Check and score any number of segments."""
        sources, translations = paired_texts(sources, translations)
        lengths = [max(len(a), len(b)) for a, b in zip(sources, translations, strict=True)]
        if max(lengths, default=0) > MAX_SEGMENT_CHARACTERS:
            raise too_long("the list", int(np.argmax(lengths)) + 1)
        step = 1 + len(sources) // CHECK_SAMPLE
        self.check(sources[::step], translations[::step])
        progress.start("scoring", len(sources))
        estimate = partial(self.estimate_block, words=words, progress=progress)
        return Estimates.joined(
            [estimate(sources[rows], translations[rows]) for rows in _blocks(lengths)]
        )

    def estimate_block(
        self,
        sources: Sequence[str],
        translations: Sequence[str],
        *,
        words: bool = False,
        progress: Progress = SILENT,
    ) -> Estimates:
        """Score one block of an input that has passed `check`."""
        if words and not self.tags_words:
            raise UsageError(
                f"the model {quoted(self.name)} does not tag words", "Use --model embedded."
            )
        reach = self.members[0].reach
        evident = partial(
            evident_badness, one_language=len(reach.sources) == 1 and reach.sources == reach.targets
        )
        known = np.array(list(map(evident, sources, translations)), np.float64)
        scripts = list(set.intersection(*({*member.reach.scripts} for member in self.members)))
        odd = np.zeros(len(known), bool)
        odd[list(unreadable(sources, scripts) | unreadable(translations, scripts))] = True
        odd &= np.isnan(known)
        known[odd] = 1.0

        badness = known[:, None].repeat(len(self.scales), 1)
        texts = zip(translations, known, strict=True) if words else ()
        risks = [np.full(len(text), value, np.float32) for text, value in texts]
        rows = np.flatnonzero(np.isnan(known)).tolist()
        progress.advance(len(sources) - len(rows))
        if rows:
            chosen = [sources[row] for row in rows], [translations[row] for row in rows]
            badness[rows], found = self._mean_prediction(*chosen, words, progress)
            for row, risk in zip(rows, found, strict=False):
                risks[row] = risk
        if len(rows) > _FEW_SEGMENTS:
            release_free_memory()
        if np.isnan(badness).any():
            raise DataError("the model's weights give no number", "Train it again.", file=self.name)
        columns = [
            scale.values(own.clip(0, 1)) for scale, own in zip(self.scales, badness.T, strict=True)
        ]
        return Estimates(np.stack(columns, 1), odd, risks if words else None)

    def marks(self, translations: Sequence[str], estimates: Estimates) -> list[list[Mark]]:
        risks = zip(translations, estimates.risks or (), strict=True)
        return [marks(text, risk, self.word_threshold) for text, risk in risks]

    def _mean_prediction(
        self, sources: list[str], translations: list[str], words: bool, progress: Progress
    ) -> tuple[Floats, list[Risks]]:
        scores, tagged = [], []
        with self._mapper(len(sources)) as mapper:
            for member in self.members:
                badness, risks = member.predict(
                    sources,
                    translations,
                    words=words and member.tags_words,
                    batch_size=self.batch_size,
                    mapper=mapper,
                    done=lambda share: progress.advance(share * len(sources) / len(self.members)),
                )
                scores.append(badness[:, [member.scales.index(scale) for scale in self.scales]])
                tagged += [risks] if risks else []
        mean_risks = [sum(risks[1:], risks[0]) / len(risks) for risks in zip(*tagged, strict=True)]
        return np.average(scores, 0, self.weights), mean_risks

    @contextmanager
    def _mapper(self, segments: int) -> Iterator[Mapper]:
        """Batches run side by side, a thread each: threads within a batch wait on each other."""
        threads = min(self.threads or usable_cores(), segments)
        with torch_threads(1):
            if threads == 1:
                yield map
                return
            pool = ThreadPoolExecutor(threads)
            try:
                yield pool.map
            finally:
                pool.shutdown(cancel_futures=True)


def _blocks(lengths: Sequence[int]) -> Iterator[slice]:
    start, characters = 0, 0
    for row, length in enumerate(lengths):
        if block_is_full(row - start, characters):
            yield slice(start, row)
            start, characters = row, 0
        characters += length
    yield slice(start, len(lengths))
