"""The encoding of a text: what its byte-order mark, the user, or the file itself says."""

import codecs

from ..errors import DataError, UsageError, quoted

_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
# No file is saved in these, and their line ends are not bytes of their own.
_NOT_FOR_FILES = ("hz", "utf-7", "punycode", "unicode-escape", "raw-unicode-escape")
_LOOK_BYTES = 4096


def byte_order_mark(head: bytes) -> bytes:
    return next(filter(head.startswith, _MARKS), b"")


def rough_text(head: bytes) -> str:
    """Good enough to find keywords in before the encoding is known."""
    mark = byte_order_mark(head)
    return head[len(mark) :].decode(_MARKS.get(mark, "latin-1"), "replace")


def choose_codec(name: str, head: bytes, given: str, declared: str | None = None) -> str:
    """That of the mark, else the one that the user named, else the declared one, else UTF-8."""
    if not (codec := _codec_name(given)):
        raise UsageError(
            f"unknown encoding {quoted(given)}", "Name one such as utf-16, cp1252 or gb18030."
        )
    if mark := byte_order_mark(head):
        return _MARKS[mark]
    if codec == "utf-8" and declared and not (codec := _codec_name(declared)):
        raise DataError(
            f"the file states an unknown encoding, {quoted(declared)}",
            "Name the right one with --encoding.",
            file=name,
        )
    if codec in ("utf-16", "utf-32"):
        return _in_byte_order(codec, head[:_LOOK_BYTES])
    return codec.removesuffix("-sig")


def not_text(name: str, codec: str, line: int) -> DataError:
    return DataError(
        f"this is not {codec.upper()} text",
        "Save it as UTF-8, or name its encoding with --encoding (such as cp1252 or utf-16).",
        file=name,
        line=line,
    )


def undecodable(name: str, codec: str, line: int, error: UnicodeError) -> DataError:
    """For a block that starts on `line`."""
    if isinstance(error, UnicodeDecodeError):
        line += error.object[: error.start].decode(codec, "ignore").count("\n")
    return not_text(name, codec, line)


def _in_byte_order(codec: str, start: bytes) -> str:
    if b"\0" not in start:  # .NET declares UTF-16 in the XML that it saves as UTF-8
        return "utf-8"
    orders = f"{codec}-le", f"{codec}-be"
    return max(orders, key=lambda order: sum(map(start.decode(order, "ignore").count, "\n\t <")))


def _codec_name(encoding: str) -> str:
    """Python's name for an encoding that text files are saved in, or nothing."""
    try:
        name = codecs.lookup(encoding).name
        b"\xff".decode(name, "ignore")  # this refuses codecs such as zip, rot13 and idna
        return name if "\n".encode(name).decode(name) == "\n" and name not in _NOT_FOR_FILES else ""
    except (LookupError, ValueError):
        return ""
