"""What sheets need to know of writing systems: direction, glyph forms and words."""

import math
from collections.abc import Iterable, Sequence

import regex

_RIGHT_TO_LEFT = regex.compile(r"[\p{bc=R}\p{bc=AL}]")
_LEFT_TO_RIGHT = regex.compile(r"\p{bc=L}")
_LANGUAGES = {"ja": r"[\p{Hiragana}\p{Katakana}]", "ko": r"\p{Hangul}", "zh": r"\p{Han}"}
# Scripts written without spaces, and the characters that count as one word in them.
_CHARACTERS_PER_WORD = {
    regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー]"): 2,
    regex.compile(r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"): 4,
}
_WIDE = regex.compile(r"[\p{ea=W}\p{ea=F}]")
_SPACED_WORD = regex.compile(r"\w\S*")


def directions(texts: Sequence[str]) -> list[str]:
    """`rtl` or `ltr` for each text of one language.

    The first letter is no guide, as Arabic may start with "USB", so the texts decide together.
    """
    if not any(map(_RIGHT_TO_LEFT.search, texts)):
        return ["ltr"] * len(texts)
    counts = [(len(_RIGHT_TO_LEFT.findall(t)), len(_LEFT_TO_RIGHT.findall(t))) for t in texts]
    mostly_rtl = 3 * sum(rtl > 0 for rtl, _ in counts) > len(texts)
    return ["rtl" if rtl > ltr or (mostly_rtl and rtl) else "ltr" for rtl, ltr in counts]


def glyph_language(texts: Sequence[str]) -> str:
    """`ja`, `ko`, `zh` or "": the three draw some of the same characters differently."""
    others = [text for text in texts if not text.isascii()]
    for language, letters in _LANGUAGES.items():
        if 3 * sum(bool(regex.search(letters, text)) for text in others) > len(texts):
            return language
    return ""


def display_width(text: str) -> int:
    """A CJK character is as wide as two others."""
    return len(text) + len(_WIDE.findall(text))


def word_count(text: str) -> int:
    """Words between spaces, and an estimate for scripts that have none."""
    unspaced = 0
    for letters, per_word in _CHARACTERS_PER_WORD.items():
        text, characters = letters.subn(" ", text)
        unspaced += math.ceil(characters / per_word)
    return max(1, unspaced + len(_SPACED_WORD.findall(text)))


def is_unspaced(texts: Iterable[str]) -> bool:
    return any(letters.search(text) for text in texts for letters in _CHARACTERS_PER_WORD)
