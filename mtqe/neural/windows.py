"""Long segments are cut into parts that match, and every part is read."""

from collections.abc import Callable, Iterator

import numpy as np
import regex

from ..stats.arrays import Ints
from .segments import Span

#: Models learn from sentences, so longer text is read by sentence where both sides allow it.
SENTENCE_SUBWORDS = 72

_SENTENCE_END = regex.compile(
    r"(?<!\b\p{L}|\b\d{1,2})[.!?…؟।።։][\"'”’»)\]]*\s+(?!\p{Ll})|[。！？][”’」』）]*\s*|\n\s*"
)
_WORD_END = regex.compile(r"\s+")
_MOST_MISMATCH = 0.1

Cut = tuple[int, int]


def matching_parts(
    source: str, translation: str, length: Callable[[str, str], int], window: int
) -> Iterator[tuple[Span, Span]]:
    """Halve both texts, again and again, until the `length` of every pair is within `window`."""
    pending = [((0, len(source)), (0, len(translation)))]
    while pending:
        (a, b), (c, d) = spans = pending.pop()
        texts = source[a:b], translation[c:d]
        size = length(*texts)
        cut = _sentence_cut(*texts) if size > min(SENTENCE_SUBWORDS, window) else None
        if cut is None and size > window and max(b - a, d - c) > 1:
            middle = (b - a) // 2, (d - c) // 2
            cut = _near_cut(_SENTENCE_END, *texts) or _near_cut(_WORD_END, *texts) or middle
        if cut is None:
            yield spans
        else:
            i, j = cut
            pending += [((a + i, b), (c + j, d)), ((a, a + i), (c, c + j))]


def _ends(pattern: regex.Pattern[str], text: str) -> Ints:
    text = text.rstrip()
    return np.array([end.end() for end in pattern.finditer(text) if end.end() < len(text)], np.intp)


def _sentence_cut(source: str, translation: str) -> Cut | None:
    """The middle sentence end, if the two texts go sentence for sentence."""
    first, second = _ends(_SENTENCE_END, source), _ends(_SENTENCE_END, translation)
    if not 0 < len(first) == len(second):
        return None
    if np.abs(first / len(source) - second / len(translation)).max() > _MOST_MISMATCH:
        return None
    return int(first[len(first) // 2]), int(second[len(first) // 2])


def _near_cut(pattern: regex.Pattern[str], source: str, translation: str) -> Cut | None:
    """Two ends that are near the middle, and as far through their texts as each other."""
    first, second = _ends(pattern, source), _ends(pattern, translation)
    if not (len(first) and len(second)):
        return None
    x, y = first / len(source), second / len(translation)
    partners = np.rint(np.interp(x, y, np.arange(len(y)))).astype(int)
    mismatch, off_centre = np.abs(x - y[partners]), np.abs(x - 0.5)
    allowed = (off_centre <= 0.35) & (mismatch < _MOST_MISMATCH)
    best = np.argmin(mismatch + 0.1 * off_centre + ~allowed)
    return (int(first[best]), int(second[partners[best]])) if allowed[best] else None
