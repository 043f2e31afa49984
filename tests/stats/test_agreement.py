from collections import Counter
from itertools import combinations, permutations

import numpy as np
import pytest

from mtqe.stats.agreement import label_counts, score_agreement
from mtqe.stats.groups import group_codes, rows_by_group
from mtqe.stats.triads import circular_triads

# The worked example in Krippendorff's "Computing Krippendorff's Alpha-Reliability": 4 observers,
# 12 units, and 0 for a missing value.
KRIPPENDORFF = np.array([list(map(int, row)) for row in (
    "123321412000", "123322412503", "033323422510", "123324412510",
)])  # fmt: skip


def long_form(by_judge):
    judge, item = np.nonzero(by_judge)
    return item, judge, by_judge[judge, item]


def slow_alpha(item, label, distance):
    units = [label[item == each] for each in set(item) if np.sum(item == each) > 1]
    values = np.concatenate(units)
    within = sum(
        distance(a, b) / (len(unit) - 1) for unit in units for a, b in permutations(unit, 2)
    )
    return 1 - within / (
        sum(distance(a, b) for a, b in permutations(values, 2)) / (len(values) - 1)
    )


def test_alpha_on_krippendorffs_example():
    item, judge, value = long_form(KRIPPENDORFF)
    nominal = label_counts(item, judge, value - 1, 5, 4).agreement()
    assert (nominal.items, nominal.alpha) == (11, pytest.approx(0.743, abs=5e-4))
    assert score_agreement(item, judge, 1.0 * value, 4).alpha == pytest.approx(0.849, abs=5e-4)


@pytest.mark.parametrize("seed", range(5))
def test_alpha_equals_the_sum_over_all_pairs(seed):
    item, judge, value = long_form(np.random.default_rng(seed).integers(4, size=(4, 15)))
    nominal = label_counts(item, judge, value - 1, 3, 4).agreement().alpha
    assert nominal == pytest.approx(slow_alpha(item, value, lambda a, b: a != b))
    interval = score_agreement(item, judge, 1.0 * value, 4).alpha
    assert interval == pytest.approx(slow_alpha(item, value, lambda a, b: (a - b) ** 2))


def test_mirrored_alpha_is_alpha_with_every_item_also_turned_round():
    item, judge, value = long_form(np.random.default_rng(0).integers(4, size=(3, 20)))
    found = label_counts(item, judge, value - 1, 3, 3).agreement(mirrored=True).alpha
    both = np.concatenate([item, item + 20]), np.concatenate([value, 4 - value])
    assert found == pytest.approx(slow_alpha(*both, lambda a, b: a != b))


def test_cohens_kappa_for_two_judges():
    # 70% agree, and chance gives .5 * .6 + .5 * .4.
    pairs = [(1, 1)] * 20 + [(1, 2)] * 5 + [(2, 1)] * 10 + [(2, 2)] * 15
    item, judge, value = long_form(np.transpose(pairs))
    found = label_counts(item, judge, value - 1, 2, 2).agreement()
    assert (found.kappa_kind, found.kappa, found.observed) == (
        "cohen",
        *map(pytest.approx, (0.4, 0.7)),
    )


def test_fleiss_kappa_by_its_formula():
    ratings = np.random.default_rng(1).integers(1, 4, size=(5, 30))
    counts = np.stack([(ratings == label).sum(axis=0) for label in (1, 2, 3)], axis=1)
    observed = np.mean((counts * (counts - 1)).sum(axis=1) / (5 * 4))
    chance = np.sum((counts.sum(axis=0) / 150) ** 2)
    item, judge, value = long_form(ratings)
    found = label_counts(item, judge, value - 1, 3, 5).agreement()
    assert found.kappa_kind == "fleiss"
    assert found.kappa == pytest.approx((observed - chance) / (1 - chance))
    assert found.with_the_rest[0] == pytest.approx(np.mean(ratings[1:] == ratings[0]))


def test_a_judge_does_not_agree_with_themself():
    found = label_counts(np.array([0, 0]), np.array([0, 0]), np.array([1, 1]), 2, 1).agreement()
    assert found.items == 0
    assert np.isnan([found.alpha, found.kappa]).all()


def test_circular_triads_equal_a_count_of_every_three():
    random = np.random.default_rng(2)
    rows = [
        (group, *random.permutation(pair), random.choice([-1, -1, 0, 1, 1]))
        for group in range(40)
        for pair in combinations(random.choice(20, random.integers(2, 7), replace=False), 2)
        if random.random() < 0.85
    ]
    group, first, second, margin = random.permutation(rows).T
    group = group_codes(group)
    lead = dict(zip(zip(group, first, second, strict=True), margin, strict=True))
    lead |= {(g, b, a): -value for (g, a, b), value in lead.items()}
    triads, circles = Counter(), Counter()
    for g in set(group):
        for a, b, c in combinations({*first[group == g], *second[group == g]}, 3):
            steps = [lead.get((g, x, y)) for x, y in ((a, b), (b, c), (c, a))]
            triads[g] += None not in steps
            circles[g] += steps in ([1] * 3, [-1] * 3)
    found = circular_triads(group, first, second, margin)
    assert circles.total() > 5
    assert [each.tolist() for each in found] == [
        [counts[g] for g in range(group.max() + 1)] for counts in (triads, circles)
    ]


@pytest.mark.parametrize("groups", [1, 256, 257, 1000])
def test_rows_by_group_equal_a_mask_for_each(groups):
    group = np.random.default_rng(groups).integers(groups, size=2000)
    found = [rows.tolist() for rows in rows_by_group(group, groups)]
    assert found == [np.flatnonzero(group == each).tolist() for each in range(groups)]
