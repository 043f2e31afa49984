"""The paper's three stages, with the settings that suit each kind of predictor."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from ...errors import UsageError
from ..batches import Example
from ..config import PretrainedConfig, TableConfig
from ..labelled import Labelled
from ..member import Member
from ..synthetic import contrast_pairs
from . import losses
from .options import TrainingOptions
from .parallel import Shards
from .trainer import Stage


@dataclass(frozen=True)
class _Defaults:
    """Epochs of stages 1, 2 and 3, and the predictor's learning rates in stages 1 and 3."""

    epochs: tuple[int, int, int]
    parallel_rate: float
    joint_rate: float
    batch_tokens: int
    synthetic: float = 0.0
    #: Weight of stage 1's loss within stage 3, where the translations teach the domain's language.
    words: float = 0.0
    predictor_dropout: float = 1.0


_ESTIMATOR_RATE = 1e-3
_ENOUGH_TO_READ = 1000  # segments
_PAPER = _Defaults((4, 8, 6), 1.5e-3, 5e-4, 2048)
_TABLE = _Defaults((1, 4, 8), 1e-3, 2e-3, 1024, synthetic=0.1, words=1.5)
_TRANSLATOR = _Defaults((1, 2, 2), 3e-4, 4e-4, 1024, predictor_dropout=0.5)
_ENCODER = _Defaults((1, 4, 2), 0.0, 4e-5, 1024, predictor_dropout=0.5)


def stages(
    member: Member,
    options: TrainingOptions,
    data: tuple[Labelled, Labelled],
    shards: Shards | None,
    *,
    new_estimator: bool,
    title: str = "",
) -> Iterator[Stage]:
    """`title` tells the members of an ensemble apart; they share their stage 1."""
    defaults = _defaults(member)
    chosen = options.parallel_epochs, options.frozen_epochs, options.epochs
    parallel_epochs, frozen_epochs, joint_epochs = (
        usual if own is None else own for own, usual in zip(chosen, defaults.epochs, strict=True)
    )
    trainable = any(p.requires_grad for p in member.network.predictor.parameters())
    if options.frozen_predictor or not trainable:
        frozen_epochs, joint_epochs = frozen_epochs or defaults.epochs[1], 0
    elif options.frozen_epochs is None and not new_estimator:
        frozen_epochs = 0  # the estimator already suits this predictor
    tokens = options.batch_tokens or defaults.batch_tokens
    if shards and parallel_epochs:
        if not (member.network.predictor.translates and trainable):
            raise UsageError("--parallel needs a predictor that translates forwards and is trained")
        yield Stage(
            "stage 1 (predictor)",
            parallel_epochs * shards.count,
            lambda number: member.examples(shards.segments(number % shards.count)),
            member.examples(shards.segments(None)),
            losses.STAGE_1,
            estimator_rate=0.0,
            predictor_rate=defaults.parallel_rate,
            batch_tokens=2 * tokens,
            patience=max(options.patience, shards.count),
        )

    real, dev = (member.examples(part.segments) for part in data)
    share = defaults.synthetic if options.synthetic is None else options.synthetic

    def examples(epoch: int) -> list[Example]:
        # Without these, a model forgets the gross errors that post-edited text hardly has.
        pairs = contrast_pairs(data[0].segments, round(share * len(real)), random.Random(epoch))
        return real + member.examples([worse for _, worse in pairs])

    if defaults.words and joint_epochs and not shards and len(real) >= _ENOUGH_TO_READ:
        # The labels are overfitted in three epochs, too soon for the domain's language to sink in.
        name = f"{title}reading the translations"
        yield Stage(name, 3, lambda _: real, dev, losses.STAGE_1, 0.0, 3e-3, tokens, patience=None)

    pooled = member.network.config.estimator.kind == "pooled"
    loss = losses.POOLED if pooled else losses.PAPER
    frozen = Stage(
        f"{title}stage 2 (estimator)",
        frozen_epochs,
        examples,
        dev,
        loss,
        _ESTIMATOR_RATE,
        0.0,
        tokens,
        options.patience,
    )
    if frozen.rounds:
        yield (
            frozen
            if joint_epochs
            else replace(frozen, estimator_rate=options.learning_rate or _ESTIMATOR_RATE)
        )
    if joint_epochs:
        rate = options.learning_rate or defaults.joint_rate
        yield replace(
            frozen,
            name=f"{title}stage 3 (both)",
            rounds=joint_epochs,
            losses=replace(loss, words=defaults.words),
            predictor_rate=rate,
            predictor_dropout=defaults.predictor_dropout,
            estimator_rate=max(rate, _ESTIMATOR_RATE / 3),
        )


def _defaults(member: Member) -> _Defaults:
    config, predictor = member.network.config.predictor, member.network.predictor
    if isinstance(config, PretrainedConfig):
        settings: Any = predictor.get_submodule("base").config
        if not settings.is_encoder_decoder:
            return _ENCODER
        # T5's weights are about ten times as large as other transformers', and so are its steps.
        is_t5 = "t5" in settings.model_type
        return _TRANSLATOR if is_t5 else replace(_TRANSLATOR, parallel_rate=3e-5, joint_rate=5e-5)
    return _TABLE if isinstance(config, TableConfig) else _PAPER
