"""Operations on rows that are grouped by integer codes."""

import numpy as np
import numpy.typing as npt
import pandas as pd

from .arrays import Floats, Ints, ratio


def group_codes(*columns: npt.ArrayLike) -> Ints:
    """Number the distinct rows of columns of codes (0 or more), in order of appearance."""
    key, span = np.zeros(1, dtype=np.int64), 1
    for column in map(np.asarray, columns):
        size = int(column.max(initial=0)) + 1
        if span * size >= 2**62:
            key, span = pd.factorize(key)[0], len(key)
        key, span = key * size + column, span * size
    return pd.factorize(key)[0].astype(np.int32)


def group_means(group: Ints, values: npt.ArrayLike, groups: int = 0) -> Floats:
    sums = np.bincount(group, np.asarray(values), groups)
    return ratio(sums, np.bincount(group, minlength=groups))


def first_rows(group: Ints) -> Ints:
    """The first row of each group, for codes from `group_codes`."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(group), prepend=-1))


def pairs_within(group: Ints) -> tuple[Ints, Ints]:
    """Every two rows of the same group, the earlier row first."""
    order = np.argsort(group, kind="stable").astype(np.int32)
    position = np.arange(len(group), dtype=np.int32)
    later = np.cumsum(np.bincount(group))[group[order]] - position - 1
    partner = np.repeat((position + 1 - (np.cumsum(later) - later)).astype(np.int32), later)
    partner += np.arange(len(partner), dtype=np.int32)
    return np.repeat(order, later), order[partner]


def rows_by_group(group: Ints, groups: int) -> list[Ints]:
    """The rows of each group, in order. A mask for each group would cost groups × rows."""
    narrow = group.astype(np.min_scalar_type(groups))  # up to 16 bits, numpy sorts in linear time
    ends = np.cumsum(np.bincount(group, minlength=groups))
    return np.split(np.argsort(narrow, kind="stable"), ends[:-1])
