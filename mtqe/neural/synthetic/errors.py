"""Kinds of translation error. Each gives a worse segment, or None where it does not apply."""

from collections.abc import Callable
from functools import cache
from importlib import resources

import regex

from ..segments import UNSPACED, Segment
from .edits import Draw, source_spoilt, spoilt, units
from .harmless import NUMBER, random_name
from .related import related_words

Generator = Callable[[Segment, Draw], Segment | None]

# One wrong word is a small edit, but these kinds reverse or lose a fact, and must stand out.
CRITICAL = 0.25
MAJOR = 0.12

_NAME = regex.compile(r"(?<=\w,? )\p{Lu}\p{Ll}{2,}|\b\p{Lu}\p{Ll}+ \p{Lu}\p{Ll}+")
_MARKUP = regex.compile(r"</?\w+>|%(?:\d\$)?\w|\$?\{+\w+\}+")
_CONTENT_WORD = regex.compile(
    rf"[{UNSPACED}]{{2}}|[[\p{{L}}\p{{M}}]--[{UNSPACED}]]{{4,}}", regex.V1
)


def _whole(segment: Segment, text: str) -> Segment | None:
    return spoilt(segment, (0, len(segment.translation)), text, 1.0)


def unrelated(segment: Segment, draw: Draw) -> Segment | None:
    same = draw.donor.source == segment.source
    return None if same else _whole(segment, draw.donor.translation)


def copied(segment: Segment, draw: Draw) -> Segment | None:
    return _whole(segment, segment.source)


def truncated(segment: Segment, draw: Draw) -> Segment | None:
    words, text = units(segment.translation), segment.translation
    kept = int(len(words) * draw.rng.uniform(0.2, 0.75))
    if not kept:
        return None
    if draw.rng.random() < 0.25:
        return spoilt(segment, (0, words[-kept][0]), "")
    end = text[-1] if text[-1] in ".。!?" and draw.rng.random() < 0.5 else ""
    return spoilt(segment, (words[kept - 1][1], len(text) - len(end)), "")


def omission(segment: Segment, draw: Draw) -> Segment | None:
    count = draw.few()
    if draw.rng.random() < 0.35:  # what the source gains, the translation has lost, and fluently
        at, words = draw.span(segment.source, 1)[0], draw.phrase(draw.donor.source, count)
        return source_spoilt(segment, (at, at), words + " ", MAJOR) if len(words) > 3 else None
    start, end = draw.span(segment.translation, count)
    if count * 2 >= len(units(segment.translation)) or end - start < 4:
        return None
    return spoilt(segment, (start, end), "", MAJOR)


def addition(segment: Segment, draw: Draw) -> Segment | None:
    rng, count = draw.rng, draw.few()
    if rng.random() < 0.4:  # what the source loses, the translation has added, and fluently
        start, end = draw.span(segment.source, count)
        short = count * 2 >= len(units(segment.source)) or end - start < 4
        least = max(MAJOR, count / max(1, len(units(segment.source))))
        return None if short else source_spoilt(segment, (start, end), "", least)
    if rng.random() < 0.1:
        end = len(segment.translation)
        return spoilt(segment, (end, end), " " + draw.donor.translation)
    at, end = draw.span(segment.translation, 1)
    # Words that suit the place are harder to see than those of another sentence.
    offers = [draw.phrase(draw.donor.translation, count)] * 3
    offers += related_words(segment.translation[at:end])[-3:]
    return spoilt(segment, (at, at), rng.choice(offers) + " ", MAJOR)


def repetition(segment: Segment, draw: Draw) -> Segment | None:
    start, end = draw.span(segment.translation, draw.rng.choice([1, draw.few(), draw.few(), 1000]))
    times = draw.rng.choice([1, draw.few()]) if end - start < 30 else 1
    return spoilt(segment, (end, end), (" " + segment.translation[start:end]) * times, MAJOR)


