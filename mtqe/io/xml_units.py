"""XML streamed as small trees and the bytes between them, so that a copy can be exact.

This is expat and not lxml, which gives no byte offsets, and respells what it writes.
"""

import codecs
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple
from xml.parsers import expat

from ..errors import DataError, quoted
from .encodings import undecodable
from .sources import Source

MAX_DEPTH = 200
MAX_UNIT_BYTES = 5_000_000
MAX_ENTITY_CHARACTERS = 100
_BLOCK_BYTES = 1 << 16
_INDENT_BYTES = 200
_DECLARED = re.compile(r"""<\?xml[^>]{0,100}?encoding\s*=\s*["']([^"']+)""")
_START_TAG = re.compile(rb"""<(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""")
_NOT_PLAIN_TEXT = re.compile(r"<|&(?!(?:amp|lt|gt|quot|apos|#\w+);)")


class Node:
    """`name` is as written, and `tag` has no prefix. `start` and `end` are offsets in UTF-8."""

    __slots__ = ("attributes", "content", "end", "line", "name", "start", "tag")

    def __init__(self, name: str, attributes: dict[str, str], line: int, start: int) -> None:
        self.name, self.tag, self.attributes = name, name.rpartition(":")[2], attributes
        self.line, self.start, self.end = line, start, start
        self.content: list[str | Node] = []

    def get(self, attribute: str, default: str = "") -> str:
        return self.attributes.get(attribute, default)

    def children(self, *tags: str) -> list["Node"]:
        return [item for item in self.content if isinstance(item, Node) and item.tag in tags]

    def child(self, tag: str) -> "Node | None":
        for item in self.content:
            if isinstance(item, Node) and item.tag == tag:
                return item
        return None

    def descendants(self) -> Iterator["Node"]:
        for item in self.content:
            if isinstance(item, Node):
                yield item
                yield from item.descendants()


class Stretch(NamedTuple):
    """The next bytes of the document, in UTF-8, which begin at `offset`.

    They are a `unit` with its indent, or lie between units, up to the end tag of `closing`.
    """

    data: bytes
    offset: int
    unit: Node | None = None
    parents: tuple[Node, ...] = ()
    closing: Node | None = None

    def content_start(self, node: Node) -> int:
        """The offset just past the start tag of a node of the unit."""
        return self.offset + _tag_end(self.data, node.start - self.offset)


