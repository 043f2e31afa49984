"""The folder where an unfinished run keeps its state, beside the model that it will write."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ...errors import DataError
from ...io.atomic import is_occupied, write_errors, write_file
from ...io.partials import discard

_MARK = "run.sha256"
_LOCK = "run.lock"


@contextmanager
def workspace(output: Path, run: object, *, overwrite: bool) -> Iterator[Path]:
    """`run` is all that decides the result. The folder stays if the block fails with work done."""
    folder = output.with_name(f"{output.name}.training")
    fingerprint = hashlib.sha256(ascii(run).encode()).hexdigest()
    if is_occupied(folder) and not any((folder / name).exists() for name in (_MARK, _LOCK)):
        raise DataError("is in the way of the checkpoints", "Move it away.", file=folder)
    with write_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / _LOCK)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise DataError(
                "another run is training this model", "Wait, or use another -o.", file=output
            ) from None
    finished = False
    try:
        if not (folder / _MARK).exists() or (folder / _MARK).read_text() != fingerprint:
            if _has_checkpoint(folder) and not overwrite:
                raise DataError(
                    "holds an unfinished run with other data or options",
                    "Repeat that command to resume it, or pass --overwrite to start again.",
                    file=folder,
                )
            (folder / _MARK).unlink(missing_ok=True)  # half of the old run must not be resumed
            for path in set(folder.iterdir()) - {folder / _LOCK}:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
            write_file(folder / _MARK, fingerprint)
        yield folder
        finished = True
    finally:
        lock.release()
        if finished or not _has_checkpoint(folder):
            discard(folder, output)


def _has_checkpoint(folder: Path) -> bool:
    return any(folder.rglob("*.pt")) or any(folder.rglob("*.done"))
