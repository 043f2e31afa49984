"""Mean scores for systems, raw and standardised by judge."""

import numpy as np
from scipy import sparse

from .arrays import Floats, Ints, ratio
from .bootstrap import Bootstrap, Estimate, sentences_in
from .groups import first_rows, group_codes, group_means

# How fast the standard error grows towards the long tail, for each unit of skewness. Edgeworth's
# expansion gives 1/3, but a small sample understates its own skewness.
_SKEW_SLOPE = 0.8


def means(
    bootstrap: Bootstrap, sentence: Ints, system: Ints, score: Floats, systems: int
) -> Estimate:
    """Each system's mean over sentences of the mean score of that sentence."""
    weight = _weights(sentence, system)
    value, influence = _mean_and_influence(bootstrap, sentence, system, score, weight, systems)
    return _estimate(bootstrap, value, influence, bootstrap.tally(sentence, system, systems))


def z_scores(judge: Ints, score: Floats) -> Floats:
    """Scores less their judge's mean, over the sample deviation; 0 if the judge never varies."""
    centred = score - group_means(judge, score)[judge]
    deviation = np.sqrt(ratio(np.bincount(judge, centred**2), np.bincount(judge) - 1))[judge]
    return np.where(deviation > 1e-12, ratio(centred, deviation), 0.0)


def standardised_means(
    bootstrap: Bootstrap, sentence: Ints, system: Ints, judge: Ints, score: Floats, systems: int
) -> Estimate:
    """`means` of `z_scores`, allowing that each judge's mean and deviation are estimates too."""
    z, weight = z_scores(judge, score), _weights(sentence, system)
    value, influence = _mean_and_influence(bootstrap, sentence, system, z, weight, systems)
    judged = np.bincount(judge)
    moves_mean, moves_deviation = z, (z**2 - group_means(judge, z**2)[judge]) / 2
    for exposure, movement in ((weight, moves_mean), (weight * z, moves_deviation)):
        by_judge = sparse.csr_array((exposure, (system, judge)), shape=(systems, len(judged)))
        moved = bootstrap.tally(sentence, judge, len(judged), movement / judged[judge])
        influence = influence - by_judge @ moved
    return _estimate(bootstrap, value, influence, bootstrap.tally(sentence, system, systems))


def sentence_means(sentence: Ints, system: Ints, score: Floats) -> tuple[Ints, Ints, Floats]:
    """One row for each sentence and system, with its mean score."""
    item = group_codes(sentence, system)
    rows = first_rows(item)
    return sentence[rows], system[rows], group_means(item, score)


def sentence_wins(sentence: Ints, system: Ints, score: Floats, systems: int) -> tuple[Ints, Ints]:
    """(systems, systems) twice: on how many sentences the row scores higher, and the same.

    Takes one row for each sentence and system.
    """
    score = np.round(score, 9)
    wins, ties = np.zeros((2, systems, systems), dtype=np.int64)
    for own in range(systems):
        mine, rows = np.full(sentence.max(initial=0) + 1, np.nan), system == own
        mine[sentence[rows]] = score[rows]
        beside = mine[sentence]
        wins[own] = np.bincount(system[beside > score], minlength=systems)
        ties[own] = np.bincount(system[beside == score], minlength=systems)
    return wins, ties


def _weights(sentence: Ints, system: Ints) -> Floats:
    """Each row's part in its system's mean."""
    item = group_codes(sentence, system)
    items = np.bincount(system[first_rows(item)])
    return np.asarray(1 / (np.bincount(item)[item] * items[system]))


def _mean_and_influence(
    bootstrap: Bootstrap, sentence: Ints, system: Ints, score: Floats, weight: Floats, systems: int
) -> tuple[Floats, sparse.csr_array]:
    """The means, and (systems, units): how far each sentence pulls each of them."""
    _, owner, item_score = sentence_means(sentence, system, score)
    value = group_means(owner, item_score, systems)
    return value, bootstrap.tally(sentence, system, systems, weight * (score - value[system]))


def _estimate(
    bootstrap: Bootstrap, value: Floats, influence: sparse.csr_array, counts: sparse.csr_array
) -> Estimate:
    """Student's interval, lengthened towards the long tail of the scores."""
    sentences, pulls = sentences_in(counts), influence.toarray()
    variance = ratio((pulls**2).sum(axis=1) * sentences, sentences - 1)
    varies = variance > 1e-18
    skew = np.where(varies, ratio((pulls**3).sum(axis=1), np.abs(variance) ** 1.5), 0)
    # Equal scores do not prove that none differs: allow for one sentence like the other systems'.
    typical = np.mean((variance * sentences)[varies]) if varies.any() else np.nan
    assumed = np.where(sentences > 1, ratio(typical, sentences**2), np.nan)
    error = np.sqrt(np.where(varies, variance, assumed))
    slope = np.where(np.abs(skew) > 1e-9, _SKEW_SLOPE * skew, 1e-9)
    stacked = value + bootstrap.totals(influence)
    stacked[0] = value
    return bootstrap.spread(
        stacked,
        sentences,
        lambda t: value + error * np.where(slope * t > 0, np.expm1(slope * t) / slope, t),
    )
