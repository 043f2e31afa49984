"""What each stage minimises."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt
import torch
from torch import Tensor
from torch.nn import functional

from ..batches import Batch, Example, padded
from ..network import Unqe
from ..predictors.base import Prediction


@dataclass(frozen=True)
class Losses:
    """Weights of the losses on the predictor's words, the scores, the word tags, and the order
    of an example and its better one."""

    words: float = 0.0
    absolute_error: float = 0.0
    squared_error: float = 0.0
    tags: float = 0.0
    order: float = 0.0
    #: The difference in score past which the order counts as settled.
    clear_gap: float = 0.03


STAGE_1 = Losses(words=1.0)
PAPER = Losses(absolute_error=1.0)  # equation 6
# The squared error aims at the mean, which tracks HTER better than the median where many are 0.
POOLED = Losses(squared_error=10.0, tags=1.0)


def batch_loss(
    network: Unqe,
    losses: Losses,
    examples: Sequence[Example],
    prediction: Prediction | None = None,
    whole: Sequence[Example] | None = None,
) -> Tensor:
    """The mean loss or, where `examples` are part of a `whole` batch, their part of its mean."""
    device, whole = network.device, whole or examples
    worse = [row for row, one in enumerate(examples) if one.better]
    examples, whole = (
        [*part, *(one.better for one in part if one.better)] for part in (examples, whole)
    )
    batch = Batch.of([one.source for one in examples], [one.target for one in examples]).to(device)
    prediction = prediction or network.predictor(batch)
    tags = padded([example.tags for example in examples], np.float32).to(device)
    all_tags = np.concatenate([example.tags for example in whole])
    total = torch.zeros((), device=device)
    if losses.words and prediction.readout is not None:
        right = batch.target_mask & (tags != 1)
        word_losses = network.predictor.word_losses(prediction.readout[right], batch.target[right])
        total = total + losses.words * _share(word_losses, all_tags != 1)
    if not (losses.absolute_error or losses.squared_error):
        return total
    estimate = network(batch, prediction)
    labels = torch.tensor([one.badness for one in examples], dtype=torch.float32, device=device)
    errors = (estimate.scores - labels)[~labels.isnan()]
    penalties = losses.absolute_error * errors.abs() + losses.squared_error * errors**2
    total = total + _share(penalties, ~np.isnan([one.badness for one in whole]))
    if worse:
        gaps = (estimate.scores[worse] - estimate.scores[-len(worse) :]).mean(1)
        doubts = functional.softplus(-gaps / losses.clear_gap)
        total = total + losses.order * doubts.sum() / len(whole)
    if losses.tags and estimate.tags is not None:
        known = batch.target_mask & ~tags.isnan()
        tag_losses = functional.binary_cross_entropy_with_logits(
            estimate.tags[known], tags[known], reduction="none"
        )
        total = total + losses.tags * _share(tag_losses, ~np.isnan(all_tags))
    return total


def _share(values: Tensor, counted: npt.NDArray[np.bool_]) -> Tensor:
    return values.sum() / max(1, int(counted.sum()))
