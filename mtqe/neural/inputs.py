"""Segments to score, streamed in blocks from two line files, or from one file with both sides."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import IO, Any

from ..errors import UsageError
from ..io.aligned import read_aligned
from ..io.lines import STDIN, FilePath, can_reread, content_suffix, display_name
from ..io.sources import Source, known_as, open_source, rereadable_paths
from .formats import workbook
from .formats.options import InputOptions
from .formats.reading import LOCALISATION_FORMATS, SUFFIXES, format_of, read_pieces
from .formats.records import Piece, Record
from .formats.splitting import Dealer
from .segments import MAX_SEGMENT_CHARACTERS, block_is_full, too_long


@dataclass
class Block:
    """`carried` holds each segment's ids and other cells, so that they stay with its score."""

    lines: list[int] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    translations: list[str] = field(default_factory=list)
    carried: list[dict[str, Any]] = field(default_factory=list)


@dataclass(frozen=True)
class SegmentFiles:
    """`paths` is the source and the translation, or one table or localisation file with both."""

    paths: Sequence[FilePath]
    encoding: str = "utf-8"
    options: InputOptions = field(default_factory=InputOptions)
    _originals: Sequence[FilePath] = field(default=(), repr=False, kw_only=True)

    def __post_init__(self) -> None:
        if len(self.paths) not in (1, 2):
            raise UsageError("give a source file and a translation file, or one file with both")
        if len(self.paths) == 1:
            return
        if all(path == STDIN for path in self.paths):
            raise UsageError("only one input can be standard input", "Give the other as a file.")
        self.options.refuse_all_but("two line files")
        for path in self.paths:
            if SUFFIXES.get(content_suffix(path)) in (*LOCALISATION_FORMATS, "xlsx"):
                raise UsageError("this is not a line file", "Give it alone.", file=path)

    @property
    def names(self) -> tuple[str, str]:
        named = self._originals or self.paths
        return display_name(named[0]), display_name(named[-1])

    @property
    def can_reread(self) -> bool:
        return all(map(can_reread, self.paths))

    @property
    def format(self) -> str:
        """`lines`, or one of `FORMATS`. A pipe must be made `rereadable` first."""
        if len(self.paths) == 2:
            return "lines"
        with self.reopened() as source:
            return format_of(source, self.options)

    def blocks(self) -> Iterator[Block]:
        block, characters = Block(), 0
        for line, source, translation, cells, *_ in self.records():
            block.lines.append(line)
            block.sources.append(source)
            block.translations.append(translation)
            characters += max(len(source), len(translation))
            if cells:
                block.carried.append(cells)
                characters += sum(map(len, map(str, cells.values()))) // 8  # they take memory too
            if block_is_full(len(block.lines), characters):
                yield block
                block, characters = Block(), 0
        if block.lines:
            yield block

    def records(self) -> Iterator[Record]:
        """Every segment, in reading order."""
        for record in self._lines() if len(self.paths) == 2 else self._units():
            if len(record.source) > MAX_SEGMENT_CHARACTERS:
                raise too_long(self.names[0], record.line)
            if len(record.translation) > MAX_SEGMENT_CHARACTERS:
                raise too_long(self.names[1], record.line)
            yield record

    @contextmanager
    def rereadable(self) -> Iterator["SegmentFiles"]:
        """The same input under the same names, with any pipe held in a private temporary file."""
        with rereadable_paths(self.paths) as paths:
            yield replace(self, paths=paths, _originals=self._originals or self.paths)

    @contextmanager
    def reopened(self, position: int = 0) -> Iterator[Source]:
        """One of the files from its start, for a second pass."""
        with self._opened(position) as source:
            if not can_reread(self.paths[position]):
                raise UsageError("a pipe can be read only once", "Use SegmentFiles.rereadable().")
            yield source

    def split(
        self,
        keep: Iterable[bool],
        kept: Sequence[IO[bytes]],
        dropped: Sequence[IO[bytes]] | None = None,
    ) -> tuple[int, int]:
        """Copy each segment to one half, and return the number of segments in each.

        `keep` has one decision for each segment, and each half has one stream for each path.
        Segments that share a unit, such as a PO entry's plurals, are kept only if all of them are.
        """
        if any(len(half) != len(self.paths) for half in (kept, dropped) if half is not None):
            raise UsageError("give each half one output for each input")
        dealer = Dealer(keep)
        halves = [(stream, dropped[at] if dropped else None) for at, stream in enumerate(kept)]
        if len(self.paths) == 2:
            dealer.deal_lines([self._raw_lines(0), self._raw_lines(1)], halves)
        elif self.format == "xlsx":
            with self.reopened() as source:
                contents = workbook.split(source, self.options, dealer.half_of)
            for content, stream in zip(contents, halves[0], strict=True):
                if stream:
                    stream.write(content)
        else:
            dealer.deal(self._pieces(), halves[0])
        dealer.finish()
        return dealer.counts[0], dealer.counts[1]

    @contextmanager
    def _opened(self, position: int = 0) -> Iterator[Source]:
        with open_source(self.paths[position]) as source:
            yield replace(source, name=self.names[position])

    def _pieces(self) -> Iterator[Piece]:
        with self._opened() as source:
            kind = format_of(source, self.options)
            yield from read_pieces(source, kind, self.encoding, self.options)

    def _units(self) -> Iterator[Record]:
        return (record for piece in self._pieces() for record in piece.records)

    def _lines(self) -> Iterator[Record]:
        with known_as(self.paths[0], self.names[0]), known_as(self.paths[1], self.names[1]):
            for line, (source, translation) in enumerate(
                read_aligned(self.paths, self.encoding), 1
            ):
                yield Record(line, source, translation, {})

    def _raw_lines(self, position: int) -> Iterator[bytes]:
        """The byte-order mark, and then each line."""
        with self.reopened(position) as source:
            yield source.mark
            for raw, _ in source.lines(source.codec(self.encoding), cr_ends_lines=False):
                yield raw
