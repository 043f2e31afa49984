"""Files that belong together line by line."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from ..errors import DataError, UsageError
from .lines import STDIN, FilePath, display_name, read_lines

MAX_FILES = 250  # macOS lets a process open 256


def read_aligned(paths: Sequence[FilePath], encoding: str = "utf-8") -> Iterator[tuple[str, ...]]:
    """Stream the files' lines side by side. Unequal lengths are refused, with every count."""
    if sum(path == STDIN for path in paths) > 1:
        raise UsageError("only one input can be standard input", "Give the others as files.")
    if len(paths) > MAX_FILES:
        raise UsageError(
            f"{len(paths):,} line files are over the limit of {MAX_FILES}", "Give fewer at a time."
        )
    readers = [read_lines(path, encoding) for path in paths]
    for done, lines in enumerate(zip_longest(*readers)):
        if None in lines:
            counts = (
                f"{display_name(path)} has {done + (line is not None) + sum(1 for _ in rest)}"
                for path, line, rest in zip(paths, lines, readers, strict=True)
            )
            raise DataError(
                f"the files have different numbers of lines: {', '.join(counts)}",
                "Each line must belong with the same line of the other files.",
            )
        yield lines
