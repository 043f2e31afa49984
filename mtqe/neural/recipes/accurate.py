"""The accurate model: an estimator on the cached states of a frozen XLM-R large."""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import starmap
from pathlib import Path

import torch

from ..batches import encode_contrasts
from ..config import NetworkConfig, PretrainedConfig
from ..hardware import choose_device, has_fast_bf16
from ..languages import Reach, vocabulary_scripts
from ..member import Member
from ..network import Unqe
from ..predictors.pretrained import load_pretrained
from ..progress import Progress
from ..segments import Segment
from ..synthetic import contrast_pair, contrast_pairs, paragraphs
from ..training.losses import POOLED
from ..training.starting import PRETRAINED_ESTIMATOR, sample_batches
from ..training.trainer import Stage, Trainer
from . import mlqe_pe
from .open_text import read_open_text, synthetic_pairs, unlabelled

ENCODER = PretrainedConfig(
    "FacebookAI/xlm-roberta-large", "c23d21b0620b635a76227c604d44e43a9f0ee389", layers=18
)
_ERRORS_IN_PARALLEL_TEXT = 2500
_ERRORS_IN_EACH_PAIR = 650
_GROSS_IN_EACH_PAIR = ["truncated"] * 450 + ["unrelated"] * 250
_NEARLY_RIGHT, _GROSS = 0.3, 0.6


def train_accurate(
    labelled: Path, parallel: Path, work: Path, progress: Progress, left_out: Sequence[str] = ()
) -> Member:
    """The pairs in `left_out` lose their labels but keep their place, so one cache serves all."""
    rng, device = random.Random(1), choose_device()
    contrasts = list(synthetic_pairs(read_open_text(parallel)[0], _ERRORS_IN_PARALLEL_TEXT, rng))
    training: list[Segment] = []
    dev: list[Segment] = []
    for pair in mlqe_pe.PAIRS:
        real, held_out = (mlqe_pe.read_split(labelled, pair, split) for split in ("train", "dev"))
        segments, errors = real + paragraphs(real, 20, rng), _errors_in(real, rng)
        if pair in left_out:
            segments, held_out = [*map(unlabelled, segments)], [*map(unlabelled, held_out)]
            errors = [(unlabelled(good), unlabelled(bad)) for good, bad in errors]
        training += segments
        dev += held_out
        contrasts += errors

    torch.manual_seed(1)
    vocabulary, predictor = load_pretrained(ENCODER)
    network = Unqe(NetworkConfig(ENCODER, PRETRAINED_ESTIMATOR, heads=2), predictor)
    scripts = vocabulary_scripts(vocabulary.pieces())
    member = Member(vocabulary, network, mlqe_pe.SCALES, Reach(scripts))
    if has_fast_bf16(device):
        predictor.use_bf16()
    predictor.standardise(sample_batches(member, training))
    examples = member.examples(training) + encode_contrasts(
        vocabulary, starmap(_for_order, contrasts)
    )
    stage = Stage(
        " without ".join(["estimator", *left_out]),
        rounds=3,
        examples=lambda _: examples,
        dev=member.examples(dev),
        losses=replace(POOLED, order=0.7),
        estimator_rate=1e-3,
        predictor_rate=0.0,
        patience=None,
    )
    bf16 = has_fast_bf16(device)
    Trainer(network, work, seed=1, device=device, bf16=bf16, progress=progress).run(stage)
    return member


def _errors_in(real: list[Segment], rng: random.Random) -> list[tuple[Segment, Segment]]:
    """Errors in labelled segments cost half as much, since their better side is cached anyway."""
    nearly_right = [segment for segment in real if segment.badness[0] < _NEARLY_RIGHT]
    gross = (contrast_pair(real, kind, rng) for kind in _GROSS_IN_EACH_PAIR)
    return [*contrast_pairs(nearly_right, _ERRORS_IN_EACH_PAIR, rng), *filter(None, gross)]


def _for_order(good: Segment, bad: Segment) -> tuple[Segment, Segment]:
    """Made-up scores pull against the real ones, so only those of gross errors are kept."""
    keeps_score = bad.badness[0] > _GROSS
    return unlabelled(good, keep_tags=True), bad if keeps_score else unlabelled(bad, keep_tags=True)
