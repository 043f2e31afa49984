"""How far a model agrees with a team's own judges."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import DataError
from ..io.aligned import read_aligned
from ..io.lines import FilePath
from ..signature import signature
from ..stats.bootstrap import Bootstrap
from ..stats.correlation import Measured, pearson, spearman
from .model import Model
from .progress import SILENT, Progress

Item = tuple[int, str]  # a line number and a system


@dataclass(frozen=True)
class Agreement:
    """For ratings, correlations that are positive when the model agrees. For comparisons, the
    share in which it prefers the same translation; chance is one half."""

    judgments: str
    measure: str
    count: int
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class JudgedEvaluation:
    results: list[Agreement]
    left_out: list[str]
    signature: str


def evaluate_judged(
    model: Model,
    source: FilePath,
    systems: Mapping[str, FilePath],
    ratings: Mapping[str, Sequence[tuple[int, str, float]]],
    preferences: Sequence[tuple[int, str, str]],
    *,
    encoding: str = "utf-8",
    progress: Progress = SILENT,
) -> JudgedEvaluation:
    """`ratings` and `preferences` are what `mtqe.human.as_gold` gives.

    Judged systems that have no file in `systems` are left out, and named.
    """
    columns = {name.casefold(): column for column, name in enumerate(systems, 1)}
    items = {(line, name) for rated in ratings.values() for line, name, _ in rated}
    judged = {name for _, name in items} | {name for _, *two in preferences for name in two}
    left_out = sorted(name for name in judged if name.casefold() not in columns)
    compared = [(line, a, b) for line, a, b in preferences if {a, b}.isdisjoint(left_out)]
    items |= {(line, name) for line, *two in compared for name in two}
    wanted = sorted(item for item in items if item[1] not in left_out)
    if not wanted:
        raise DataError(
            "there is no judgment whose systems all have a file",
            f"Use --system NAME=FILE with: {', '.join(left_out)}." if left_out else "",
        )
    lines = {line for line, _ in wanted}
    rows = enumerate(read_aligned([source, *systems.values()], encoding), 1)
    texts = {line: row for line, row in rows if line in lines}
    if missing := lines - texts.keys():
        raise DataError(
            f"sentence {min(missing)} was judged, but there is no such line", file=source
        )
    sources = [texts[line][0] for line, _ in wanted]
    translations = [texts[line][columns[name.casefold()]] for line, name in wanted]
    scores = model.estimates(sources, translations, progress=progress).scores
    merit = dict(zip(wanted, (-model.scale.steps(scores)).tolist(), strict=True))

    results = []
    for kind, rated in ratings.items():
        pairs = [(merit[line, name], x) for line, name, x in rated if (line, name) in merit]
        for measure in (pearson, spearman) if pairs else ():
            found = measure(*np.array(pairs, float).T)
            results.append(
                Agreement(kind, measure.__name__, len(pairs), found.value, found.low, found.high)
            )
    if compared:
        found = _same_preference(compared, merit)
        results.append(
            Agreement(
                "comparisons", "same preference", len(compared), found.value, found.low, found.high
            )
        )
    return JudgedEvaluation(
        results, left_out, signature("evaluate", model=model.short_name, gold="judgments")
    )


def _same_preference(
    compared: Sequence[tuple[int, str, str]], merit: Mapping[Item, int]
) -> Measured:
    """Equal scores count half. The interval resamples whole sentences."""
    agrees = (np.sign([merit[line, a] - merit[line, b] for line, a, b in compared]) + 1) / 2
    lines, sentence = np.unique([line for line, *_ in compared], return_inverse=True)
    bootstrap, column = Bootstrap(len(lines)), np.zeros(len(agrees), np.intp)
    hits, counts = (
        bootstrap.totals(bootstrap.tally(sentence, column, 1, x)) for x in (agrees, None)
    )
    share = bootstrap.share(hits / counts, np.array([bootstrap.units]))
    return Measured(*(float(column[0]) for column in (share.value, *share.interval())))
