"""Each judge's habits: choices that run in a circle, and a preference for one side."""

from typing import TypedDict

import numpy as np

from ..stats.arrays import Floats, ratio
from ..stats.groups import first_rows, group_codes, pairs_within
from ..stats.significance import sign_test
from ..stats.triads import circular_triads
from ..stats.wins import TIE
from .judgments import NO_SCREEN, Judgments, arrays, seen
from .results import number


class Circles(TypedDict):
    """A triad is three systems that the judge compared in all three pairs on one sentence."""

    triads: int
    circular_triads: int
    circular_rate: float | None


def circles_by_judge(judgments: Judgments) -> list[Circles]:
    """By judge code. Only choices can run in a circle; ranks cannot."""
    sentence, judge, screen, first, second, outcome = arrays(
        seen(judgments.choices), "sentence", "judge", "screen", "first", "second", "outcome"
    )
    sitting = group_codes(sentence, judge, screen)
    owner, judges = judge[first_rows(sitting)], len(judgments.judges)
    triads, circular = (
        np.bincount(owner, counts, judges)
        for counts in circular_triads(sitting, first, second, outcome - TIE)
    )
    return [
        Circles(triads=int(total), circular_triads=int(count), circular_rate=number(rate))
        for total, count, rate in zip(triads, circular, ratio(circular, triads), strict=True)
    ]


def side_preferences(judgments: Judgments) -> tuple[Floats, Floats]:
    """By judge code: the share of decided pairs that went to the one shown first, and its p.

    The pairs of one ranking are not independent, so the test gives each screen one vote.
    """
    chooser, screen, outcome = arrays(judgments.choices, "judge", "screen", "outcome")
    own_screen = np.where(screen == NO_SCREEN, np.arange(len(screen)), 0)
    ranker, ranking, rank = arrays(
        judgments.ranks[judgments.ranks["in_order"]], "judge", "screen", "rank"
    )
    earlier, later = pairs_within(ranking)
    count = len(judgments.judges)
    pairs, votes = np.zeros((2, 2, count), dtype=np.int64)
    for judge, vote, lean in (
        (chooser, group_codes(chooser, screen, own_screen), outcome - TIE),
        (ranker[earlier], group_codes(ranking[earlier]), np.sign(rank[later] - rank[earlier])),
    ):
        voter, net = judge[first_rows(vote)], np.sign(np.bincount(vote, lean))
        pairs += [np.bincount(judge[lean == side], minlength=count) for side in (1, -1)]
        votes += [np.bincount(voter[net == side], minlength=count) for side in (1, -1)]
    decided = pairs.sum(axis=0)
    return ratio(pairs[0], decided), np.where(decided, sign_test(votes[0], votes[1]), np.nan)


def sides_are_fixed(judgments: Judgments) -> bool:
    """Whether there are choices, and no pair of systems comes in both orders."""
    first, second = arrays(judgments.choices, "first", "second")
    pairs = group_codes(np.minimum(first, second), np.maximum(first, second))
    return len(pairs) > 0 and bool(pairs.max() == group_codes(first, second).max())
