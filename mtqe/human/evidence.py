"""What comparisons, or scores, show about each system and each pair of systems."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..stats.arrays import Floats, Ints, ratio
from ..stats.bootstrap import ALPHA, Estimate
from ..stats.groups import group_codes
from ..stats.means import means, sentence_means, sentence_wins, standardised_means, z_scores
from ..stats.significance import mann_whitney, p_from_draws, sign_test
from ..stats.wins import Meetings, components
from .judgments import Judgments, arrays
from .results import listing, new_bootstrap

Method = Literal["expected_wins", "bradley_terry", "mean", "z"]
Unit = Literal["sentences", "judgments"]


@dataclass(frozen=True)
class Evidence:
    """`group` and `judgments` are by system, and `sentence` is by judgment.

    `wins`, `ties`, `share` and `p` are (systems, systems), for the row against the column.
    """

    estimates: dict[Method, Estimate]
    default: Method
    group: Ints
    sentence: Ints
    judgments: Ints
    wins: Ints
    ties: Ints
    share: Floats
    p: Floats
    notes: list[str]
    wmt_wins: Ints | None = None


def from_comparisons(judgments: Judgments, resample: Unit, resamples: int, seed: int) -> Evidence:
    names, count = judgments.systems, len(judgments.systems)
    sentence, *pairs = judgments.comparisons.columns()
    unit = sentence if resample == "sentences" else np.arange(len(sentence))
    bootstrap = new_bootstrap(judgments, int(unit.max(initial=0)) + 1, resamples, seed)
    met = Meetings(bootstrap, unit, pairs[0], pairs[1], pairs[2], count)
    estimates: dict[Method, Estimate] = {
        "expected_wins": met.expected_wins(),
        "bradley_terry": met.bradley_terry(),
    }
    group, taken_part = components(met.first, met.second, count), met.comparisons()
    sizes = np.bincount(group[taken_part > 0])
    complete = np.count_nonzero(met.wins[0] + met.losses[0]) == np.sum(sizes * (sizes - 1) // 2)
    notes = []
    if np.count_nonzero(sizes) > 1:
        groups = [
            listing([names[s] for s in np.flatnonzero(group == g)]) for g in np.flatnonzero(sizes)
        ]
        notes.append(
            "These groups never met, so each is ranked apart and their scores are not comparable: "
            f"{'; '.join(groups[:10])}."
        )
    if not complete:
        notes.append(
            "Some pairs never met, or only tied. Expected wins then depend on the opponents drawn;"
            " Bradley-Terry allows for that."
        )
    if not met.has_finite_strengths():
        notes.append(
            "Some systems won or lost every comparison with the rest, so Bradley-Terry adds one"
            " tie for each system to stay finite."
        )
    shares = met.pair_shares()
    wins, ties = np.zeros((2, count, count), dtype=np.int64)
    p = np.ones((count, count))
    forward, backward = (met.first, met.second), (met.second, met.first)
    wins[forward], wins[backward] = met.wins[0], met.losses[0]
    ties[forward] = ties[backward] = met.ties[0]
    p[forward] = p[backward] = p_from_draws(shares.draws - 0.5, shares.sentences)
    default: Method = "expected_wins" if complete else "bradley_terry"
    share = ratio(wins + ties / 2, wins + ties + wins.T)
    return Evidence(estimates, default, group, sentence, taken_part, wins, ties, share, p, notes)


def from_scores(judgments: Judgments, resample: Unit, resamples: int, seed: int) -> Evidence:
    count, kind = len(judgments.systems), judgments.score_kind
    sentence, system, judge, score = arrays(
        judgments.scores, "sentence", "system", "judge", "score"
    )
    unit = sentence if resample == "sentences" else group_codes(sentence, system)
    bootstrap = new_bootstrap(judgments, int(unit.max()) + 1, resamples, seed)
    raw = means(bootstrap, unit, system, score, count)
    if score.min() >= 0:  # an interval must not leave the scale
        np.clip(raw.draws, 0, max(score.max(), 100) if kind in ("da", "esa") else None, raw.draws)
    estimates: dict[Method, Estimate] = {"mean": raw}
    default: Method = "mean"
    notes, z = [], score
    if kind == "da" and score.min() < 0:
        notes.append("The scores are standardised already, so the mean is the z score.")
        estimates["z"] = raw
    elif kind != "mqm":
        estimates["z"] = standardised_means(bootstrap, unit, system, judge, score, count)
        z = z_scores(judge, score)
        scored = np.bincount(np.unique(judge.astype(np.int64) * count + system) // count)
        if count > 1 and np.mean(scored[judge] == 1) > 0.5:
            notes.append(
                "Most judges scored only one system. A strict judge then looks like a poor system,"
                " and z scores erase the differences."
            )
        elif kind == "da":
            default = "z"

    sign = -1 if judgments.lower_is_better else 1
    wins, ties = sentence_wins(*sentence_means(sentence, system, sign * score), count)
    share, p = ratio(wins + ties / 2, wins + ties + wins.T), sign_test(wins, wins.T)
    scores_by_system = np.bincount(system, minlength=count)
    apart = np.isnan(share) & (np.outer(scores_by_system, scores_by_system) > 0)
    wmt_wins = None
    if kind == "da" or apart.any():
        _, owner, value = sentence_means(sentence, system, sign * (z if kind == "da" else score))
        higher, one_sided = mann_whitney([value[owner == each] for each in range(count)])
        share[apart] = higher[apart]
        p[apart] = np.minimum(2 * np.minimum(one_sided, one_sided.T), 1)[apart]
        wmt_wins = (one_sided < ALPHA).sum(axis=1) if kind == "da" else None
    if apart.any():
        notes.append(
            "Some systems share no sentence id, so an easier text may explain a difference. Head to"
            " head, every score of one is set against every score of the other."
        )
    group = np.zeros(count, dtype=np.int64)
    return Evidence(
        estimates, default, group, sentence, scores_by_system, wins, ties, share, p, notes, wmt_wins
    )
