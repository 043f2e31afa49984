"""Predictions against gold labels. Scores from files need no torch."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..errors import DataError, UsageError
from ..io.lines import STDIN, FilePath, display_name
from ..io.sources import known_as, open_source, rereadable_paths
from ..io.tables import Table, parse_number, table_from_rows
from ..signature import signature
from ..stats import correlation
from ..stats.arrays import Floats
from ..stats.correlation import Measured
from .formats.options import InputOptions
from .labelled import Labelled, label_values, read_labelled
from .progress import SILENT, Progress
from .scale import DA, STANDARDISED_DA, Label, Scale
from .words import word_mccs

if TYPE_CHECKING:
    from .model import Model

MAX_EVALUATED = 100  # every two of them get a test


@dataclass(frozen=True)
class Accuracy:
    """Correlations are positive when good goes with good. Errors need both on one scale."""

    name: str
    segments: int
    pearson: Measured
    spearman: Measured
    mae: Measured
    rmse: Measured
    mcc: float = np.nan  # of the word tags


@dataclass(frozen=True)
class WilliamsTest:
    """`t` is positive when `first` has the higher Pearson correlation. `p` is two-sided."""

    first: str
    second: str
    t: float
    p: float


@dataclass(frozen=True)
class Evaluation:
    label: Scale
    results: list[Accuracy]
    williams: list[WilliamsTest]
    signature: str


def accuracy(name: str, predictions: Floats, gold: Floats, *, same_scale: bool = True) -> Accuracy:
    return Accuracy(
        name,
        len(gold),
        correlation.pearson(predictions, gold),
        correlation.spearman(predictions, gold),
        correlation.mean_absolute_error(predictions, gold) if same_scale else Measured(np.nan),
        correlation.root_mean_squared_error(predictions, gold) if same_scale else Measured(np.nan),
    )


def evaluate(
    gold: FilePath,
    models: Sequence["Model"] = (),
    scores: Sequence[FilePath] = (),
    *,
    label: Label | None = None,
    encoding: str = "utf-8",
    input_options: InputOptions | None = None,
    post_edits_file: FilePath | None = None,
    progress: Progress = SILENT,
) -> Evaluation:
    """`gold` is labelled data or, with `scores` alone, a file of one number a line.

    Each of `scores` is a file of one number a line, on the gold's scale.
    """
    label = (label or Label()).completed(models[0].scales if models else ())
    if not (models or scores):
        raise UsageError("there is nothing to evaluate", "Give a model or a file of scores.")
    if len(models) + len(scores) > MAX_EVALUATED:
        raise UsageError(f"the limit is {MAX_EVALUATED} models and files of scores at a time")
    data = None
    with _rereadable(gold) as path:
        if not _is_numbers(path, encoding):
            data = read_labelled(
                path,
                label,
                encoding=encoding,
                input_options=input_options,
                post_edits_file=post_edits_file,
                progress=progress,
            )
            values, scale = data.values, data.scale
        elif models:
            raise UsageError(
                "holds only labels, and a model needs the text", "Pass --scores.", file=path
            )
        else:
            table = _numbers_table(path, encoding)
            values, scale = label_values(table, label, table.numbers("score"))
    if not np.ptp(values):
        raise DataError(
            f"every {scale.name} is the same, so nothing can follow it", file=display_name(gold)
        )
    stored = [(display_name(path), _read_scores(path, len(values))) for path in scores]
    predicted = [_of_model(model, data, progress) for model in models] if data else []
    predicted += [(accuracy(name, found, values), found) for name, found in stored]
    return Evaluation(
        scale,
        [result for result, _ in predicted],
        [
            WilliamsTest(first.name, second.name, *correlation.williams(values, x, y))
            for (first, x), (second, y) in combinations(predicted, 2)
        ],
        signature(
            "evaluate",
            model="+".join(model.short_name for model in models) or None,
            label=scale.name,
        ),
    )


def _of_model(model: "Model", data: Labelled, progress: Progress) -> tuple[Accuracy, Floats]:
    """Its accuracy, and its scores on the scale of the data."""
    if data.scale.name in STANDARDISED_DA:
        model = model.predicting(DA.name)
    model = model.predicting(data.scale.name)
    tagged = model.tags_words and any(one.errors is not None for one in data.segments)
    found = model.estimates(data.sources, data.translations, words=tagged, progress=progress)
    scores = data.scale.converted(found.scores, model.scale)
    same_scale = data.scale.measures_the_same(model.scale)
    result = accuracy(model.name, scores, data.values, same_scale=same_scale)
    if found.risks:
        (mcc,) = word_mccs(data.segments, found.risks, [model.word_threshold])
        result = replace(result, mcc=mcc)
    return result, scores


@contextmanager
def _rereadable(gold: FilePath) -> Iterator[FilePath]:
    """A pipe is copied, so that its first line can be looked at. A prefix is left as it is."""
    if gold != STDIN and not Path(gold).is_fifo():
        yield gold
        return
    with rereadable_paths([gold]) as (copy,), known_as(copy, display_name(gold)):
        yield copy


def _is_numbers(path: FilePath, encoding: str) -> bool:
    try:
        parse_number(next(_lines(path, encoding), ""))
    except ValueError:  # so is a DataError, for a prefix or a workbook
        return False
    return True


def _lines(path: FilePath, encoding: str) -> Iterator[str]:
    """Unlike `read_lines`, this also takes the lone CRs that Excel for Mac ends rows with."""
    with open_source(path) as source:
        yield from (text for _, text in source.lines(source.codec(encoding)))


def _numbers_table(path: FilePath, encoding: str) -> Table:
    rows = enumerate(([line] for line in _lines(path, encoding)), 1)
    table = table_from_rows(display_name(path), ["score"], rows)
    # A gap would shift every later score, so only a header and the file's end may be passed over.
    gaps = np.flatnonzero(np.diff(table.frame.index) > 1)
    if len(gaps):
        raise table.error(table.frame.index[gaps[0]] + 1, "the number is missing", "Fill it in.")
    return table


def _read_scores(path: FilePath, count: int) -> Floats:
    table = _numbers_table(path, "utf-8")
    if len(table.frame) != count:
        raise DataError(
            f"there are {len(table.frame)} scores for {count} labels",
            "Give one number a line, as `mtqe neural score` prints them.",
            file=table.name,
        )
    return table.numbers("score")
