"""What a model can read: the scripts of its vocabulary, and the languages it was trained on."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..errors import DataError

_SAMPLE_LINES = 400
_IDENTIFIABLE_BYTES = 25
# In nats. A line is foreign only when another language is far likelier than every known one.
_FOREIGN_MARGIN = 25.0
_NATIVE_MARGIN = 5.0


@dataclass(frozen=True)
class Reach:
    """Languages are ISO 639 codes; none means any."""

    scripts: tuple[str, ...]
    sources: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " to ".join(
            "/".join(side) or "any language" for side in (self.sources, self.targets)
        )


@cache
def script_of(character: str) -> str | None:
    """The first word of a letter's Unicode name, such as LATIN or CJK. None for a non-letter."""
    letter = unicodedata.normalize("NFKC", character)[:1]
    if not letter.isalpha() or unicodedata.category(letter) == "Lm":
        return None
    return unicodedata.name(letter, "UNNAMED").split()[0]


def vocabulary_scripts(pieces: Iterable[str]) -> tuple[str, ...]:
    """Stray letters of many scripts get into a vocabulary; those that it knows have subwords."""
    bare = (piece.strip("▁#") for piece in pieces)
    weights: Counter[str] = Counter()
    for piece in filter(None, bare):
        if script := script_of(piece[0]) or script_of(piece[-1]):
            weights[script] += len(piece) > 1 or script in ("CJK", "HANGUL")
    enough = min(100, weights.total() / 200)
    return tuple(sorted(script for script, weight in weights.items() if weight > enough))


def unreadable(texts: Sequence[str], scripts: Sequence[str]) -> dict[int, str]:
    """The rows that are mostly in a script outside `scripts`, with that script."""
    known = {*scripts, None}
    unusual = (text for text in texts if not (text.isascii() and "LATIN" in known))
    codes = np.frombuffer("".join(unusual).encode("utf-32-le", "surrogatepass"), np.uint32)
    letters = map(chr, np.flatnonzero(np.bincount(codes)).tolist())  # a set of characters is slower
    foreign = {letter for letter in letters if script_of(letter) not in known}
    rows = {}
    for row, text in enumerate(texts if foreign else ()):
        if not foreign.isdisjoint(text):
            found = Counter(filter(None, map(script_of, text)))
            outside = Counter({script: n for script, n in found.items() if script not in known})
            if 2 * outside.total() > found.total():
                rows[row] = outside.most_common(1)[0][0]
    return rows


def check_scripts(texts: Sequence[str], scripts: Sequence[str], file: str) -> None:
    rows = unreadable(texts, scripts)
    if rows and 2 * len(rows) > sum(any(map(str.isalpha, text)) for text in texts):
        script = Counter(rows.values()).most_common(1)[0][0].capitalize()
        raise DataError(
            f"the text is in {script} script, which this model's vocabulary does not cover",
            "Use a model that reads it, or train one with `mtqe neural train --preset paper`.",
            file=file,
        )


def languages_of(texts: Sequence[str]) -> tuple[str, ...]:
    """The languages that make up a real share of `texts`, the commonest first."""
    found = Counter(max(scores, key=scores.__getitem__) for scores in _identified(texts, 5))
    if found.total() < 5:
        return ()
    return tuple(code for code, count in found.most_common() if count > 1 + 0.03 * found.total())


def languages_of_both(
    sources: Sequence[str], translations: Sequence[str]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    return languages_of(sources), languages_of(translated(sources, translations))


def pair_of(sources: Sequence[str], translations: Sequence[str]) -> str | None:
    """The commonest language of each side, such as en-de, if there is enough text to tell."""
    source, target = languages_of_both(sources, translations)
    return f"{source[0]}-{target[0]}" if source and target else None


def translated(sources: Sequence[str], translations: Sequence[str]) -> list[str]:
    """A copied source is a bad translation, not a sign of the file's language."""
    return [mt for source, mt in zip(sources, translations, strict=True) if mt != source]


def check_languages(reach: Reach, sources: Sequence[str], translations: Sequence[str]) -> None:
    source = _foreign_language(sources, reach.sources)
    target = _foreign_language(translated(sources, translations), reach.targets)
    if source or target:
        swapped = source in reach.targets and target in reach.sources
        sides = {"source": source, "translation": target}
        found = " and ".join(
            f"the {side} looks like {code}" for side, code in sides.items() if code
        )
        raise DataError(
            f"the model was trained on {reach}, but {found}",
            "Give the source first, then the translation."
            if swapped
            else "Use --model embedded, which reads any pair, or pass --no-language-check.",
        )


def _foreign_language(texts: Sequence[str], known: Sequence[str]) -> str | None:
    foreign: Counter[str] = Counter()
    native = 0
    for scores in _identified(texts if known else ()):
        best = max(scores, key=scores.__getitem__)
        margin = scores[best] - max(scores.get(code, scores[best]) for code in known)
        foreign[best] += margin > _FOREIGN_MARGIN
        native += margin < _NATIVE_MARGIN
    return foreign.most_common(1)[0][0] if foreign.total() > native else None


def _identified(texts: Sequence[str], effort: int = 1) -> list[dict[str, float]]:
    """The log-likelihood of each language, for an even sample of the longer lines."""
    sample = texts[:: 1 + len(texts) // (effort * _SAMPLE_LINES)]
    worded = (" ".join(word for word in text[:500].split() if _is_word(word)) for text in sample)
    long = [text for text in worded if len(text.encode(errors="replace")) >= _IDENTIFIABLE_BYTES]
    if not long:
        return []
    import py3langid  # slow to load, and the shipped models have no need of it

    return [dict(py3langid.rank(text)) for text in long]


def _is_word(word: str) -> bool:
    return not word.isascii() or word.strip(".,;:!?\"'()").replace("'", "").isalpha()
