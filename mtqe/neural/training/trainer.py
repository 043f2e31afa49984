"""One loop for every stage and every predictor. It can be killed at any moment, and resumed."""

import math
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from ...errors import DataError
from ...io.atomic import atomic_file, write_errors
from ..batches import Example, Rows, by_length
from ..distributed import ALONE, Group
from ..hardware import tuned_for_training
from ..network import Unqe
from ..progress import SILENT, Progress
from .dropout import use_byte_dropout
from .losses import Losses, batch_loss
from .vector_cache import VectorCache

_CHECKPOINT_SECONDS = 20.0
_CHECKPOINT_COST = 50  # seconds of work for each second of saving
_FORECAST_SECONDS = 15.0
_WARM_UP = 0.04


@dataclass(frozen=True)
class Stage:
    """`examples(round)` gives a round's data: an epoch, or a slice of a large corpus.

    With a `predictor_rate` of 0 the predictor is frozen, and the vectors of round 0 are cached;
    the frozen stages that run in one folder share them.
    The stage ends after `patience` rounds with no gain on `dev`, and keeps its best weights;
    with no `patience`, it runs to its end and keeps the last.
    """

    name: str
    rounds: int
    examples: Callable[[int], Sequence[Example]]
    dev: Sequence[Example]
    losses: Losses
    estimator_rate: float
    predictor_rate: float
    batch_tokens: int = 2048
    patience: int | None = 3
    #: The share of the stage in which the predictor has dropout. A transformer's vectors shift
    #: when it is turned off, and the estimator needs time to follow.
    predictor_dropout: float = 1.0


@dataclass
class _Position:
    finished: bool = False
    round: int = 0
    batch: int = 0
    best_loss: float = math.inf
    best_round: int = -1


