"""Files and folders that appear whole or not at all."""

import errno
import gzip
import lzma
import os
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from ..errors import DataError, UsageError
from .lines import STDIN, FilePath
from .partials import discard, lock, locked, partial_for


def refuse_input_as_output(output: FilePath, inputs: Iterable[FilePath]) -> None:
    if Path(output).is_file() and any(_is_same_file(Path(output), path) for path in inputs):
        raise UsageError("the output is also an input", "Write to another path.", file=output)


def _is_same_file(target: Path, path: FilePath) -> bool:
    """Standard input may be redirected from a file."""
    try:
        status = os.fstat(sys.stdin.fileno()) if path == STDIN else Path(path).stat()
    except OSError:
        return False
    return os.path.samestat(target.stat(), status)


def is_stream(path: FilePath) -> bool:
    """A device, a pipe or an open descriptor, which can be written to but not replaced."""
    named = Path(path)
    return str(named).startswith(("/dev/std", "/dev/fd/")) or (
        named.exists() and not named.is_file()
    )


@contextmanager
def atomic_file(path: FilePath, *, overwrite: bool = True) -> Iterator[IO[bytes]]:
    """Write bytes to `path`, compressed if it ends in `.gz` or `.xz`."""
    named = Path(path)
    if not overwrite and named.exists():
        raise DataError("already exists", "Move it away, or write to another path.", file=path)
    if is_stream(named):
        with write_errors(path), named.open("ab") as stream:
            yield stream
        return
    target = named.resolve()
    with write_errors(path), partial_for(target) as partial:
        with partial.open("xb") as stream:
            lock(stream.fileno())
            if target.exists():
                if not os.access(target, os.W_OK):  # a rename would not heed that
                    raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
                shutil.copymode(target, partial)
            if compressor := {".gz": gzip, ".xz": lzma}.get(named.suffix.lower()):
                with compressor.open(stream, "wb") as compressed:
                    yield cast(IO[bytes], compressed)
            else:
                yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(target)


def write_file(path: FilePath, content: str | bytes, *, overwrite: bool = True) -> None:
    with atomic_file(path, overwrite=overwrite) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)


def refuse_fixed_folder(path: FilePath) -> None:
    """These folders cannot be swapped for a finished one."""
    if Path(path).resolve() == Path.cwd() or Path(path).is_mount():
        raise UsageError(
            "is the current folder or a mount point", "Name a new folder inside it.", file=path
        )


@contextmanager
def atomic_folder(path: FilePath, *, overwrite: bool = False) -> Iterator[Path]:
    """Yield a scratch folder that becomes `path` once the block has succeeded."""
    refuse_fixed_folder(path)
    target = Path(path).resolve()
    if not overwrite and is_occupied(target):
        raise DataError("already exists", "Move it away, or write to another path.", file=path)
    with write_errors(path), partial_for(target) as partial:
        partial.mkdir(parents=True)
        with locked(partial):
            yield partial
        if overwrite and is_occupied(target):
            _swap(partial, target)
        else:
            if target.is_dir():
                target.rmdir()
            partial.rename(target)


def _swap(new: Path, target: Path) -> None:
    """It takes two renames, so a kill between them must leave the old one where it is seen."""
    old = target.with_name(f"{target.name}.old-{secrets.token_hex(4)}")
    try:
        target.rename(old)
        new.rename(target)
    finally:
        if not target.exists():
            old.rename(target)
    discard(old, target)


def is_occupied(path: Path) -> bool:
    """Whether `path` is a file, or a folder with something in it."""
    return any(path.iterdir()) if path.is_dir() else path.exists()


@contextmanager
def write_errors(path: FilePath) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except (OSError, RuntimeError) as error:
        # As torch.save closes its archive, it hides a failure to write behind an error of its own.
        cause = error if isinstance(error, OSError) else error.__context__
        if not isinstance(cause, OSError):
            raise
        raise DataError(
            f"cannot be written ({cause.strerror})",
            "Check that its folder exists, can be written to, and has room.",
            file=path,
        ) from None
