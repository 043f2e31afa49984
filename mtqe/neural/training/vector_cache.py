"""A frozen predictor's vectors, worked out once and kept on disk."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from ...io.atomic import write_errors, write_file
from ..batches import Batch, Example, Rows, by_length
from ..predictors.base import Prediction, Predictor
from ..progress import Progress


class VectorCache:
    """A file of half-precision vectors: each distinct example's target side, then its source."""

    def __init__(self, path: Path, predictor: Predictor, examples: Sequence[Example]) -> None:
        self._path, self._predictor = path, predictor
        self._distinct: list[Example] = []
        places: dict[tuple[bytes, bytes], int] = {}

        def place(example: Example) -> int:
            key = example.source.tobytes(), example.target.tobytes()
            if key not in places:
                places[key] = len(self._distinct)
                self._distinct.append(example)
            return places[key]

        self._own = np.array([place(one) for one in examples])
        self._better = np.array([place(one.better) if one.better else -1 for one in examples])
        self._widths = predictor.target_size, predictor.source_size
        lengths = [(len(example.target), len(example.source)) for example in self._distinct]
        self._lengths = np.array(lengths, np.int64)
        self._ends = (self._lengths * self._widths).cumsum().reshape(-1, 2)
        self._starts = self._ends - self._lengths * self._widths

    def fill(self, wanted: Rows, device: torch.device, progress: Progress) -> None:
        """Work out the `wanted` examples, carrying on from where an earlier run stopped."""
        sources = [example.source for example in self._distinct]
        targets = [example.target for example in self._distinct]
        places = np.unique(self._places(wanted))
        batches = by_length(sources, targets, self._predictor.batch_tokens, places)
        marker = self._path.with_suffix(".done")
        done = int(marker.read_text()) if marker.exists() else 0
        progress.start("caching vectors", len(batches) - done)
        self._predictor.eval()
        with write_errors(self._path), self._path.open("r+b" if done else "wb") as file:
            for number, rows in enumerate(batches[done:], done + 1):
                batch = Batch.of([sources[row] for row in rows], [targets[row] for row in rows])
                with torch.no_grad():
                    prediction = self._predictor(batch.to(device))
                for side, padded in enumerate((prediction.target, prediction.source)):
                    for row, vectors in zip(rows, padded.half().cpu().numpy(), strict=True):
                        file.seek(2 * self._starts[row, side])
                        file.write(vectors[: self._lengths[row, side]].tobytes())
                if number % 20 == 0 or number == len(batches):
                    file.flush()
                    write_file(marker, str(number))
                progress.advance()
        if batches:
            self._values = np.memmap(self._path, np.float16, "r").view(np.ndarray)

    def prediction(self, rows: Rows, device: torch.device) -> Prediction:
        """For these examples, and then for their better ones."""
        places = self._places(rows)
        return Prediction(*(self._side(places, side).to(device).float() for side in (0, 1)))

    def _places(self, rows: Rows) -> Rows:
        better = self._better[rows]
        return np.concatenate([self._own[rows], better[better >= 0]])

    def _side(self, rows: Rows, side: int) -> Tensor:
        shape = len(rows), self._lengths[rows, side].max(), self._widths[side]
        padded = np.zeros((shape[0], shape[1] * shape[2]), np.float16)
        for place, start, end in zip(
            padded, self._starts[rows, side], self._ends[rows, side], strict=True
        ):
            place[: end - start] = self._values[start:end]
        return torch.from_numpy(padded.reshape(shape))