def mistranslation(segment: Segment, draw: Draw) -> Segment | None:
    """Another word of like length, which is often of like frequency and kind."""
    count, on_source = draw.rng.choice([1, 1, draw.few()]), draw.rng.random() < 0.3
    text = segment.source if on_source else segment.translation
    other = draw.donor.source if on_source else draw.donor.translation
    start, end = draw.span(text, count)
    offers = [draw.phrase(other, count) for _ in range(3)]
    wrong = min(offers, key=lambda offer: abs(len(offer) - (end - start)))
    least = MAJOR if end - start > 4 else 0.0
    if wrong.lower() == text[start:end].lower():
        return None
    if on_source:
        return source_spoilt(
            segment, (start, end), wrong, max(least, count / max(1, len(units(text))))
        )
    return spoilt(segment, (start, end), wrong, least)


def related_word(segment: Segment, draw: Draw) -> Segment | None:
    """A wrong word that reads well, so that only the source can show it."""
    on_source = draw.rng.random() < 0.35
    found = list(_CONTENT_WORD.finditer(segment.source if on_source else segment.translation))
    match = draw.rng.choice(found) if found else None
    if not (match and (others := related_words(match[0]))):
        return None
    edit = source_spoilt if on_source else spoilt
    return edit(segment, match.span(), draw.rng.choice(others), MAJOR)


def swapped_words(segment: Segment, draw: Draw) -> Segment | None:
    """Who does what to whom: two names, two numbers or two words of like ending change places."""
    text, pattern = segment.translation, draw.rng.choice([_NAME, NUMBER, _CONTENT_WORD])
    found = list(pattern.finditer(text))
    if len(found) < 2:
        return None
    offers = [sorted(draw.rng.sample(found, 2), key=lambda one: one.start()) for _ in range(3)]
    first, second = max(offers, key=lambda pair: pair[0][0][-1] == pair[1][0][-1])
    swapped = spoilt(segment, second.span(), first[0], MAJOR)
    return swapped and spoilt(swapped, first.span(), second[0])


def word_order(segment: Segment, draw: Draw) -> Segment | None:
    start, end = draw.span(segment.translation, draw.rng.choice([1 + draw.few(), 4 * draw.few()]))
    text = segment.translation[start:end]
    words = [text[a:b] for a, b in units(text)]
    if len(words) < 2:
        return None
    draw.rng.shuffle(words)
    return spoilt(segment, (start, end), (" " if " " in text else "").join(words))


