"""Choices that run in a circle: A over B, B over C, and C over A."""

import numpy as np

from .arrays import Ints
from .groups import first_rows, group_codes

_BLOCK_CELLS = 1 << 21


def circular_triads(group: Ints, first: Ints, second: Ints, margin: Ints) -> tuple[Ints, Ints]:
    """For each group of choices: the triads with all three pairs judged, and the circular ones.

    `margin` is 1 where `first` won, -1 where it lost, and 0 for a tie. Repeats are summed.
    """
    sizes, first, second = _number_within_groups(group, first, second)
    triads, circles = np.zeros((2, len(sizes)), dtype=np.int64)
    sizes = np.where(np.bincount(group) >= 3, sizes, 0)
    # Groups of one size lie side by side, and are multiplied as a stack of small matrices.
    by_size = np.argsort(sizes, kind="stable")
    place = np.argsort(by_size)[group]
    order = np.argsort(place)
    place, first, second, margin = place[order], first[order], second[order], margin[order]
    sorted_sizes = sizes[by_size]
    for size in np.unique(sizes[sizes >= 3]).tolist():
        begin, end = np.searchsorted(sorted_sizes, [size, size + 1])
        step = max(_BLOCK_CELLS // size**2, 1)
        for start in range(begin, end, step):
            stop = min(start + step, end)
            rows = slice(*np.searchsorted(place, [start, stop]))
            cell = ((place[rows] - start) * size + first[rows]) * size + second[rows]
            shape, cells = (stop - start, size, size), (stop - start) * size * size
            met = np.bincount(cell, minlength=cells).reshape(shape)
            lead = np.bincount(cell, margin[rows], cells).reshape(shape)
            triads[by_size[start:stop]] = _closed_walks(met + met.swapaxes(1, 2)) // 6
            circles[by_size[start:stop]] = _closed_walks(lead - lead.swapaxes(1, 2)) // 3
    return triads, circles


def _number_within_groups(group: Ints, first: Ints, second: Ints) -> tuple[Ints, Ints, Ints]:
    """How many systems each group has, and its systems renumbered from 0."""
    owner = np.concatenate([group, group])
    member = group_codes(owner, np.concatenate([first, second]))
    owner = owner[first_rows(member)]
    sizes, order = np.bincount(owner), np.argsort(owner, kind="stable")
    number = np.empty(len(owner), dtype=np.int64)
    number[order] = np.arange(len(owner)) - (np.cumsum(sizes) - sizes)[owner[order]]
    return sizes, number[member[: len(group)]], number[member[len(group) :]]


def _closed_walks(links: Ints) -> Ints:
    """Walks of three steps along positive links that end where they began."""
    step = (links > 0).astype(np.float32)
    return np.asarray(np.einsum("gij,gji->g", step @ step, step), dtype=np.int64)
