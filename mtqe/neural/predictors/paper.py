"""The paper's predictor: the attention encoder-decoder of Bahdanau, Cho and Bengio (2015)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..batches import Batch
from ..config import PaperConfig
from ..recurrent import TwoWay
from .base import Prediction, Predictor, attend, quality_vectors, tanh


class PaperPredictor(Predictor):
    def __init__(self, config: PaperConfig) -> None:
        super().__init__()
        words, d, hidden = config.vocabulary_size, config.embedding_size, config.hidden_size
        self.target_size, self.source_size = d, 0
        self.source_embedding = nn.Embedding(words, d)
        self.encoder = TwoWay(nn.GRU, d, hidden)
        self.first_state = nn.Linear(hidden, hidden)
        self.W_a = nn.Linear(hidden, hidden, bias=False)
        self.U_a = nn.Linear(2 * hidden, hidden)
        self.v_a = nn.Linear(hidden, 1, bias=False)
        self.E = nn.Embedding(words, d)
        self.decoder = nn.GRUCell(d + 2 * hidden, hidden)
        self.U_o = nn.Linear(hidden, d, bias=False)
        self.V_o = nn.Linear(d, d, bias=False)
        self.C_o = nn.Linear(2 * hidden, d, bias=False)
        self.W_o = nn.Linear(d, words, bias=False)
        for embedding in (self.source_embedding, self.E):
            nn.init.normal_(embedding.weight, std=0.3)

    def forward(self, batch: Batch) -> Prediction:
        """The quality vectors, [batch, n, d]."""
        rightward, leftward = self.encoder(
            self.source_embedding(batch.source), batch.source_lengths
        )
        h = torch.cat([rightward, leftward], -1)  # [batch, m, 2 hidden]
        # tanh(x) is 2 sigmoid(2x) - 1. The doubling moves out of the loop, and softmax drops the 1.
        keys, W_a, v_a = 2 * self.U_a(h), 2 * self.W_a.weight, 2 * self.v_a.weight[0]
        # E y_{j-1}; the word before the first is a vector of zeros.
        previous = functional.pad(self.E(batch.target[:, :-1]), (0, 0, 1, 0))
        s = tanh(self.first_state(leftward[:, 0]))
        states, contexts = [], []
        for word in previous.unbind(1):
            energies = (functional.linear(s, W_a)[:, None] + keys).sigmoid_() @ v_a
            c = (attend(energies, batch.source_mask)[:, None] @ h)[:, 0]
            states.append(s)
            contexts.append(c)
            s = self.decoder(torch.cat([word, c], -1), s)
        t = self.readout(torch.stack(states, 1), previous, torch.stack(contexts, 1))
        q = quality_vectors(functional.embedding(batch.target, self.W_o.weight), t)
        return Prediction(q, h[..., :0], t)

    def readout(self, s: Tensor, previous: Tensor, c: Tensor) -> Tensor:
        """Equation 2: t_j = tanh(U_o s_{j-1} + V_o E y_{j-1} + C_o c_j)."""
        return tanh(self.U_o(s) + self.V_o(previous) + self.C_o(c))

    def word_losses(self, readout: Tensor, words: Tensor) -> Tensor:
        return functional.cross_entropy(self.W_o(readout), words, reduction="none")
