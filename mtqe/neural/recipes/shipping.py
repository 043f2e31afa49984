"""A trained network made ready to ship: calibrated on dev, measured on test20, and described."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from ...io.atomic import atomic_folder
from ...stats.arrays import Floats
from ...stats.conformal import IntervalRule
from ...stats.correlation import correlation
from ..calibrating import best_word_threshold
from ..calibration import USUAL_WORD_THRESHOLD, Calibration, Coverage
from ..estimates import Estimates
from ..hardware import prepare_for_scoring
from ..member import Member
from ..model import Model
from ..model_files import Card, annotate, write_member
from ..progress import Progress
from ..segments import Segment
from ..words import word_mccs
from . import mlqe_pe
from .engines import rank_ted_engines

_ENGINE_DATA = (
    "the widest gap that it ordered wrongly among 14 English-German translations of TED talks"
)


@dataclass(frozen=True)
class Sources:
    """The folders of third-party data."""

    mlqe_pe: Path
    parallel: Path
    ted: Path


@dataclass(frozen=True)
class _Scored:
    segments: list[Segment]
    estimates: Estimates

    @staticmethod
    def joined(parts: Sequence["_Scored"]) -> "_Scored":
        segments = [segment for part in parts for segment in part.segments]
        return _Scored(segments, Estimates.joined([part.estimates for part in parts]))

    def head(self, head: int) -> tuple[Floats, Floats]:
        """The predicted and the true badness."""
        predicted = mlqe_pe.SCALES[head].badness(self.estimates.table[:, head])
        return predicted, np.array([segment.badness[head] for segment in self.segments])


def ship(
    member: Member,
    without: Mapping[str, Member],
    sources: Sources,
    card: Card,
    output: Path,
    progress: Progress,
) -> None:
    """`without[pair]` is the same recipe trained with no labels for that pair."""

    def scored(members: Mapping[str, Member], split: str) -> dict[str, _Scored]:
        found = {}
        for pair, one in members.items():
            segments = mlqe_pe.read_split(sources.mlqe_pe, pair, split)
            texts = [s.source for s in segments], [s.translation for s in segments]
            found[pair] = _Scored(
                segments, _model(one).estimates(*texts, words=True, progress=progress)
            )
        return found

    everywhere = dict.fromkeys(mlqe_pe.PAIRS, member)
    dev, unseen_dev = (
        _Scored.joined([*scored(one, "dev").values()]) for one in (everywhere, without)
    )
    threshold = best_word_threshold(dev.segments, dev.estimates.risks) or USUAL_WORD_THRESHOLD
    rankings = rank_ted_engines(_model(member), sources.ted, progress)
    seen_data = "MLQE-PE's dev sets, which are mostly Wikipedia, over its 7 pairs together"
    unseen_data = (
        f"MLQE-PE's dev sets of pairs that were left out of training ({', '.join(without)})"
    )
    calibrations = [
        Calibration(
            scale.name,
            (
                Coverage(mlqe_pe.PAIRS, seen_data, IntervalRule.fit(*dev.head(head))),
                Coverage((), unseen_data, IntervalRule.fit(*unseen_dev.head(head))),
            ),
            rankings[scale.name].error,
            _ENGINE_DATA,
            threshold,
        )
        for head, scale in enumerate(mlqe_pe.SCALES)
    ]
    seen, unseen = calibrations[0].coverages
    measured = {
        "on MLQE-PE test20": _accuracy(scored(everywhere, "test20"), seen.rule, threshold),
        "on test20, with the pair left out of training": _accuracy(
            scored(without, "test20"), unseen.rule, threshold
        ),
        "against the MQM ranking of 13 engines": {
            label: _rounded(asdict(one)) for label, one in rankings.items()
        },
    }
    with atomic_folder(output, overwrite=True) as folder:
        write_member(member, folder)
        annotate(folder, calibrations, card | measured)


def _model(member: Member) -> Model:
    prepare_for_scoring(member.network.eval(), member.network.device, "fp32")
    return Model("", "", (member,), (1.0,), member.scales)


def _accuracy(tests: Mapping[str, _Scored], rule: IntervalRule, threshold: float) -> Card:
    rows = {}
    for pair, test in tests.items():
        (scores, hter), (da_scores, da) = test.head(0), test.head(1)
        low, high = rule.intervals(scores, 90)
        rows[pair] = {
            "Pearson with HTER": correlation(scores, hter),
            "with DA": correlation(da_scores, da),
            "MAE": float(np.abs(scores - hter).mean()),
            "word MCC": word_mccs(test.segments, test.estimates.risks or [], [threshold])[0],
            "90% interval covers": float(np.mean((low <= hter) & (hter <= high))),
        }
    rows["mean"] = {key: float(np.mean([row[key] for row in rows.values()])) for key in rows[pair]}
    return {pair: _rounded(row) for pair, row in rows.items()}


def _rounded(values: Mapping[str, float]) -> dict[str, float]:
    return {key: round(value, 3) for key, value in values.items()}
