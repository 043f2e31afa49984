"""`agreement`: how far the judges agree, and how each of them behaves."""

from dataclasses import replace
from functools import reduce
from operator import add
from typing import Any, Literal, TypedDict

import numpy as np
import numpy.typing as npt
import pandas as pd

from ..signature import signature
from ..stats.agreement import (
    Agreement,
    LabelCounts,
    WmtKappa,
    label_counts,
    score_agreement,
    wmt_kappa,
    wmt_kappa_intra,
)
from ..stats.arrays import Ints
from ..stats.bootstrap import ALPHA
from ..stats.groups import group_codes
from ..stats.significance import holm
from ..stats.wins import WIN
from .habits import Circles, circles_by_judge, side_preferences, sides_are_fixed
from .judgments import Judgments, LeftOut, arrays, seen
from .read_options import DEFAULT_OPTIONS, ReadOptions
from .reading import Sources, read_judgments
from .results import Heading, Results, heading, listing, number

Task = Literal["verdicts", "comparisons", "scores"]


class TaskAgreement(TypedDict):
    """`items` counts what two judges or more judged. `observed` is the share who agree."""

    task: Task
    judgments: int
    items: int
    observed: float | None
    alpha: float | None
    kappa: float | None
    kappa_kind: str | None


class JudgeAgreement(Circles):
    """`with_the_rest` is the share of others who agree, or for scores a correlation."""

    judge: str
    task: Task
    judgments: int
    shared_items: int
    with_the_rest: float | None
    first_side_share: float | None
    first_side_p: float | None


class WmtCounts(TypedDict):
    p_agree: float | None
    p_chance: float | None
    agree: int
    comparable: int
    ties: int
    total: int


class AgreementResult(Heading):
    wmt_kappa_inter: float | None
    wmt_kappa_intra: float | None
    wmt_inter: WmtCounts | None
    wmt_intra: WmtCounts | None
    tasks: list[TaskAgreement]
    judges: list[JudgeAgreement]


_NO_CIRCLES = Circles(triads=0, circular_triads=0, circular_rate=None)


def agreement(sources: Sources, options: ReadOptions = DEFAULT_OPTIONS) -> Results[AgreementResult]:
    """Agreement on verdicts, comparisons and scores, overall and for each judge."""
    return Results(
        results=[agreement_of(part) for part in read_judgments(sources, options)],
        signature=signature("agreement", **options.settings()),
    )


def agreement_of(given: Judgments) -> AgreementResult:
    judgments = replace(given, verdicts=seen(given.verdicts), choices=seen(given.choices))
    count = len(judgments.judges)
    found: dict[Task, tuple[Ints, Agreement]] = {}  # with the number of judgments by judge
    if len(judgments.verdicts):
        item, judge, correct = _items(judgments.verdicts, "correct")
        counts = label_counts(item, judgments.voters(judge), correct, 2, count)
        found["verdicts"] = np.bincount(judge, minlength=count), counts.agreement()
    inter = intra = None
    if len(judgments.choices) or len(judgments.ranks):
        parts = [_on_comparisons(block) for block in judgments.blocks()]
        done, counts, inter, intra = (reduce(add, each) for each in zip(*parts, strict=True))
        found["comparisons"] = done, counts.agreement(mirrored=True)
    if len(judgments.scores):
        item, judge, score = _items(judgments.scores, "score")
        agreed = score_agreement(item, judgments.voters(judge), score, count)
        found["scores"] = np.bincount(judge, minlength=count), agreed

    tasks = [
        TaskAgreement(
            task=task,
            judgments=int(done.sum()),
            items=agreed.items,
            observed=number(agreed.observed),
            alpha=number(agreed.alpha),
            kappa=number(agreed.kappa),
            kappa_kind=agreed.kappa_kind,
        )
        for task, (done, agreed) in found.items()
    ]
    judges = [row for task, both in found.items() for row in _judges(judgments, task, *both)]
    reason = "from agreement only, which counts identical outputs once, as the judges saw them"
    unseen = [
        LeftOut(count=len(whole) - len(counted), what=what, reason=reason)
        for what, whole, counted in (
            ("verdicts", given.verdicts, judgments.verdicts),
            ("comparisons", given.choices, judgments.choices),
        )
    ]
    return AgreementResult(
        **heading(judgments, unseen, _notes(judgments, tasks, judges)),
        wmt_kappa_inter=number(inter.kappa) if inter else None,
        wmt_kappa_intra=number(intra.kappa) if intra else None,
        wmt_inter=_counts(inter),
        wmt_intra=_counts(intra),
        tasks=tasks,
        judges=judges,
    )