class Document:
    """`units` are the tags whose trees are wanted, and `watched` those whose ends matter."""

    def __init__(
        self,
        source: Source,
        encoding: str,
        root: str,
        units: Collection[str],
        watched: Collection[str] = (),
    ) -> None:
        declared = _DECLARED.match(source.head_text.replace("\0", ""))
        self._source, self._codec = source, source.codec(encoding, declared and declared[1])
        self._root, self._units, self._watched = root, units, watched
        self._prefix: str | None = None  # of the root, once it is open
        self._open: list[Node] = []
        self._unit: Node | None = None
        self._unit_characters = 0
        self._pending, self._offset = bytearray(), 0
        self._ready: list[Stretch] = []
        # Without a handler for them, expat fetches no DTD and no external entity.
        parser = self._parser = expat.ParserCreate("utf-8")
        parser.buffer_text = parser.specified_attributes = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text
        parser.EntityDeclHandler, parser.SkippedEntityHandler = self._declare, self._skip

    def encoded(self, data: bytes) -> bytes:
        """UTF-8 in the document's own encoding."""
        if self._codec == "utf-8":
            return data
        return data.decode().encode(self._codec, "xmlcharrefreplace")

    def stretches(self) -> Iterator[Stretch]:
        for block in self._blocks():
            self._pending += block
            self._parse(block)
            if self._prefix is not None and not self._unit:
                self._cut(self._indent_start(self._parser.CurrentByteIndex))
            if len(self._pending) > MAX_UNIT_BYTES:
                raise self._too_large()
            yield from self._ready
            self._ready.clear()
        self._parse(b"", final=True)
        yield from self._ready
        yield Stretch(bytes(self._pending), self._offset)

    def _blocks(self) -> Iterator[bytes]:
        decoder, line = codecs.getincrementaldecoder(self._codec)(), 1
        try:
            while block := self._source.stream.read(_BLOCK_BYTES):
                data = decoder.decode(block).encode()
                line += data.count(b"\n")
                yield data
            decoder.decode(b"", final=True)
        except UnicodeError as error:
            raise undecodable(self._source.name, self._codec, line, error) from None

    def _parse(self, block: bytes, *, final: bool = False) -> None:
        try:
            self._parser.Parse(block, final)
        except expat.ExpatError as error:
            raise DataError(
                f"the XML is broken at column {error.offset + 1} ({expat.ErrorString(error.code)})",
                "Mend it there, or export the file again.",
                file=self._source.name,
                line=error.lineno,
            ) from None

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        node = Node(name, attributes, self._parser.CurrentLineNumber, self._parser.CurrentByteIndex)
        if len(self._open) >= MAX_DEPTH:
            raise self._error(
                f"the XML is nested deeper than the limit of {MAX_DEPTH} levels", "Flatten it."
            )
        if self._unit:
            self._open[-1].content.append(node)
        elif self._prefix is None:
            if node.tag != self._root:
                raise self._error(
                    f"the root element is {quoted(name)}, not {self._root}",
                    "Export the file as XLIFF or TMX.",
                )
            self._prefix = name.removesuffix(node.tag)
        elif node.tag in self._units and name == self._prefix + node.tag:
            self._cut(self._indent_start(node.start))
            self._unit, self._unit_characters = node, 0
        self._open.append(node)

    def _end(self, name: str) -> None:
        node, here = self._open.pop(), self._parser.CurrentByteIndex
        if self._unit:
            # For <a/>, expat is already past the tag. Otherwise it stands before </a>.
            bare = not node.content and self._is_self_closed(node)
            node.end = (
                here if bare else self._offset + self._pending.find(b">", here - self._offset) + 1
            )
            if node is self._unit:
                self._cut(node.end, node)
                self._unit = None
        elif node.tag in self._watched and name == f"{self._prefix}{node.tag}":
            self._cut(self._indent_start(here))
            self._ready.append(Stretch(b"", self._offset, None, tuple(self._open), node))

    def _is_self_closed(self, node: Node) -> bool:
        return self._pending[_tag_end(self._pending, node.start - self._offset) - 2] == ord("/")

    def _text(self, text: str) -> None:
        if self._unit:
            self._open[-1].content.append(text)
            self._unit_characters += len(text)  # entities make it longer than its bytes
            if self._unit_characters > MAX_UNIT_BYTES:
                raise self._too_large()

    def _declare(self, name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if (
            is_parameter
            or value is None
            or len(value) > MAX_ENTITY_CHARACTERS
            or _NOT_PLAIN_TEXT.search(value)
        ):
            raise self._error(
                f"the entity {quoted(name)} is not plain text within the limit of"
                f" {MAX_ENTITY_CHARACTERS} characters, so it is not fetched or expanded",
                "Write its text out in its place.",
            )

    def _skip(self, name: str, is_parameter: bool) -> None:
        raise self._error(
            f"the entity {quoted(name)} is not defined in the file",
            "Write the character itself in its place.",
        )

    def _indent_start(self, position: int) -> int:
        end = max(position - self._offset, 0)
        before = self._pending[max(end - _INDENT_BYTES, 0) : end]
        return self._offset + end - (len(before) - len(before.rstrip()))

    def _cut(self, position: int, unit: Node | None = None) -> None:
        if size := position - self._offset:
            parents = tuple(self._open) if unit else ()
            self._ready.append(Stretch(bytes(self._pending[:size]), self._offset, unit, parents))
            del self._pending[:size]
            self._offset = position

    def _too_large(self) -> DataError:
        return self._error(
            f"one unit, tag or comment is larger than the limit of {MAX_UNIT_BYTES:,} bytes",
            "Split it.",
        )

    def _error(self, cause: str, remedy: str) -> DataError:
        return DataError(cause, remedy, file=self._source.name, line=self._parser.CurrentLineNumber)


def _tag_end(data: bytes | bytearray, start: int) -> int:
    tag = _START_TAG.match(data, start)
    assert tag, "expat has read a start tag here"
    return tag.end()
