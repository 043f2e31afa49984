"""The ways in which `score` shows its result."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from functools import lru_cache
from typing import Any

import click
import numpy as np

from mtqe.errors import UsageError
from mtqe.io.atomic import refuse_input_as_output
from mtqe.io.cells import column_key
from mtqe.io.text import printable
from mtqe.neural.calibration import Intervals
from mtqe.neural.estimates import Estimates
from mtqe.neural.formats.scored_copy import write_scored_copy
from mtqe.neural.inputs import Block, SegmentFiles
from mtqe.neural.model import Model
from mtqe.neural.submission import submission_head, submission_lines
from mtqe.neural.summary import Summary
from mtqe.neural.words import Mark, runs, wmt_tags

from ..output import Row, table_text
from .streams import ResultStream

_BAR_WIDTH = 40
_SHOWN_CHARACTERS = 200


class ScoreView:
    """Writes each block in a `--format`, or for the `screen`."""

    def __init__(
        self,
        write: Callable[[str], None],
        chosen: str,
        model: Model,
        intervals: Intervals | None,
        pair: str | None,
    ) -> None:
        if chosen == "wmt" and not pair:
            raise UsageError(
                "the language pair cannot be told from the text", "Name it with --pair."
            )
        self._write, self._format, self._model = write, chosen, model
        self._intervals, self._pair, self._done = intervals, pair or "", 0
        self._stream = ResultStream(write, chosen)

    def add(self, block: Block, estimates: Estimates) -> None:
        numbers = {"score": estimates.scores.tolist()}
        if self._intervals:
            low, high = self._intervals(estimates.scores)
            numbers |= {"low": low.tolist(), "high": high.tolist()}
        marks = self._model.marks(block.translations, estimates) if estimates.risks else []
        if self._format == "wmt":
            head = "" if self._done else submission_head(self._model)
            self._write(
                head + submission_lines(self._model, self._pair, self._done, numbers["score"])
            )
        elif self._format != "screen":
            self._stream.add(_lines(block, numbers, marks), self._rows(block, numbers, marks))
        elif marks or self._intervals:
            self._write("".join(_coloured(block, numbers, marks)))
        self._done += len(block.lines)

    def close(self) -> None:
        self._stream.close(self._model.signature)

    def _rows(
        self, block: Block, numbers: dict[str, list[float]], marks: Sequence[list[Mark]]
    ) -> Iterator[Row]:
        for row, translation in enumerate(block.translations):
            own: dict[str, Any] = {"line": block.lines[row]} | {
                key: numbers[key][row] for key in numbers
            }
            if marks and self._format in ("json", "jsonl"):
                own["words"] = [asdict(mark) for mark in marks[row]]
            if marks:  # not `tags`, which `train` and `evaluate` would take for the truth
                own["predicted_tags"] = wmt_tags(translation, marks[row])
            cells = (
                block.carried[row]
                if block.carried
                else {"src": block.sources[row], "mt": translation}
            )
            yield own | dict(zip(_titles(tuple(own), tuple(cells)), cells.values(), strict=True))


class XliffCopy:
    """Writes the input again, with the scores in it."""

    def __init__(self, files: SegmentFiles, output: str | None, model: Model) -> None:
        if files.format != "xliff" or output in (None, "-"):
            raise UsageError("a scored XLIFF copy needs an XLIFF file to read, and -o FILE")
        refuse_input_as_output(str(output), files.paths)
        self._files, self._output, self._model = files, str(output), model
        self._scores = array("d")

    def add(self, block: Block, estimates: Estimates) -> None:
        self._scores.extend(estimates.scores)

    def close(self) -> None:
        scale, signature = self._model.scale, self._model.signature
        scores = zip(self._scores, scale.badness(np.array(self._scores)), strict=True)
        write_scored_copy(self._files, scores, self._output, label=scale.name, signature=signature)


@lru_cache(maxsize=64)
def _titles(added: tuple[str, ...], carried: tuple[str, ...]) -> list[str]:
    """The input's titles, with `input_` before any that an added column has taken."""
    taken, titles = {*added, *map(column_key, carried)}, list(carried)
    for place, title in enumerate(carried):
        if column_key(title) in added:
            while column_key(titles[place]) in taken:
                titles[place] = f"input_{titles[place]}"
    return titles


def _lines(
    block: Block, numbers: dict[str, list[float]], marks: Sequence[list[Mark]]
) -> Iterator[str]:
    """The score, and any interval. Word tags come last, or alone as WMT has them."""
    columns = [[f"{value:.6f}" for value in column] for column in numbers.values()]
    if marks:
        tags = list(map(wmt_tags, block.translations, marks))
        columns = [*columns, tags] if len(columns) > 1 else [tags]
    yield from map("\t".join, zip(*columns, strict=True))


def _coloured(
    block: Block, numbers: dict[str, list[float]], marks: Sequence[list[Mark]]
) -> Iterator[str]:
    for row, translation in enumerate(block.translations):
        score, *ends = (f"{column[row]:.3f}" for column in numbers.values())
        pieces = (
            click.style(printable(text), fg="red", underline=True) if wrong else printable(text)
            for text, wrong in runs(translation, marks[row] if marks else [])
        )
        interval = f" [{', '.join(ends)}]" if ends else ""
        yield f"{block.lines[row]:>5}  {score}{interval}  {''.join(pieces)}\n"


def overview(summary: Summary) -> str:
    histogram = summary.histogram(10)
    tallest = max(count for *_, count in histogram)
    digits = 0 if histogram[0][1] - histogram[0][0] >= 5 else 2
    bins = [
        [
            f"{low:.{digits}f} to {high:.{digits}f}",
            f"{count:,}",
            "█" * -(-_BAR_WIDTH * count // tallest),
        ]
        for low, high, count in histogram
    ]
    worst = [
        row
        for one in summary.worst[:5]
        for row in (
            [str(one.line), f"{one.score:.3f}", "src", shortened(one.source)],
            ["", "", "mt", shortened(one.translation)],
        )
    ]
    return "\n".join(
        table_text(header, rows, terminal=True, title=title, left=left)
        for header, rows, title, left in (
            (["score", "segments", ""], bins, f"Predicted {summary.scale}", (0, 2)),
            (["line", "score", "", "text"], worst, "Worst segments", (2, 3)),
        )
    )


def shortened(text: str) -> str:
    return text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "…"
