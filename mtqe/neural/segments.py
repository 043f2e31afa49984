"""A source with its translation, and the words of a text."""

from collections.abc import Iterable
from dataclasses import dataclass

import regex

from ..errors import DataError, quoted

Span = tuple[int, int]

MAX_SEGMENT_CHARACTERS = 100_000
BLOCK_SEGMENTS = 8192

# Scripts that are written without spaces have no words to find, so each character stands alone.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
WORD = regex.compile(rf"[{UNSPACED}]\p{{M}}*|[\w--[{UNSPACED}]]+|\S", regex.V1)


@dataclass(frozen=True, slots=True)
class Segment:
    """`badness` has one label for each head of the network, NaN where it is unknown.

    `errors` are the spans of the translation's wrong words, or None where they are unknown.
    """

    source: str
    translation: str
    badness: tuple[float, ...] = ()
    errors: tuple[Span, ...] | None = None


def block_is_full(segments: int, characters: int) -> bool:
    """A block is sorted by length and scored together. Memory depends on it, not on the input."""
    return segments >= BLOCK_SEGMENTS or characters >= 2_000_000


def word_spans(text: str) -> list[Span]:
    return [match.span() for match in WORD.finditer(text)]


def word_count(text: str) -> int:
    return sum(word[0].isalnum() for word in WORD.findall(text))


def token_spans(text: str, tokens: Iterable[str]) -> list[Span]:
    """Where each of a tokeniser's tokens stands in `text`. One that it rewrote gets no width."""
    spans, position = [], 0
    for token in tokens:
        while text[position : position + 1].isspace():
            position += 1
        start = text.find(token, position, position + len(token) + 16)
        if start >= 0:
            position = start + len(token)
        spans.append((start if start >= 0 else position, position))
    return spans


def paired_texts(first: Iterable[str], second: Iterable[str]) -> tuple[list[str], list[str]]:
    """Two lists of strings of one length, from whatever a caller of the library passed."""
    if isinstance(first, str) or isinstance(second, str):
        raise DataError(
            "a string was given where a list of segments is needed", "Put it in a list."
        )
    sides = list(first), list(second)
    if len(sides[0]) != len(sides[1]):
        raise DataError(f"the two lists have {len(sides[0])} and {len(sides[1])} segments")
    for side in sides:
        for number, text in enumerate(side, 1):
            if not isinstance(text, str):
                raise DataError(
                    f"segment {number} is {quoted(text)}, not text", 'Pass "" for an empty one.'
                )
    # Half a surrogate pair is a Python string, but no tokeniser takes it.
    mended = ([text.encode(errors="replace").decode() for text in side] for side in sides)
    return next(mended), next(mended)


def too_long(file: str, line: int) -> DataError:
    return DataError(
        f"the segment is longer than the limit of {MAX_SEGMENT_CHARACTERS:,} characters",
        "Split it into paragraphs or sentences.",
        file=file,
        line=line,
    )
