"""An input whose start can be looked at, even in a pipe, and whose bytes can be copied exactly."""

import io
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..errors import MtqeError
from .atomic import write_errors
from .encodings import byte_order_mark, choose_codec, rough_text
from .lines import (
    STDIN,
    FilePath,
    bare_line,
    can_reread,
    content_suffix,
    display_name,
    line_blocks,
    open_bytes,
)
from .unpacking import HEAD_BYTES, replayed

RawLine = tuple[bytes, str]


@dataclass(frozen=True)
class Source:
    """`stream` is the whole content, unpacked, and `head` is a copy of its start."""

    name: str
    suffix: str
    head: bytes
    stream: io.BufferedReader

    @property
    def mark(self) -> bytes:
        return byte_order_mark(self.head)

    @property
    def head_text(self) -> str:
        return rough_text(self.head)

    def codec(self, given: str, declared: str | None = None) -> str:
        return choose_codec(self.name, self.head, given, declared)

    def lines(self, codec: str, *, cr_ends_lines: bool = True) -> Iterator[RawLine]:
        """Each line after the byte-order mark: its very bytes, and its text with no line end."""
        start = self.head.decode(codec, "ignore")
        # Excel for Mac ends rows with CR alone.
        end = "\r" if cr_ends_lines and "\r" in start and "\n" not in start else "\n"
        raw_end, rest = end.encode(codec), b""
        self.stream.read(len(self.mark))
        for block, lines in line_blocks(self.name, self.stream, codec, end):
            # UTF-16 has the bytes of a line end inside other characters, too. Legacy encodings
            # have not, but may spell a character in two ways, so they are not encoded again.
            if len(raw_end) > 1:
                raws = [line.encode(codec) for line in lines]
            elif block:
                *raws, rest = (rest + block).split(raw_end)
            else:
                raws = [rest]
            ended = [raw + raw_end for raw in raws] if block else raws
            yield from zip(ended, map(bare_line, lines), strict=True)


@contextmanager
def open_source(path: FilePath) -> Iterator[Source]:
    with open_bytes(path) as stream:
        head = stream.read(HEAD_BYTES)
        yield Source(display_name(path), content_suffix(path), head, replayed(head, stream))


@contextmanager
def spooled(source: Source) -> Iterator[Path]:
    """The content in a temporary file that only this user can read."""
    with write_errors(tempfile.gettempdir()):
        folder = tempfile.TemporaryDirectory(prefix="mtqe-")
    with folder:
        # The name is the input's own, which may tell its format, less that of a compression.
        own = "stdin" if source.name == display_name(STDIN) else Path(source.name).name
        path = Path(folder.name, re.sub(r"(?i)(?<=.)(\.gz|\.xz)+$", "", own))
        with write_errors(tempfile.gettempdir()):
            path.touch(0o600)
        while block := source.stream.read(1 << 20):  # a failure to read is not one to write
            with write_errors(tempfile.gettempdir()), path.open("ab") as copy:
                copy.write(block)
        yield path


@contextmanager
def known_as(path: FilePath, name: str) -> Iterator[None]:
    """Errors speak of an input by the user's name for it, not by that of its temporary copy."""
    try:
        yield
    except MtqeError as error:
        error.args = (str(error).replace(display_name(path), name),)
        error.file = name if str(error.file) == display_name(path) else error.file
        raise


@contextmanager
def rereadable_paths(paths: Sequence[FilePath]) -> Iterator[list[FilePath]]:
    """The same inputs, with any pipe held in a private temporary file."""
    with ExitStack() as copies:
        held = list(paths)
        for position, path in enumerate(paths):
            if not can_reread(path):
                with open_source(path) as source:
                    held[position] = copies.enter_context(spooled(source))
        yield held
