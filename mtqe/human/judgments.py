"""The judgments of one language pair, checked and turned into codes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, TypedDict

import numpy as np
import numpy.typing as npt
import pandas as pd

from ..stats.arrays import Bools, Floats, Ints
from ..stats.groups import first_rows, group_codes, group_means, pairs_within, rows_by_group
from ..stats.wins import TIE

ScoreKind = Literal["scores", "da", "esa", "mqm"]
_BLOCK_PAIRS = 250_000
NO_DOMAIN = -1
NO_SCREEN = 0  # the file does not say which rows a judge saw together
UNSEEN_SUFFIX = "-identical"  # ends the sheet_item of a tie between two copies of one text


class LeftOut(TypedDict):
    count: int
    what: str
    reason: str


@dataclass(frozen=True)
class Comparisons:
    """Pairs of systems. `outcome` is `LOSS`, `TIE` or `WIN` of `mtqe.stats.wins`, for `first`."""

    sentence: Ints
    first: Ints
    second: Ints
    outcome: Ints

    def __len__(self) -> int:
        return len(self.sentence)

    def __getitem__(self, rows: Ints | Bools) -> "Comparisons":
        return Comparisons(*(column[rows] for column in self.columns()))

    def columns(self) -> tuple[Ints, Ints, Ints, Ints]:
        return self.sentence, self.first, self.second, self.outcome

    @staticmethod
    def joined(*parts: "Comparisons") -> "Comparisons":
        filled = [part for part in parts if len(part)] or parts[:1]
        if len(filled) == 1:
            return filled[0]
        return Comparisons(*map(np.concatenate, zip(*(p.columns() for p in filled), strict=True)))

    @staticmethod
    def from_ranks(ranking: Ints, sentence: Ints, system: Ints, rank: Floats) -> "Comparisons":
        """Every two rows of a ranking. The lower rank wins."""
        left, right = pairs_within(ranking)
        place = np.unique(rank, return_inverse=True)[1].astype(np.int32)
        outcome = np.sign(place[right] - place[left]).astype(np.int8) + np.int8(TIE)
        return Comparisons(sentence[left], system[left], system[right], outcome)


@dataclass(frozen=True)
class Judgments:
    """The frames hold codes, which are positions in the lists of names.

    verdicts: sentence, judge, system, correct (0 or 1), seen
    choices:  sentence, judge, first, second, outcome, screen, seen
    ranks:    sentence, judge, system, rank, screen, in_order (the rows are as on the screen)
    scores:   sentence, judge, system, score

    A screen is what a judge saw at one time. In choices and ranks, the code `len(systems) + k`
    stands for `joined[k]`: several systems with the same output, which were shown as one.
    The judge "" is an unnamed one. `seen` is false for an answer that was copied to an identical
    output, and for a tie between two of those.
    """

    language_pair: str | None
    subset: dict[str, str]
    systems: list[str]
    sentences: list[str]
    judges: list[str]
    domains: list[str]
    domain_of: Ints
    anchors: dict[str, int]
    joined: list[tuple[int, ...]]
    verdicts: pd.DataFrame
    choices: pd.DataFrame
    ranks: pd.DataFrame
    scores: pd.DataFrame
    score_kind: ScoreKind
    lower_is_better: bool
    left_out: list[LeftOut]
    notes: list[str]

    @property
    def members(self) -> list[tuple[int, ...]]:
        """The systems behind each code in choices and ranks."""
        return [(system,) for system in range(len(self.systems))] + self.joined

    def shown(self) -> Comparisons:
        """The pairs as the judges saw them: the choices, then every two rows of each ranking."""
        choices = Comparisons(*arrays(self.choices, "sentence", "first", "second", "outcome"))
        ranked = Comparisons.from_ranks(*arrays(self.ranks, "screen", "sentence", "system", "rank"))
        return Comparisons.joined(choices, ranked)

    def shown_to(self) -> Ints:
        """The judge of each pair in `shown`."""
        screen, judge = arrays(self.ranks, "screen", "judge")
        return np.concatenate([self.choices["judge"].to_numpy(), judge[pairs_within(screen)[0]]])

    @cached_property
    def comparisons(self) -> Comparisons:
        """`shown` with joined systems taken apart. They tie with each other once a screen."""
        shown = self.shown()
        if not self.joined:
            return shown
        rows, first = self._take_apart(shown.first)
        again, second = self._take_apart(shown.second[rows])
        rows = rows[again]
        across = Comparisons(shown.sentence[rows], first[again], second, shown.outcome[rows])

        sides = [arrays(self.choices, "screen", "sentence", side) for side in ("first", "second")]
        screen, sentence, label = map(np.concatenate, zip(*sides, strict=True))
        return Comparisons.joined(
            across,
            self._ties_within(screen, sentence, label),
            self._ties_within(*arrays(self.ranks, "screen", "sentence", "system")),
        )

    def blocks(self) -> Iterator["Judgments"]:
        """Choices and ranks in parts of whole sentences, since long rankings make many pairs."""
        sizes = np.bincount(self.ranks["screen"])
        count = 1 + (len(self.choices) + int(sizes @ (sizes - 1)) // 2) // _BLOCK_PAIRS
        dealt = (
            rows_by_group(frame["sentence"].to_numpy() % count, count)
            for frame in (self.choices, self.ranks)
        )
        for choices, ranks in zip(*dealt, strict=True):
            yield replace(self, choices=self.choices.iloc[choices], ranks=self.ranks.iloc[ranks])

    def voters(self, judge: Ints) -> Ints:
        """Judge codes under which each row of an unnamed judge has a judge of its own."""
        unnamed = np.array([not name for name in self.judges])[judge]
        return np.where(unnamed, len(self.judges) + np.arange(len(judge)), judge)

    def majority(self) -> pd.DataFrame:
        """sentence, system, correct: 1 or 0 as most judges say, or 0.5 for an even split.

        A judge who gave a verdict twice has one vote.
        """
        sentence, judge, system, correct = arrays(
            self.verdicts, "sentence", "judge", "system", "correct"
        )
        item = group_codes(sentence, system)
        vote = group_codes(item, self.voters(judge))
        share = group_means(item[first_rows(vote)], group_means(vote, correct))
        rows, verdict = first_rows(item), (np.sign(np.round(share - 0.5, 9)) + 1) / 2
        return pd.DataFrame(
            {"sentence": sentence[rows], "system": system[rows], "correct": verdict}
        )

    def _take_apart(self, label: Ints) -> tuple[Ints, Ints]:
        """For each system behind each label: the label's row, and the system."""
        sizes = np.array([len(members) for members in self.members])
        systems = np.concatenate(self.members).astype(label.dtype)
        count = sizes[label]
        rows = np.repeat(np.arange(len(label)), count)
        offset = (np.cumsum(sizes) - sizes)[label] - (np.cumsum(count) - count)
        return rows, systems[offset[rows] + np.arange(len(rows))]

    def _ties_within(self, screen: Ints, sentence: Ints, label: Ints) -> Comparisons:
        once = first_rows(group_codes(screen, label))
        rows, system = self._take_apart(label[once])
        return Comparisons.from_ranks(rows, sentence[once][rows], system, np.zeros(len(rows)))


def seen(frame: pd.DataFrame) -> pd.DataFrame:
    """The verdicts or choices that tell about the judges: one row for each answer they gave."""
    return frame if frame["seen"].all() else frame[frame["seen"] > 0]


def arrays(frame: pd.DataFrame, *columns: str) -> tuple[npt.NDArray[Any], ...]:
    """The frame's columns as arrays."""
    return tuple(frame[column].to_numpy() for column in columns)
