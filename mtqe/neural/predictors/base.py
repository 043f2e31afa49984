"""What every predictor gives the estimator."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from ..batches import Batch


@dataclass(frozen=True)
class Prediction:
    """Vectors for each subword.

    `target` is [batch, n, target_size]: the quality vectors, and what is read beside them.
    `source` is [batch, m, source_size]: the view from the source's side, which shows omissions.
    `readout` is [batch, n, d]: t_j, which only stage 1 needs.
    """

    target: Tensor
    source: Tensor
    readout: Tensor | None = None


class Predictor(nn.Module):
    target_size: int
    source_size: int
    #: The most subwords on each side that are read at once. Longer segments go in parts.
    window = 256
    #: Subwords in a batch for scoring: enough to fill the matrix units, and stay in the cache.
    batch_tokens = 4096
    #: Whether it predicts the translation's words, and so can learn from parallel text.
    translates = True

    def forward(self, batch: Batch) -> Prediction:
        raise NotImplementedError

    def word_losses(self, readout: Tensor, words: Tensor) -> Tensor:
        """Equation 1: -log p(y_j), from t_j [count, d] and y_j [count]."""
        raise NotImplementedError

    def use_bf16(self) -> None:
        """Trade precision for speed in scoring, where there is much to gain."""

    def stored_state(self) -> dict[str, Tensor]:
        """The tensors that belong in a model's weights file."""
        return dict(self.state_dict())


def quality_vectors(output_rows: Tensor, readout: Tensor) -> Tensor:
    """Equation 3: q_j = W_o[y_j] * t_j. Its sum is the word's logit, so it needs no softmax."""
    return output_rows * readout


def attend(energies: Tensor, mask: Tensor) -> Tensor:
    """A softmax over the last dimension that gives padding no weight."""
    return (energies + torch.where(mask, 0.0, -torch.inf)).softmax(-1)


def tanh(values: Tensor) -> Tensor:
    """The same as torch's, which goes to MKL and is four times as slow on AMD processors."""
    return torch.sigmoid(2 * values.float()).mul(2).sub_(1)
