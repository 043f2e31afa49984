"""The one file opener, and text split into lines on LF alone."""

import codecs
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import cast

from ..errors import DataError
from .encodings import choose_codec, not_text, undecodable
from .unpacking import DAMAGE, unpacked

FilePath = str | os.PathLike[str]

STDIN = "-"
MAX_LINE_CHARACTERS = 1_000_000
_BLOCK_BYTES = 1 << 16


def display_name(path: FilePath) -> str:
    return "standard input" if path == STDIN else os.fspath(path)


def content_suffix(path: FilePath) -> str:
    """The lower-case suffix under any compression: `.csv` for `a.CSV.gz`."""
    return Path(Path(path).name.lower().removesuffix(".gz").removesuffix(".xz")).suffix


def can_reread(path: FilePath) -> bool:
    return path != STDIN and Path(path).is_file()


def line_too_long(name: str, line: int) -> DataError:
    return DataError(
        f"the line is longer than the limit of {MAX_LINE_CHARACTERS:,} characters",
        "Save the file with LF or CRLF line ends, one segment or row a line.",
        file=name,
        line=line,
    )


@contextmanager
def open_bytes(path: FilePath) -> Iterator[io.BufferedReader]:
    """Open a file or `-`, unpacking any gzip or xz. Failures to read become a DataError."""
    name = display_name(path)
    try:
        with nullcontext(sys.stdin.buffer) if path == STDIN else Path(path).open("rb") as stream:
            yield unpacked(name, cast(io.BufferedIOBase, stream))
    except DAMAGE as error:
        raise DataError(
            f"the compressed data is damaged ({error})", "Copy or compress it again.", file=name
        ) from None
    except OSError as error:
        raise DataError(
            f"cannot be read ({error.strerror})", "Check the path.", file=name
        ) from None


def read_lines(path: FilePath, encoding: str = "utf-8") -> Iterator[str]:
    """Stream the lines of a file, without a BOM or line ends. Only LF ends a line."""
    name = display_name(path)
    with open_bytes(path) as stream:
        for _, lines in line_blocks(name, stream, choose_codec(name, stream.peek(), encoding)):
            yield from map(bare_line, lines)


def bare_line(line: str) -> str:
    """Files that were joined have a byte-order mark at the start of each."""
    return line.rstrip("\r").lstrip("\ufeff")


def line_blocks(
    name: str, stream: io.BufferedIOBase, codec: str, end: str = "\n"
) -> Iterator[tuple[bytes, list[str]]]:
    """Each block of bytes, with the lines that end in it, less their `end`.

    A last line that has no `end` comes with an empty block.
    """
    decoder, line, rest = codecs.getincrementaldecoder(codec)(), 1, ""
    while True:
        block = stream.read1(_BLOCK_BYTES)
        try:
            text = decoder.decode(block, final=not block)
        except UnicodeError as error:
            raise undecodable(name, codec, line, error) from None
        # UTF-16 and binary files can decode as UTF-8, into little but NULs.
        if line == 1 and text.count("\0") * 4 > len(text):
            raise not_text(name, codec, line)
        lines = (rest + text).split(end)
        # A block is shorter than the limit, so only a line that was carried over can pass it.
        if len(lines[0]) > MAX_LINE_CHARACTERS:
            raise line_too_long(name, line)
        if not block:
            break
        rest = lines.pop()
        line += len(lines)
        yield block, lines
    if lines[0].lstrip("\ufeff"):
        yield b"", lines
