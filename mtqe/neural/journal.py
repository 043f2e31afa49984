"""The blocks that a run has scored so far, so that a run that was killed can carry on."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import numpy as np
import safetensors.numpy

from ..io.atomic import is_stream, write_errors
from ..io.lines import FilePath
from ..io.partials import hidden_beside
from .estimates import Estimates
from .inputs import Block

_HASH_BYTES, _SIZE_BYTES = 32, 8


class Journal:
    """Each record is a size, a hash and the estimates. It holds none of the user's text.

    The hash covers the settings, the block's text and the record, so a changed input, another
    model or a torn record is simply scored again.
    """

    def __init__(self, file: IO[bytes], settings: str) -> None:
        self._file, self._settings = file, settings

    def recall(self, block: Block) -> Estimates | None:
        start = self._file.tell()
        size = int.from_bytes(self._file.read(_SIZE_BYTES), "little")
        digest, record = self._file.read(_HASH_BYTES), self._file.read(min(size, 1 << 28))
        if not size or digest != self._digest(block, record):
            self._file.seek(start)
            self._file.truncate()
            return None
        arrays = safetensors.numpy.load(record)
        ends = np.cumsum([len(text) for text in block.translations])
        risks = np.split(arrays["risks"], ends[:-1]) if "risks" in arrays else None
        return Estimates(arrays["table"], arrays["unreadable"], risks)

    def note(self, block: Block, estimates: Estimates) -> None:
        arrays = {"table": estimates.table, "unreadable": estimates.unreadable}
        record = safetensors.numpy.save(
            arrays | ({"risks": np.concatenate(estimates.risks)} if estimates.risks else {})
        )
        size = len(record).to_bytes(_SIZE_BYTES, "little")
        self._file.write(size + self._digest(block, record) + record)
        self._file.flush()

    def _digest(self, block: Block, record: bytes) -> bytes:
        text = json.dumps([self._settings, block.sources, block.translations])
        return hashlib.sha256(text.encode() + record).digest()


@contextmanager
def journal_for(output: FilePath | None, settings: str) -> Iterator[Journal | None]:
    """A hidden file beside `output`. It stays only if the block fails with something scored."""
    if output is None or output == "-" or is_stream(output):
        yield None
        return
    path = hidden_beside(Path(output).resolve(), "journal")
    with write_errors(output):
        path.touch(0o600)
        try:
            with path.open("r+b") as file:
                yield Journal(file, settings)
        except BaseException:
            if not path.stat().st_size:
                path.unlink()
            raise
        path.unlink(missing_ok=True)
