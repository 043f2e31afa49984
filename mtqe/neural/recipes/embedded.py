"""The embedded model: a small UNQE on the frozen table."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from ..batches import Example, encode_contrasts
from ..config import EstimatorConfig, NetworkConfig, TableConfig
from ..hardware import choose_device, torch_threads
from ..languages import Reach, vocabulary_scripts
from ..member import Member
from ..network import Unqe
from ..predictors.table import TablePredictor
from ..progress import Progress
from ..synthetic import contrast_pairs, paragraphs
from ..training.losses import POOLED
from ..training.trainer import Stage, Trainer
from . import mlqe_pe
from .open_text import (
    Corpus,
    read_open_text,
    synthetic_pairs,
    synthetic_segments,
    turned,
    unlabelled,
)
from .table import FORM_SIZE, MEANING_SIZE, build_table
from .teaching import engine_output, taught

WIDTH = 128
_SHARE_WITH_SCORES = 0.25
_PAIRS_EACH = 1600
_ENGINE_SEGMENTS = 3000


def train_embedded(
    labelled: Path, parallel: Path, work: Path, progress: Progress, left_out: Sequence[str] = ()
) -> Member:
    """The pairs in `left_out` give no labels. Every run in `work` shares the first two stages."""
    vocabulary, table = build_table(work, progress)
    config = TableConfig(len(vocabulary), MEANING_SIZE, FORM_SIZE, WIDTH, sees_repeats=True)
    torch.manual_seed(0)
    predictor = TablePredictor(config)
    predictor.table.copy_(table)
    network = Unqe(NetworkConfig(config, EstimatorConfig("pooled", WIDTH), heads=2), predictor)
    member = Member(
        vocabulary, network, mlqe_pe.SCALES, Reach(vocabulary_scripts(vocabulary.pieces()))
    )
    corpora, held_out = read_open_text(parallel)
    trainer = Trainer(network, work, seed=1, device=choose_device(), progress=progress)
    with torch_threads(1):
        on_parallel_text = _on_parallel_text(
            member, corpora + _post_edits(labelled, corpora, 0.15), held_out
        )
        trainer.run(on_parallel_text)
        corpora += _post_edits(labelled, corpora, 0.6)
        trainer.run(_on_contrasts(member, corpora, on_parallel_text))
        trainer.run(_on_labels(member, labelled, corpora, work, left_out))
    return member


def _post_edits(labelled: Path, corpora: list[Corpus], weight: float) -> list[Corpus]:
    """The only parallel text from Wikipedia, with so much `weight` beside all the `corpora`."""
    each, found = weight * sum(corpus.weight for corpus in corpora) / len(mlqe_pe.PAIRS), []
    for pair in mlqe_pe.PAIRS:
        segments = mlqe_pe.read_post_edits(labelled, pair)
        found += [Corpus(segments, each * 2 / 3), Corpus([*map(turned, segments)], each / 3)]
    return found


def _on_parallel_text(member: Member, corpora: list[Corpus], held_out: list[Corpus]) -> Stage:
    """The predictor learns to translate while the estimator learns to find synthetic errors."""

    def examples(number: int) -> list[Example]:
        rng = random.Random(f"1/parallel/{number}")
        return member.examples(synthetic_segments(corpora, 30_000, rng))

    dev = member.examples(synthetic_segments(held_out, 1000, random.Random(0)))
    losses = replace(POOLED, words=0.3)
    return Stage("parallel text", 30, examples, dev, losses, 2.5e-3, 2.5e-3, patience=None)


def _on_contrasts(member: Member, corpora: list[Corpus], before: Stage) -> Stage:
    """Each error beside the segment as it was, which shows the network the one word that counts."""

    def examples(number: int) -> list[Example]:
        pairs = synthetic_pairs(corpora, 20_000, random.Random(f"contrasts/{number}"))
        return encode_contrasts(member.vocabulary, pairs)

    losses = replace(POOLED, words=0.1, order=2.0)
    return replace(before, name="contrasts", rounds=16, examples=examples, losses=losses)


def _on_labels(
    member: Member, labelled: Path, corpora: list[Corpus], work: Path, left_out: Sequence[str]
) -> Stage:
    """Real labels and the teacher's, beside pairs that keep the errors from being forgotten.

    Most of those pairs teach only their order. Their made-up scores would pull against the real
    ones, since so small a network often cannot tell a good translation from a fluent one.
    """
    pairs = [pair for pair in mlqe_pe.PAIRS if pair not in left_out]
    real = {pair: mlqe_pe.read_split(labelled, pair, "train") for pair in pairs}
    english = [segment.source for segment in mlqe_pe.read_split(labelled, "en-zh", "train")]
    made = {"engine": engine_output(english, _ENGINE_SEGMENTS, work / "engine.json")}
    lessons = [
        example
        for name, segments in (real | made).items()
        for example in taught(member.vocabulary, segments, work / f"teacher-on-{name}.json")
    ]

    def examples(epoch: int) -> list[Example]:
        rng, segments, contrasts = random.Random(epoch), [], []
        for own in real.values():
            segments += paragraphs(own, 100, rng)
            contrasts += [(unlabelled(good), bad) for good, bad in contrast_pairs(own, 500, rng)]
        for good, bad in synthetic_pairs(corpora, _PAIRS_EACH * len(pairs), rng):
            if rng.random() > _SHARE_WITH_SCORES:
                good, bad = unlabelled(good, keep_tags=True), unlabelled(bad, keep_tags=True)
            contrasts.append((good, bad))
        ordered = encode_contrasts(member.vocabulary, contrasts)
        halves = _blurred_halves(member, corpora, 250 * len(pairs), rng)
        return lessons + member.examples(segments) + ordered + halves

    dev = [one for pair in pairs for one in mlqe_pe.read_split(labelled, pair, "dev")]
    name = " without ".join(["labels", *left_out])
    # Demanding a wide gap for one wrong word makes the scores of real translations noisy.
    losses = replace(POOLED, order=1.2, clear_gap=0.018)
    return Stage(name, 3, examples, member.examples(dev), losses, 1.8e-3, 1.8e-3, patience=None)


def _blurred_halves(
    member: Member, corpora: list[Corpus], count: int, rng: random.Random
) -> list[Example]:
    """A stand-in for the languages that have no parallel text here.

    The table knows their subwords less well, and there are more of them to a sentence. Untaught,
    the network takes those for additions, and so finds half a translation better than the whole.
    """
    noise = np.random.default_rng(rng.getrandbits(32))
    chosen = rng.choices(corpora, [corpus.weight for corpus in corpora], k=count)
    segments = [unlabelled(rng.choice(corpus.segments)) for corpus in chosen]
    return [_halved(_blurred(one, noise), noise) for one in member.examples(segments)]


def _blurred(example: Example, noise: np.random.Generator) -> Example:
    """The translation with up to 1.8 times the subwords, of which up to 70% say nothing."""
    words, end = example.target[:-1], example.target[-1:]
    words = words.repeat(1 + (noise.random(len(words)) < noise.uniform(0, 0.8)))
    blurred = noise.random(len(words)) < noise.uniform(0, 0.7)
    blurred[1:] |= words[1:] == words[:-1]
    target = np.concatenate(
        [np.where(blurred, noise.integers(1000, 250_000, len(words)), words), end]
    )
    return replace(
        example, target=target.astype(np.int32), tags=np.full(len(target), np.nan, np.float32)
    )


def _halved(whole: Example, noise: np.random.Generator) -> Example:
    kept = np.r_[: int(len(whole.target) * noise.uniform(0.3, 0.65)), -1]
    return replace(whole, target=whole.target[kept], tags=whole.tags[kept], better=whole)