def _items(frame: pd.DataFrame, answer: str) -> tuple[Ints, Ints, npt.NDArray[Any]]:
    sentence, system, judge, answers = arrays(frame, "sentence", "system", "judge", answer)
    return group_codes(sentence, system), judge, answers


def _on_comparisons(judgments: Judgments) -> tuple[Ints, LabelCounts, WmtKappa, WmtKappa]:
    """The number of pairs by judge, the counts for alpha and kappa, and WMT's two kappas."""
    (sentence, first, second, outcome), judge = judgments.shown().columns(), judgments.shown_to()
    voter, count = judgments.voters(judge), len(judgments.judges)
    as_written = group_codes(sentence, first, second)
    # Unlike in WMT's kappa, A against B is the same item as B against A, and A+B is B+A.
    labels: dict[frozenset[int], int] = {}
    same = np.array([labels.setdefault(frozenset(m), len(labels)) for m in judgments.members])
    first, second = same[first], same[second]
    item = group_codes(sentence, np.minimum(first, second), np.maximum(first, second))
    label = np.where(first < second, outcome, WIN - outcome)
    return (
        np.bincount(judge, minlength=count),
        label_counts(item, voter, label, WIN + 1, count),
        wmt_kappa(as_written, outcome),
        wmt_kappa_intra(as_written, outcome, voter, sentence),
    )


def _judges(
    judgments: Judgments, task: Task, done: Ints, agreed: Agreement
) -> list[JudgeAgreement]:
    count = len(judgments.judges)
    circles, share, p = [_NO_CIRCLES] * count, *np.full((2, count), np.nan)
    if task == "comparisons":
        circles = circles_by_judge(judgments)
        share, p = side_preferences(judgments)
    return [
        JudgeAgreement(
            judge=name,
            task=task,
            judgments=int(done[code]),
            shared_items=int(agreed.shared_items[code]),
            with_the_rest=number(agreed.with_the_rest[code]),
            first_side_share=number(share[code]),
            first_side_p=number(p[code]),
            **circles[code],
        )
        for code, name in enumerate(judgments.judges)
        if name and done[code]
    ]


def _counts(kappa: WmtKappa | None) -> WmtCounts | None:
    if kappa is None:
        return None
    return WmtCounts(
        p_agree=number(kappa.observed),
        p_chance=number(kappa.expected),
        agree=kappa.agree,
        comparable=kappa.comparable,
        ties=kappa.ties,
        total=kappa.total,
    )


def _notes(
    judgments: Judgments, tasks: list[TaskAgreement], judges: list[JudgeAgreement]
) -> list[str]:
    notes = []
    if "" in judgments.judges:
        notes.append("Rows that name no judge are taken to come from different judges.")
    for task in tasks:
        if not task["items"]:
            notes.append(f"Agreement on {task['task']} is unknown: no item had two judges.")
        elif task["alpha"] is None:
            notes.append(f"Alpha is undefined for the {task['task']}: they are all the same.")
    return notes + _side_notes(judgments, judges)


def _side_notes(judgments: Judgments, judges: list[JudgeAgreement]) -> list[str]:
    sided = [row for row in judges if row["first_side_p"] is not None]
    if sides_are_fixed(judgments):
        return [
            "Each pair of systems is always written in the same order, so a preference for one"
            " side cannot be told from a preference for one system."
        ]
    adjusted = holm(np.array([row["first_side_p"] for row in sided], dtype=float))
    leaning = [row["judge"] for row, p in zip(sided, adjusted, strict=True) if p < ALPHA]
    return (
        [f"Chose one side more often than chance explains: {listing(leaning)}."] if leaning else []
    )