class Trainer:
    def __init__(
        self,
        network: Unqe,
        folder: Path,
        *,
        seed: int,
        device: torch.device,
        bf16: bool = False,
        group: Group = ALONE,
        progress: Progress = SILENT,
    ) -> None:
        self.network, self.folder, self.seed = network.to(device), folder, seed
        self.device, self.bf16, self.group, self.progress = device, bf16, group, progress
        use_byte_dropout(network)
        with write_errors(folder):
            folder.mkdir(parents=True, exist_ok=True)
        self._at = _Position()
        self._best: dict[str, Tensor] = {}
        self._next_checkpoint = time.monotonic() + _CHECKPOINT_SECONDS
        self._forecast: set[str] = set()

    def run(self, stage: Stage) -> None:
        """A stage that this folder has finished only loads its weights."""
        optimiser = self._optimiser(stage)
        self._at, self._best = _Position(), {}
        path = self._checkpoint(stage)
        if saved := self.group.from_leader(
            path.exists() and torch.load(path, "cpu", weights_only=True)
        ):
            self._at, self._best = _Position(**saved["position"]), saved["best"]
            self.network.load_state_dict(saved["weights"], strict=False)
            if not self._at.finished:
                optimiser.load_state_dict(saved["optimiser"])
                self.progress.say(f"Resuming {stage.name}")
        if not self._at.finished:
            with tuned_for_training():
                self._run_rounds(stage, optimiser)
            if self._at.best_round < 0:
                self.progress.say(
                    f"{stage.name} did not beat its starting weights on dev, and keeps them"
                )
            self.network.load_state_dict(self._best, strict=False)
            self._at.finished, self._best = True, {}
            self._save(stage, None)
        self.network.eval()

    def _run_rounds(self, stage: Stage, optimiser: torch.optim.Optimizer) -> None:
        at, frozen = self._at, not stage.predictor_rate
        fixed = stage.examples(0) if frozen else None
        cache = self._cache("train", fixed) if fixed else None
        dev_cache = self._cache("dev", stage.dev) if frozen else None
        if not self._best:  # the starting weights compete too, so a stage never does harm
            at.best_loss, self._best = self._dev_loss(stage, dev_cache), self._weights(stage)
        while at.round < stage.rounds and at.round - at.best_round <= (stage.patience or math.inf):
            self._run_round(stage, fixed or stage.examples(at.round), cache, optimiser)
            loss = self._dev_loss(stage, dev_cache)
            if loss < at.best_loss or stage.patience is None:
                at.best_loss, at.best_round, self._best = loss, at.round, self._weights(stage)
            at.round, at.batch = at.round + 1, 0
            best = " (best)" if stage.patience and at.best_round == at.round - 1 else ""
            self.progress.say(f"{stage.name}, {at.round}/{stage.rounds}: dev loss {loss:.4f}{best}")
            self._save(stage, optimiser)

    def _run_round(
        self,
        stage: Stage,
        examples: Sequence[Example],
        cache: VectorCache | None,
        optimiser: torch.optim.Optimizer,
    ) -> None:
        at = self._at
        # Chance depends on the position alone, so a resumed run gives the same weights.
        rng = np.random.default_rng([self.seed, at.round, *stage.name.encode()])
        batches = _batches(examples, stage.batch_tokens, rng.permutation(len(examples)))
        order, seeds = rng.permutation(len(batches)), rng.integers(2**32, size=len(batches))
        self.progress.start(f"{stage.name}, {at.round + 1}/{stage.rounds}", len(batches) - at.batch)
        self.network.train()
        started, first = time.monotonic(), at.batch
        while at.batch < len(batches):
            done = (at.round + (at.batch + 0.5) / len(batches)) / stage.rounds
            for part in optimiser.param_groups:
                part["lr"] = part["peak"] * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            if done > stage.predictor_dropout and self.network.predictor.training:
                self.network.predictor.eval()
            torch.manual_seed(int(seeds[at.batch]) + self.group.rank)
            loss = self._loss(stage, examples, batches[order[at.batch]], cache)
            if loss.requires_grad:
                torch.autograd.backward(loss)
            parameters = [p for part in optimiser.param_groups for p in part["params"]]
            self.group.add_gradients(parameters)
            if not torch.nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True).isfinite():
                raise DataError(
                    f"training diverged in {stage.name}",
                    "Start again with --overwrite and a lower --learning-rate.",
                )
            optimiser.step()
            optimiser.zero_grad()
            at.batch += 1
            self.progress.advance()
            spent = time.monotonic() - started
            if stage.name not in self._forecast and spent > _FORECAST_SECONDS:
                self._forecast.add(stage.name)
                left = spent / (at.batch - first) * len(batches) * stage.rounds * (1 - done)
                self.progress.say(f"{stage.name}: at most about {math.ceil(left / 60)} min more")
            if time.monotonic() > self._next_checkpoint:
                self._save(stage, optimiser)

    def _loss(
        self, stage: Stage, examples: Sequence[Example], rows: Rows, cache: VectorCache | None
    ) -> Tensor:
        """This process's part of the batch's loss."""
        own = self._own(rows)
        if not len(own):
            return torch.zeros(())
        mine, whole = ([examples[row] for row in part] for part in (own, rows))
        prediction = cache.prediction(own, self.device) if cache else None
        with self._precision():
            return batch_loss(self.network, stage.losses, mine, prediction, whole)

    def _own(self, rows: Rows) -> Rows:
        return rows.compress(rows % self.group.size == self.group.rank)

    def _dev_loss(self, stage: Stage, cache: VectorCache | None) -> float:
        batches = _batches(stage.dev, self.network.predictor.batch_tokens)
        if stage.estimator_rate:  # predicting words is then only a means, and must not decide
            stage = replace(stage, losses=replace(stage.losses, words=0.0))
        self.network.eval()
        with torch.no_grad():
            sums = [
                len(rows) * float(self._loss(stage, stage.dev, rows, cache)) for rows in batches
            ]
        return sum(self.group.from_all(sum(sums))) / len(stage.dev)

    def _cache(self, split: str, examples: Sequence[Example]) -> VectorCache:
        path = self.folder / f"cache-{split}-{self.group.rank + 1}-of-{self.group.size}.vectors"
        cache = VectorCache(path, self.network.predictor, examples)
        with self._precision():
            cache.fill(self._own(np.arange(len(examples))), self.device, self.progress)
        return cache

    def _precision(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.bf16)

    def _trained(self, stage: Stage) -> list[tuple[float, dict[str, torch.nn.Parameter]]]:
        """The parts that a stage changes: the peak learning rate of each, and its weights."""
        rates = {"predictor": stage.predictor_rate, "estimator": stage.estimator_rate}
        named = [(name, p) for name, p in self.network.named_parameters() if p.requires_grad]
        return [
            (rate, {name: p for name, p in named if name.startswith(part)})
            for part, rate in rates.items()
            if rate
        ]

    def _optimiser(self, stage: Stage) -> torch.optim.Optimizer:
        groups = [{"params": [*part.values()], "peak": rate} for rate, part in self._trained(stage)]
        return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.05, fused=True)

    def _weights(self, stage: Stage) -> dict[str, Tensor]:
        parts = self._trained(stage)
        return {name: p.detach().clone() for _, part in parts for name, p in part.items()}

    def _checkpoint(self, stage: Stage) -> Path:
        return self.folder / (re.sub(r"\W+", "-", stage.name) + ".pt")

    def _save(self, stage: Stage, optimiser: torch.optim.Optimizer | None) -> None:
        if not self.group.leads:
            return
        started = time.monotonic()
        state = {
            "position": asdict(self._at),
            "weights": self._weights(stage),
            "best": self._best,
            "optimiser": optimiser and optimiser.state_dict(),
        }
        with atomic_file(self._checkpoint(stage)) as file:
            torch.save(state, file)
        now = time.monotonic()
        self._next_checkpoint = now + max(_CHECKPOINT_SECONDS, _CHECKPOINT_COST * (now - started))


def _batches(examples: Sequence[Example], tokens: int, order: Rows | None = None) -> list[Rows]:
    sources, targets = [one.source for one in examples], [one.target for one in examples]
    return by_length(sources, targets, tokens, order)
