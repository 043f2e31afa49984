"""Splitting segments into those that pass and those that do not."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

import numpy as np

from ..errors import UsageError
from ..io.atomic import atomic_file, atomic_folder, write_errors
from ..io.lines import FilePath
from ..stats.arrays import Ints
from .distributed import ALONE, Group
from .inputs import SegmentFiles
from .model import Model
from .progress import SILENT, Progress
from .scale import STEPS, Scale
from .scoring import score_files

_READ_BYTES = 1 << 18


@dataclass(frozen=True)
class Filtered:
    """`threshold` is the one that was given or, for a share, the worst score that was kept."""

    segments: int
    kept: int
    threshold: float | None


def filter_segments(
    model: Model,
    files: SegmentFiles,
    output: FilePath | IO[bytes],
    *,
    threshold: float | None = None,
    share: float | None = None,
    group: Group = ALONE,
    progress: Progress = SILENT,
) -> Filtered:
    """Keep what scores as well as `threshold` or better, or else the best `share`.

    `output` is a new folder, which gets `kept/` and `dropped/` with a file for each input, or a
    stream for what is kept of one input.
    """
    if (threshold is None) == (share is None):
        raise UsageError("give either a threshold or a share")
    if share is not None and not 0 <= share <= 1:
        raise UsageError("the share is from 0 to 1, such as 0.8 for the best 80%")
    if threshold is not None:
        model.scale.check(threshold, "the threshold")
    with ExitStack() as stack:
        if group.size == 1:
            files = stack.enter_context(files.rereadable())
        halves = _outputs(stack, files.paths, output) if group.leads else None
        with write_errors(tempfile.gettempdir()):
            log = stack.enter_context(tempfile.TemporaryFile())
            counts = np.zeros(STEPS + 1, np.int64)
            for _, estimates in score_files(model, files, group=group, progress=progress):
                steps = model.scale.steps(estimates.scores)
                np.add.at(counts, steps, 1)
                log.write(steps.tobytes())
        result, edge, at_edge = _edge(model.scale, counts, threshold, share)
        if halves:
            # Segments that share a unit, such as a PO entry's plurals, stay only if all do.
            result = replace(result, kept=files.split(_decisions(log, edge, at_edge), *halves)[0])
            halves[0][0].flush()  # a stream that is full or closed must fail before the summary
    return result


def _outputs(
    stack: ExitStack, paths: Sequence[FilePath], output: FilePath | IO[bytes]
) -> tuple[list[IO[bytes]], list[IO[bytes]] | None]:
    if not isinstance(output, str | os.PathLike):
        if len(paths) > 1:
            raise UsageError(
                "two files cannot both go to standard output", "Name a folder with -o."
            )
        return [output], None
    names = [Path(path).name for path in paths]
    if len({name.casefold() for name in names}) < len(names):
        names = [f"{role}.{name}" for role, name in zip(("src", "mt"), names, strict=True)]
    folder = stack.enter_context(atomic_folder(output))

    def half(name: str) -> list[IO[bytes]]:
        (folder / name).mkdir()
        return [stack.enter_context(atomic_file(folder / name / file)) for file in names]

    return half("kept"), half("dropped")


def _edge(
    scale: Scale, counts: Ints, threshold: float | None, share: float | None
) -> tuple[Filtered, int, int]:
    """Also the worst step of badness that is kept, and how many of the segments at that step."""
    up_to = counts.cumsum()
    if threshold is not None:
        edge = int(scale.steps(np.array(threshold)))
        kept = int(up_to[edge])
    else:
        kept = round((share or 0) * int(up_to[-1]))
        edge = int(np.searchsorted(up_to, kept))
        threshold = float(scale.values(np.array(edge / STEPS))) if kept else None
    return Filtered(int(up_to[-1]), kept, threshold), edge, kept - int(up_to[edge] - counts[edge])


def _decisions(log: IO[bytes], edge: int, at_edge: int) -> Iterator[bool]:
    log.seek(0)
    while content := log.read(_READ_BYTES):
        steps = np.frombuffer(content, np.int32)
        tied = steps == edge
        yield from ((steps < edge) | (tied & (tied.cumsum() <= at_edge))).tolist()
        at_edge -= int(tied.sum())
