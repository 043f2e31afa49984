"""Streams whose start has been looked at, and compression, which is known by that start."""

import gzip
import io
import lzma
import zlib
from contextlib import suppress
from functools import lru_cache
from typing import Any

from ..errors import DataError

PROBED_BYTES = 1_000_000
MAX_UNPACKED_BYTES = 500_000_000
MAX_UNPACKED_LINES = 20_000_000
HEAD_BYTES = 1 << 16
DAMAGE = (EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error)
_UNPACKERS: dict[bytes, Any] = {b"\x1f\x8b\x08": gzip, b"\xfd7zXZ\0": lzma}
_LAYERS = 2  # a web server may compress a compressed file again


def unpacked(name: str, stream: io.BufferedIOBase) -> io.BufferedReader:
    """The content of a plain, gzip or xz stream. One that unpacks far beyond text is refused."""
    head = _arrived(stream)
    for _ in range(_LAYERS):
        if unpacker := next((m for magic, m in _UNPACKERS.items() if head.startswith(magic)), None):
            head += stream.read(PROBED_BYTES - len(head))
            if _is_bomb(unpacker, head):
                raise DataError(
                    f"its first {PROBED_BYTES:,} bytes unpack to over the limit of"
                    f" {MAX_UNPACKED_BYTES:,} bytes, or of {MAX_UNPACKED_LINES:,} lines and tags",
                    "If it is not a compression bomb, unpack it first.",
                    file=name,
                )
            stream = unpacker.open(replayed(head, stream))
            head = _arrived(stream)
    return replayed(head, stream)


def replayed(head: bytes, rest: io.BufferedIOBase) -> io.BufferedReader:
    """Bytes that were already read, and then the rest of their stream."""
    return io.BufferedReader(_Replay(head, rest))


class _Replay(io.RawIOBase):
    def __init__(self, head: bytes, rest: io.BufferedIOBase) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block = self._head.read(len(buffer)) or self._rest.read1(len(buffer))
        buffer[: len(block)] = block
        return len(block)


def _arrived(stream: io.BufferedIOBase) -> bytes:
    """Waiting for more than the magic bytes could stall a program that feeds two pipes in turn."""
    head = b""
    while len(head) < max(map(len, _UNPACKERS)) and (block := stream.read1(HEAD_BYTES)):
        head += block
    return head


@lru_cache(maxsize=4)  # commands open an input several times
def _is_bomb(unpacker: Any, start: bytes) -> bool:
    size = lines = 0
    with suppress(*DAMAGE):  # it is cut off, as a rule
        stream = unpacker.open(io.BytesIO(start))
        while block := stream.read(1 << 20):
            size += len(block)
            lines += block.count(b"\n") + block.count(b"<")
            if size > MAX_UNPACKED_BYTES or lines > MAX_UNPACKED_LINES:
                return True
    return False
