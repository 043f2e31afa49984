"""True HTER and word tags, from post-edits. Does not import torch."""

import unicodedata
from collections import deque
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, islice
from typing import Any, Literal

import regex
from rapidfuzz.distance import Levenshtein
from sacrebleu.metrics.lib_ter import translation_edit_rate

from ..cores import usable_cores
from ..errors import DataError
from ..io.aligned import read_aligned
from ..io.lines import FilePath, can_reread
from .segments import UNSPACED, Span, paired_texts, token_spans

Tokenize = Literal["auto", "moses", "none"]

MAX_WORDS = 1000
_BLOCK_LINES = 16_384
_SAMPLE_LINES = 1000
_LINES_PER_TASK = 64
_LINES_WORTH_PROCESSES = 2000

_SET_APART = regex.compile(r" [.,](?: |$)|\( | \)")
_ATTACHED = regex.compile(r"\p{L}{2}[.!?]$|\p{L}[,;)]|\(\p{L}|\S[。，।]")
_UNSPACED = regex.compile(rf"([{UNSPACED}]\p{{M}}*)")
# sacremoses takes combining marks for punctuation, and so cuts Indic and Arabic words apart.
_MARKED_WORD = regex.compile(r"(\w*[\p{M}\u200c\u200d]\w*)")


def looks_tokenised(texts: Sequence[str]) -> bool:
    """Whether more of the texts have their punctuation set apart than attached to words."""
    sample = texts[:_SAMPLE_LINES]
    apart = sum(bool(_SET_APART.search(text)) for text in sample)
    return apart > sum(bool(_ATTACHED.search(text)) for text in sample)


def choose_tokeniser(tokenize: Tokenize, translations: Sequence[str]) -> Tokenize:
    """Moses changes some text that it has already tokenised, so `auto` leaves such text alone."""
    if tokenize == "auto":
        return "none" if looks_tokenised(translations) else "moses"
    return tokenize


@cache
def _moses() -> Any:
    from sacremoses import MosesTokenizer  # slow to import, and tokenised text does not need it

    return MosesTokenizer()


def moses_words(text: str) -> list[str]:
    """Moses' tokens. In a script without spaces, each character is one."""
    parts = _MARKED_WORD.split(_UNSPACED.sub(r" \1 ", text))
    words: list[str] = []
    for position, part in enumerate(parts):
        if part.strip():
            words += [part] if position % 2 else _moses().tokenize(part, escape=False)
    return words


def _words(text: str, tokenize: Tokenize) -> list[str]:
    return moses_words(text) if tokenize == "moses" else text.split()


def _folded(text: str) -> str:
    """Neither letter case nor the way that an accent is encoded is an edit."""
    return unicodedata.normalize("NFC", text).lower()


def wrong_words(translation: str, post_edit: str, tokenize: Tokenize) -> tuple[Span, ...]:
    """The words that the post-editor replaced, moved or deleted: WMT's BAD tags."""
    words = _words(translation, tokenize)
    edited = [_folded(word) for word in _words(post_edit, tokenize)]
    edits = Levenshtein.editops([_folded(word) for word in words], edited)
    spans = token_spans(translation, words)
    return tuple(spans[edit.src_pos] for edit in edits if edit.tag != "insert")


def hter(
    translations: Sequence[str], post_edits: Sequence[str], tokenize: Tokenize = "auto"
) -> list[float]:
    """TER between each translation and its post-edit, blind to letter case and capped at 1."""
    pairs = list(zip(*paired_texts(translations, post_edits), strict=True))
    tokenize = choose_tokeniser(tokenize, [translation for translation, _ in pairs])
    return _edit_rates(pairs, tokenize, 1)


def hter_of_files(
    translations: FilePath,
    post_edits: FilePath,
    tokenize: Tokenize = "auto",
    encoding: str = "utf-8",
) -> Iterator[tuple[list[float], Tokenize]]:
    """`hter` on files of any length, block by block, with the tokeniser that was used."""
    paths, line = (translations, post_edits), 1
    if all(map(can_reread, paths)):  # find any fault before the first result
        deque(read_aligned(paths, encoding), maxlen=0)
    pairs = read_aligned(paths, encoding)
    while block := list(islice(pairs, _BLOCK_LINES)):
        tokenize = choose_tokeniser(tokenize, [translation for translation, _ in block])
        yield _edit_rates(block, tokenize, line), tokenize
        line += len(block)


def _edit_rates(pairs: Sequence[Sequence[str]], tokenize: Tokenize, line: int) -> list[float]:
    if len(pairs) < _LINES_WORTH_PROCESSES or usable_cores() == 1:
        return _task(pairs, tokenize, line)
    from joblib import Parallel, delayed

    tasks = (
        delayed(_task)(pairs[start : start + _LINES_PER_TASK], tokenize, line + start)
        for start in range(0, len(pairs), _LINES_PER_TASK)
    )
    return list(chain.from_iterable(Parallel(usable_cores())(tasks)))


def _task(pairs: Sequence[Sequence[str]], tokenize: Tokenize, first_line: int) -> list[float]:
    rates = []
    for line, (translation, post_edit) in enumerate(pairs, first_line):
        if translation == post_edit:
            rates.append(0.0)
            continue
        words, edited = (
            [_folded(word) for word in _words(unicodedata.normalize("NFC", text), tokenize)]
            for text in (translation, post_edit)
        )
        if max(len(words), len(edited)) > MAX_WORDS:
            raise DataError(
                f"segment {line} is over TER's limit of {MAX_WORDS:,} words",
                "Split it into paragraphs or sentences.",
            )
        edits, length = translation_edit_rate(words, edited)
        rates.append(min(1.0, edits / max(1, length)))
    return rates
