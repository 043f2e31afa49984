"""How far judges agree. Items, judges and labels are codes from 0.

Judge codes from `judges` up are unnamed judges, who count in every figure but have none of their
own. The counts of two sets of items can be added, so a large study can be taken in parts.
"""

from dataclasses import astuple, dataclass

import numpy as np

from .arrays import Bools, Floats, Ints, ratio
from .groups import first_rows, group_codes, group_means
from .wins import TIE, WIN


@dataclass(frozen=True)
class Agreement:
    """Over the `items` that two judges or more judged. The last two arrays are by judge."""

    items: int
    alpha: float
    shared_items: Ints
    with_the_rest: Floats
    observed: float = np.nan
    kappa: float = np.nan
    kappa_kind: str | None = None


@dataclass(frozen=True)
class LabelCounts:
    """A vote's backing is the share of the item's other judges who say the same.

    `votes` is (labels, judges + 1) and `backing` (judges + 1), the last being all the unnamed.
    `item_votes` (labels) and `item_backing` are the same sums with each item weighing 1.
    """

    votes: Floats
    backing: Floats
    item_votes: Floats
    item_backing: float

    def __add__(self, other: "LabelCounts") -> "LabelCounts":
        return LabelCounts(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

    def agreement(self, *, mirrored: bool = False) -> Agreement:
        """Krippendorff's nominal alpha, and Cohen's kappa for two judges or else Fleiss'.

        `mirrored` is for outcomes of comparisons, where it is arbitrary which system stands first.
        Chance then treats a win and a loss alike, so the systems' names make no difference.
        """

        def shares(counts: Floats) -> Floats:
            counts = counts + counts[::-1] if mirrored else counts
            return ratio(counts, counts.sum())

        by_judge = self.votes.sum(axis=0)
        panel, items = np.flatnonzero(by_judge), self.item_votes.sum()
        is_pair = len(panel) == 2 and not by_judge[-1]
        one, other = map(shares, self.votes.T[panel] if is_pair else [self.item_votes] * 2)
        kappa = _above_chance(float(ratio(self.item_backing, items)), float(one @ other))
        observed = float(ratio(self.backing.sum(), by_judge.sum()))
        values = by_judge.sum() * (2 if mirrored else 1)
        chance = ratio(values * np.sum(shares(self.votes.sum(axis=1)) ** 2) - 1, values - 1)
        return Agreement(
            items=round(items),
            alpha=_above_chance(observed, float(chance)),
            shared_items=np.rint(by_judge[:-1]).astype(np.int64),
            with_the_rest=ratio(self.backing, by_judge)[:-1],
            observed=observed,
            kappa=kappa,
            kappa_kind=None if np.isnan(kappa) else "cohen" if is_pair else "fleiss",
        )


@dataclass(frozen=True)
class WmtKappa:
    agree: int
    comparable: int
    ties: int
    total: int

    def __add__(self, other: "WmtKappa") -> "WmtKappa":
        return WmtKappa(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

    @property
    def observed(self) -> float:
        return float(ratio(self.agree, self.comparable))

    @property
    def expected(self) -> float:
        ties = float(ratio(self.ties, self.total))
        return ties**2 + 2 * ((1 - ties) / 2) ** 2

    @property
    def kappa(self) -> float:
        return _above_chance(self.observed, self.expected)


def label_counts(item: Ints, judge: Ints, label: Ints, labels: int, judges: int) -> LabelCounts:
    """A judge who labelled an item twice has one vote, split between the labels."""
    vote, shared, item, judge = _shared_votes(item, judge, judges)
    votes = np.stack([group_means(vote, label == each)[shared] for each in range(labels)])
    others = np.bincount(item)[item] - 1
    backing = sum(each * (np.bincount(item, each)[item] - each) for each in votes) / others
    return LabelCounts(
        votes=np.stack([np.bincount(judge, each, judges + 1) for each in votes]).astype(float),
        backing=np.bincount(judge, backing, judges + 1).astype(float),
        item_votes=votes @ (1 / (others + 1)),
        item_backing=float(np.sum(backing / (others + 1))),
    )


def score_agreement(item: Ints, judge: Ints, score: Floats, judges: int) -> Agreement:
    """Krippendorff's interval alpha, and each judge's correlation with the others' mean."""
    vote, shared, item, judge = _shared_votes(item, judge, judges)
    score = group_means(vote, score)[shared]
    raters, mean = np.bincount(item)[item], group_means(item, score)[item]
    within = ratio(np.sum((score - mean) ** 2 * raters / (raters - 1)), len(score))
    overall = np.var(score, ddof=1) if len(score) else 0.0
    own, rest = (
        each - group_means(judge, each)[judge]
        for each in (score, (mean * raters - score) / (raters - 1))
    )
    own_squares, rest_squares, products, counts = (
        np.bincount(judge, terms, judges + 1)[:-1] for terms in (own**2, rest**2, own * rest, None)
    )
    correlation = ratio(products, np.round(np.sqrt(own_squares * rest_squares), 9))
    return Agreement(
        items=int(item.max(initial=-1)) + 1,
        alpha=float(1 - ratio(within, overall if overall > 1e-18 else 0)),
        shared_items=counts,
        with_the_rest=np.where(counts > 2, np.clip(correlation, -1, 1), np.nan),
    )


def wmt_kappa(item: Ints, outcome: Ints) -> WmtKappa:
    """WMT's kappa (Bojar et al. 2016): all pairs of labels on an item, whoever gave them."""
    counts = [np.bincount(item[outcome == each]) for each in range(WIN + 1)]
    return WmtKappa(
        agree=sum(map(_pairs, counts)),
        comparable=_pairs(np.bincount(item)),
        ties=int(counts[TIE].sum()),
        total=len(item),
    )


def wmt_kappa_intra(item: Ints, outcome: Ints, judge: Ints, sentence: Ints) -> WmtKappa:
    """The same within each judge, on the sentences where that judge repeated some item."""
    own_item, sitting = group_codes(item, judge), group_codes(sentence, judge)
    repeats = np.bincount(sitting, np.bincount(own_item)[own_item] > 1)[sitting] > 0
    return wmt_kappa(own_item[repeats], outcome[repeats])


def _shared_votes(item: Ints, judge: Ints, judges: int) -> tuple[Ints, Bools, Ints, Ints]:
    """Each row's vote; the votes on items with several judges; and their items and judges."""
    vote = group_codes(item, judge)
    rows = first_rows(vote)
    shared = np.bincount(item[rows])[item[rows]] > 1
    return vote, shared, group_codes(item[rows[shared]]), np.minimum(judge[rows[shared]], judges)


def _pairs(counts: Ints) -> int:
    return int(np.sum(counts * (counts - 1) // 2))


def _above_chance(observed: float, expected: float) -> float:
    return (observed - expected) / (1 - expected) if expected < 1 - 1e-12 else np.nan
