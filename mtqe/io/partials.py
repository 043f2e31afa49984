"""Hidden, unfinished files and folders. A lock tells a live run's from what a killed one left."""

import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_ENDING = re.compile(r"[0-9a-f]{8}\.partial")
_NAME_BYTES = 230  # of the 255 that a name may have


def hidden_beside(target: Path, ending: str) -> Path:
    name = os.fsencode(target.name)[:_NAME_BYTES].decode(errors="ignore")
    return target.with_name(f".{name}.{ending}")


@contextmanager
def partial_for(target: Path) -> Iterator[Path]:
    """A free path beside `target`, for the block to make, lock and rename. Else it is deleted."""
    _remove_leftovers(target)
    partial = _new_partial(target)
    try:
        yield partial
    finally:
        _remove(partial)


def lock(descriptor: int) -> bool:
    """Hold an open file until it is closed. False if another has it, or there are no such locks."""
    if sys.platform != "win32":
        import fcntl

        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
    return False


@contextmanager
def locked(path: Path) -> Iterator[bool]:
    try:
        descriptor = os.open(path, os.O_RDONLY)
    except OSError:  # Windows does not open folders
        descriptor = None
    try:
        yield descriptor is not None and lock(descriptor)
    finally:
        if descriptor is not None:
            os.close(descriptor)


def discard(path: Path, beside: Path) -> None:
    """Delete a folder so that no half of it stays in sight. A kill leaves a partial of `beside`."""
    with suppress(OSError):  # Windows does not rename a folder with open files
        path = path.rename(_new_partial(beside))
    _remove(path)


def _new_partial(target: Path) -> Path:
    return hidden_beside(target, f"{secrets.token_hex(4)}.partial")


def _remove_leftovers(target: Path) -> None:
    prefix = hidden_beside(target, "").name
    with suppress(OSError), os.scandir(target.parent) as entries:
        for entry in entries:
            if entry.name.startswith(prefix) and _ENDING.fullmatch(entry.name, len(prefix)):
                with locked(Path(entry)) as is_abandoned:
                    if is_abandoned:
                        _remove(Path(entry))


def _remove(path: Path) -> None:
    with suppress(OSError):
        shutil.rmtree(path, ignore_errors=True) if path.is_dir() else path.unlink()
