"""Scoring files of any length, in constant memory."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

import numpy as np

from ..errors import UsageError
from .distributed import ALONE, Group
from .estimates import Estimates
from .inputs import Block, SegmentFiles
from .journal import Journal
from .languages import pair_of
from .model import CHECK_SAMPLE, Model
from .progress import SILENT, Progress


@dataclass(frozen=True)
class Survey:
    """A sample of an input that has passed its checks. A pipe's number of `segments` is unknown."""

    segments: int | None
    sources: list[str]
    translations: list[str]
    blocks: Iterator[Block]

    @cached_property
    def pair(self) -> str | None:
        """The languages that the sample seems to be in, such as en-de."""
        return pair_of(self.sources, self.translations)


def survey(model: Model, files: SegmentFiles) -> Survey:
    """Files are read through for faults before any score; a pipe is checked by its first block."""
    blocks = files.blocks()
    first = list(islice(blocks, 1))
    sample: list[tuple[str, str]] = []
    total, step = 0, 1
    for block in chain(first, blocks if files.can_reread else ()):
        pairs = list(zip(block.sources, block.translations, strict=True))[-total % step :: step]
        sample += ((source[:1000], translation[:1000]) for source, translation in pairs)
        total += len(block.lines)
        while len(sample) > CHECK_SAMPLE:
            sample, step = sample[::2], step * 2
    sources, translations = [pair[0] for pair in sample], [pair[1] for pair in sample]
    model.check(sources, translations, files.names)
    if files.can_reread:
        return Survey(total, sources, translations, files.blocks())
    return Survey(None, sources, translations, chain(first, blocks))


def score_files(
    model: Model,
    files: SegmentFiles | Survey,
    *,
    words: bool = False,
    journal: Journal | None = None,
    group: Group = ALONE,
    progress: Progress = SILENT,
) -> Iterator[tuple[Block, Estimates]]:
    """Each block with its estimates, in order. The processes of a `group` share every block."""
    surveyed = files if isinstance(files, Survey) else survey(model, files)
    if group.size > 1 and (
        surveyed.segments is None or len(set(group.from_all(surveyed.segments))) > 1
    ):
        raise UsageError("under torchrun, every process must read the same files, and no pipe")
    progress.start("scoring", surveyed.segments)
    for block in surveyed.blocks:
        estimates = group.from_leader(journal and journal.recall(block))
        if estimates:
            progress.advance(len(block.lines))
        else:
            estimates = _shared(model, block, words, group, progress)
            if journal:
                journal.note(block, estimates)
        yield block, estimates


def _shared(model: Model, block: Block, words: bool, group: Group, progress: Progress) -> Estimates:
    own = slice(group.rank, None, group.size)
    found = model.estimate_block(
        block.sources[own], block.translations[own], words=words, progress=progress
    )
    if group.size == 1:
        return found
    progress.advance(len(block.lines) - len(found.scores))
    dealt = np.argsort(np.arange(len(block.lines)) % group.size, kind="stable")
    return Estimates.joined(group.from_all(found), np.argsort(dealt).tolist())
