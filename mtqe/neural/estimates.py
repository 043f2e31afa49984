"""What a model says of a block of segments."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..stats.arrays import Bools, Floats
from .words import Risks


@dataclass(frozen=True)
class Estimates:
    """`table` is [segments, scales], for the scales of `Model.scales`.

    A segment that is `unreadable`, in a script that the model lacks, has the worst score.
    `risks` has each character's chance of being in a wrong word, if that was asked for.
    """

    table: Floats
    unreadable: Bools
    risks: list[Risks] | None = None

    @property
    def scores(self) -> Floats:
        return self.table[:, 0]

    @staticmethod
    def joined(parts: Sequence["Estimates"], order: Sequence[int] | None = None) -> "Estimates":
        """One after the other, and then rearranged so that row k is what was row `order[k]`."""
        table = np.concatenate([part.table for part in parts])
        rows = np.arange(len(table)) if order is None else np.asarray(order)
        unreadable = np.concatenate([part.unreadable for part in parts])
        risks = [risk for part in parts for risk in part.risks or ()]
        return Estimates(
            table[rows], unreadable[rows], [risks[row] for row in rows] if risks else None
        )