def untranslated(segment: Segment, draw: Draw) -> Segment | None:
    source, target = units(segment.source), units(segment.translation)
    count = min(draw.rng.choice([1, draw.few(), len(source) // 2]), len(source), len(target))
    if not count:
        return None
    place = draw.rng.random()
    i, j = (round(place * (len(side) - count)) for side in (source, target))
    text = segment.source[source[i][0] : source[i + count - 1][1]]
    if text in segment.translation or (len(text) < 4 and text.isascii()):
        return None
    return spoilt(segment, (target[j][0], target[j + count - 1][1]), text, MAJOR)


def misspelling(segment: Segment, draw: Draw) -> Segment | None:
    start, end = draw.span(segment.translation, 1)
    word, other = segment.translation[start:end], draw.phrase(draw.donor.translation, 1)
    if len(word) < 4 or not word.isalpha():
        return None
    at = draw.rng.randrange(1, len(word) - 1)
    swapped = word[:at] + word[at + 1] + word[at] + word[at + 2 :]
    forms = [word[:at] + word[at + 1 :], swapped, word[:-1], word[:-2] + other[-2:]]
    return spoilt(segment, (start, end), draw.rng.choice(forms))


def number(segment: Segment, draw: Draw) -> Segment | None:
    found = list(NUMBER.finditer(segment.translation))
    if not found or not NUMBER.search(segment.source):
        return None
    rng, match = draw.rng, draw.rng.choice(found)
    old = match[0]
    at = rng.choice([i for i, character in enumerate(old) if character.isdigit()])
    one_digit = old[:at] + rng.choice("123456789") + old[at + 1 :]
    others = [str(rng.randint(1, 2 * 10 ** min(len(old), 6))), old + "0", old[::-1], ""]
    return spoilt(segment, match.span(), rng.choice([one_digit] * 3 + others), CRITICAL)


def name(segment: Segment, draw: Draw) -> Segment | None:
    on_source = draw.rng.random() < 0.4
    text = segment.source if on_source else segment.translation
    found = list(_NAME.finditer(text))
    if not found:
        return None
    match = draw.rng.choice(found)
    others = _NAME.findall(draw.donor.source if on_source else draw.donor.translation)
    others += [word for word in related_words(match[0])[:3] if word.istitle()]
    wrong = draw.rng.choice(others) if others else random_name(draw.rng)
    if wrong in text:
        return None
    edit = source_spoilt if on_source else spoilt
    return edit(segment, match.span(), wrong, CRITICAL)


def markup(segment: Segment, draw: Draw) -> Segment | None:
    found = list(_MARKUP.finditer(segment.translation))
    if not found:
        return None
    match = draw.rng.choice(found)
    old = match[0]
    renamed = regex.sub(r"\w+", draw.rng.choice(["x", "2", "nom", "u"]), old, count=1)
    forms = ["", old[:-1], old[1:], f"{old[0]} {old[1:]}", renamed, f"{old} {old}"]
    return spoilt(segment, match.span(), draw.rng.choice(forms), CRITICAL)


@cache
def _contrasts(kind: str) -> tuple[regex.Pattern[str], dict[str, list[str]]]:
    """A pattern that finds a kind's words, and what may stand in for each."""
    text = resources.files(__package__).joinpath("contrasts.txt").read_text("utf-8")
    section = regex.sub("#.*", "", text).split(f"[{kind}]")[1].split("[")[0]
    others: dict[str, list[str]] = {}
    for group in (group.split("|") for group in section.split()):
        for word in group[:1] if kind.endswith("negation") else group:
            offers = (other.replace("_", " ") for other in group if other != word)
            others.setdefault(word, []).extend(offers)
    unspaced = [word for word in others if regex.match(f"[{UNSPACED}]", word)]
    return regex.compile("|".join([*unspaced, rf"[^\W{UNSPACED}]+(?:'t)?"])), others


def _contrast(kind: str) -> Generator:
    def generate(segment: Segment, draw: Draw) -> Segment | None:
        pattern, others = _contrasts(kind)
        on_source = draw.rng.random() < 0.5
        text = segment.source if on_source else segment.translation
        found = [match for match in pattern.finditer(text) if match[0].lower() in others]
        if not found:
            return None
        # Short words are so common that they would crowd the others out.
        (match,) = draw.rng.choices(found, [len(one[0].encode()) ** 2 for one in found])
        wrong = draw.rng.choice(others[match[0].lower()])
        wrong = wrong.capitalize() if match[0].istitle() else wrong
        return (source_spoilt if on_source else spoilt)(segment, match.span(), wrong, CRITICAL)

    return generate


def negation(segment: Segment, draw: Draw) -> Segment | None:
    return _contrast(draw.rng.choice(["lost negation"] * 4 + ["added negation"]))(segment, draw)


def garbled(segment: Segment, draw: Draw) -> Segment | None:
    """Several small errors at once, as a weak engine makes them."""
    kinds = [mistranslation, related_word] * 2
    kinds += [omission, addition, word_order, misspelling, untranslated]
    changed = segment
    for kind in draw.rng.choices(kinds, k=1 + draw.few()):
        edited = kind(changed, draw)
        if edited and edited.source == segment.source:
            changed = edited
    return None if changed is segment else changed


#: Each kind, and how often it is drawn.
ERRORS: dict[str, tuple[Generator, float]] = {
    "unrelated": (unrelated, 1),
    "copied": (copied, 0.6),
    "truncated": (truncated, 1.5),
    "omission": (omission, 4.5),
    "addition": (addition, 3.5),
    "repetition": (repetition, 1.5),
    "mistranslation": (mistranslation, 2),
    "related word": (related_word, 4),
    "garbled": (garbled, 2),
    "word order": (word_order, 1),
    "swapped words": (swapped_words, 1.2),
    "untranslated": (untranslated, 1),
    "misspelling": (misspelling, 0.7),
    "number": (number, 1.5),
    "name": (name, 1.5),
    "markup": (markup, 0.5),
    "negation": (negation, 2.5),
    "antonym": (_contrast("antonym"), 3.5),
    "gender": (_contrast("gender"), 0.7),
    "date": (_contrast("date"), 0.6),
    "unit": (_contrast("unit"), 1),
}
