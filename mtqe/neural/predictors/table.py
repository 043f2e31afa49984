"""The embedded model's predictor: a two-way encoder-decoder on a frozen multilingual table."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..batches import Batch
from ..config import TableConfig
from ..recurrent import TwoWay
from .base import Prediction, Predictor, attend, quality_vectors, tanh

# Of 16 evenly spaced levels, this spacing loses least of a normal variable (Max 1960).
_LEVEL_SPACING = 0.3352
_MATCH_FEATURES = 8


def pack_table(columns: Tensor) -> Tensor:
    """Columns of unit variance [words, size] as four-bit codes, two to a byte."""
    codes = (columns / _LEVEL_SPACING + 7.5).round().clamp(0, 15).to(torch.uint8)
    high, low = codes.chunk(2, 1)
    return high << 4 | low


def unpack_table(packed: Tensor) -> Tensor:
    return (torch.cat([packed >> 4, packed & 15], 1) - 7.5) * _LEVEL_SPACING


class TablePredictor(Predictor):
    """Unlike the paper's, this decoder does not feed the attention back into its recurrence."""

    window = 160
    table: Tensor

    def __init__(self, config: TableConfig) -> None:
        super().__init__()
        columns, width = config.meaning_size + config.form_size, config.width
        self.meaning_size, self.sees_repeats = config.meaning_size, config.sees_repeats
        self.target_size = 3 * width + _MATCH_FEATURES + 2 + config.sees_repeats
        self.source_size = 2 * width + _MATCH_FEATURES
        packed = torch.empty(config.vocabulary_size, columns // 2, dtype=torch.uint8)
        self.register_buffer("table", packed)
        self.E = nn.Linear(columns + 1, width)
        self.W_o = nn.Linear(columns + 1, width)
        self.encoder = TwoWay(nn.LSTM, width, width // 2)
        self.decoder = TwoWay(nn.LSTM, width, width // 2)
        self.query = nn.Linear(width, width)
        self.U_o = nn.Linear(width, width)
        self.C_o = nn.Linear(width, width, bias=False)
        # How much the two alignments heed meaning, context and distance from the diagonal.
        self.alignment_weights = nn.Parameter(torch.tensor([1.5, 0.3, 0.3, 0.3]))
        self.dropout = nn.Dropout(0.1)

    def rows(self, words: Tensor) -> Tensor:
        """[count, columns + 1]: the table's rows, and how rare each subword is."""
        return torch.cat([unpack_table(self.table[words]), _rarity(words)[:, None]], 1)

    def forward(self, batch: Batch) -> Prediction:
        m, n = batch.source.shape[1], batch.target.shape[1]
        in_source, in_target = batch.source_mask[:, None], batch.target_mask[:, None]
        # Each distinct subword is unpacked and projected once.
        words, places = torch.unique(
            torch.cat([batch.source, batch.target], 1), return_inverse=True
        )
        x, y = places.split([m, n], 1)
        rows = self.dropout(self.rows(words))
        embedded, meaning = self.E(rows), functional.normalize(rows[:, : self.meaning_size], dim=1)
        source, target = functional.embedding(x, embedded), functional.embedding(y, embedded)

        h = torch.cat(self.encoder(source, batch.source_lengths), -1)  # [batch, m, width]
        rightward, leftward = self.decoder(target, batch.target_lengths)
        seen = torch.cat([rightward, leftward], -1)  # has read y_j
        before = functional.pad(rightward[:, :-1], (0, 0, 1, 0))
        after = functional.pad((leftward * in_target.mT)[:, 1:], (0, 0, 0, 1))
        s = torch.cat([before, after], -1)  # has read every word but y_j

        by_meaning, by_context, by_place, blind_by_place = 10 * self.alignment_weights
        distance = (_places(n, batch.target_lengths) - _places(m, batch.source_lengths).mT).abs()
        keys = h + source
        attention = attend(self.query(s) @ keys.mT * 0.3 - blind_by_place * distance, in_source)
        t = tanh(self.U_o(s) + self.C_o(attention @ keys))
        q = quality_vectors(functional.embedding(y, self.W_o(rows)), t)

        # A second alignment may see y_j. All of these are [batch, n, m].
        cosine = functional.embedding(y, meaning) @ functional.embedding(x, meaning).mT
        context = functional.normalize(seen, dim=-1) @ functional.normalize(h, dim=-1).mT
        energies = by_meaning * cosine + by_context * context - by_place * distance
        copied = y[:, :, None] == x[:, None]
        to_source, to_target = attend(energies, in_source), attend(energies.mT, in_target)
        target_match = _match(cosine, context, copied, to_source, to_target, in_source)
        source_match = _match(cosine.mT, context.mT, copied.mT, to_target, to_source, in_target)
        logit = q.sum(-1, keepdim=True) / 4
        target_side = [q, seen * (to_source @ h), seen, logit, attention.amax(-1, keepdim=True)]
        source_side = [h * (to_target @ seen), h]
        repeats = [_repeats(y)] if self.sees_repeats else []
        return Prediction(
            torch.cat([*target_side, target_match, _rarity(batch.target)[..., None], *repeats], -1),
            torch.cat([*source_side, source_match, _rarity(batch.source)[..., None]], -1),
            t,
        )

    def word_losses(self, readout: Tensor, words: Tensor) -> Tensor:
        """The softmax runs over the subwords of the batch, not all 250,000."""
        candidates, answers = torch.unique(words, return_inverse=True)
        logits: Tensor = (readout @ self.W_o(self.rows(candidates)).T).float()
        total = logits.logsumexp(1)
        # Holding the denominator near 1 makes the sum of q_j a log-probability.
        return total - logits.gather(1, answers[:, None])[:, 0] + 0.05 * total.square()


def _rarity(words: Tensor) -> Tensor:
    # XLM-R numbers its subwords from the most frequent to the least.
    return (words + 1.0).log() / 3 - 2.5


def _repeats(words: Tensor) -> Tensor:
    """[batch, n, 1]: how closely each subword follows the same one, which LSTMs hardly notice."""
    steps = torch.arange(words.shape[1], device=words.device)
    nearness = (6 / (steps[:, None] - steps + 1)).tril(-1)
    return ((words[:, :, None] == words[:, None]) * nearness).amax(-1, keepdim=True)


def _places(width: int, lengths: Tensor) -> Tensor:
    """[batch, width, 1]: how far through its sentence each word is, from 0 to 1."""
    return ((torch.arange(width, device=lengths.device) + 0.5) / lengths[:, None])[..., None]


def _match(
    cosine: Tensor, context: Tensor, copied: Tensor, there: Tensor, back: Tensor, other: Tensor
) -> Tensor:
    """[batch, a, 7]: how well each of a words is matched among the b words of the other side.

    `back` is [batch, b, a], `other` is the mask [batch, 1, b], and the rest are [batch, a, b].
    """
    steps = torch.arange(there.shape[2], device=there.device)
    place = (there * steps).sum(-1)
    jump = place - functional.pad(place[:, :-1], (1, 0), value=-1.0) - 1
    features = [
        4 * (cosine - 2 * ~other).amax(-1) - 2,
        4 * (there * cosine).sum(-1) - 2,
        4 * (there * context).sum(-1),
        (copied & other).any(-1).float(),
        there.amax(-1),
        (back.mT * other).sum(-1).log1p(),  # how much of the other side points here
        jump.abs().log1p() / 2,
    ]
    return torch.stack(features, -1)
