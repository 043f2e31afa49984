"""What every score promises."""

import random
from dataclasses import replace

import numpy as np
import pytest

from mtqe import DataError, load
from mtqe.neural.batches import by_length
from mtqe.neural.shipped import EMBEDDED_FOLDER
from mtqe.neural.windows import matching_parts

TIBETAN = "བཀྲ་ཤིས་བདེ་ལེགས། ཁྱེད་རང་སྐུ་གཟུགས་བདེ་པོ་ཡིན་པས།"
FRENCH = [
    "Éteignez la machine à café avant de la nettoyer.",
    "Le réservoir d'eau contient un litre et demi.",
    "N'ouvrez pas le couvercle pendant que la machine fonctionne.",
]


@pytest.mark.parametrize("name", ["embedded", "tiny"])
def test_a_score_depends_on_its_line_alone(name, embedded, tiny_model, post_edits):
    model = embedded if name == "embedded" else load(tiny_model)
    sources, translations, _ = post_edits
    alone = [model.score([a], [b])[0] for a, b in zip(sources, translations, strict=True)]
    rows = random.Random(0).choices(range(len(sources)), k=400)
    for settings in ({"threads": 1}, {"threads": 3}, {"batch_size": 7}):
        scores = replace(model, **settings).score(
            [sources[row] for row in rows], [translations[row] for row in rows]
        )
        assert scores == pytest.approx([alone[row] for row in rows], abs=1e-5)


def test_empty_lines(embedded):
    sources = ["A real sentence.", "A real sentence.", "", " \t", ""]
    translations = ["", " \u200b", "", "", "Aus dem Nichts."]
    assert embedded.score(sources, translations) == [1, 1, 0, 0, 1]
    assert embedded.score([], []) == []


@pytest.mark.parametrize(
    "text",
    [
        "Angela Merkel",
        "Berlin",
        "Microsoft Windows",
        "iPhone 15 Pro",
        "Ludwig van Beethoven",
        "Bank of America",
        "Dr. Jane Goodall",
        "NASA",
        "OK",
        "12,345.67",
        "+49 30 1234567",
        "5 kg",
        "120 x 80 cm",
        "1.5 m",
        "100 km/h",
        "4000 mAh",
        "220 V AC",
        "25 m²",
        "McDonald's",
        "Côte d'Ivoire",
        "Frankfurt am Main",
        "macOS",
        "mailto:someone@example.com",
        "Tel.: +49 30 1234",
        "v2.3.1",
        "ISO 9001:2015",
        "{0} – %s",
        "https://example.com/a?b=c",
        "someone@example.com",
        "/usr/local/bin",
        "README.md",
        "Москва",
    ],
)
def test_what_is_rightly_the_same_is_not_untranslated(embedded, text):
    assert embedded.score([text], [text]) == [0]


@pytest.mark.parametrize(
    "text",
    [
        "Cancel",
        "Settings",
        "Save File",
        "SAVE FILE",
        "Terms and Conditions",
        "Thank you.",
        "Page 12",
        "3 days",
        "Don't Save",
        "Guten Morgen",
        "Visit https://example.com for more details.",
        "今天天气很好。",
    ],
)
def test_what_needs_translating_is(embedded, text):
    assert embedded.score([text], [text])[0] > 0.6


def test_gross_errors_score_worse(embedded, post_edits):
    sources, _, good = (side[10:] for side in post_edits)
    right = np.array(embedded.score(sources, good))
    halves = [" ".join(text.split()[: len(text.split()) // 2]) for text in good]
    for wrong in (sources, good[1:] + good[:1], halves):
        assert np.mean(np.array(embedded.score(sources, wrong)) > right) >= 0.9


def test_a_long_paragraph_is_read_to_its_end(embedded, post_edits):
    sources, _, good = (side[10:] * 3 for side in post_edits)
    source = " ".join(sources)
    spoilt_end = " ".join(good[:-20] + sources[-20:])
    whole, spoilt = embedded.score([source] * 2, [" ".join(good), spoilt_end])
    assert whole == pytest.approx(np.mean(embedded.score(sources, good)), abs=0.15)
    assert spoilt > whole + 0.03


def test_parts_cover_both_texts_whatever_they_hold():
    rng = random.Random(0)
    for _ in range(300):
        texts = ["".join(rng.choices("aaaB  .。\n語", k=rng.randrange(200))) for _ in range(2)]
        parts = list(matching_parts(*texts, lambda a, b: max(len(a), len(b)), 12))
        for side, text in enumerate(texts):
            pieces = [text[slice(*part[side])] for part in parts]
            assert "".join(pieces) == text and max(map(len, pieces)) <= 12


def test_parts_keep_sentences_with_their_translations(post_edits):
    sources, _, good = (side[10:] for side in post_edits)
    texts = " ".join(sources), " ".join(good)
    for (a, b), (c, d) in matching_parts(*texts, lambda source, _: len(source), 300):
        assert texts[0][a:b].count(".") == texts[1][c:d].count(".")


def test_batches_hold_every_row_once_and_keep_to_their_size():
    rng = np.random.default_rng(0)
    sources, targets = ([np.zeros(n) for n in rng.integers(1, 60, 500)] for _ in range(2))
    batches = by_length(sources, targets, 300)
    assert sorted(np.concatenate(batches)) == list(range(500))
    for rows in batches:
        width = sum(max(len(side[row]) for row in rows) for side in (sources, targets))
        assert width * len(rows) <= 300


def test_a_segment_past_the_limit_is_refused(embedded):
    with pytest.raises(DataError, match=r"line 2: .*100,000"):
        embedded.score(["a", "word " * 20_001], ["b", "Wort"])


@pytest.mark.parametrize("texts", [("one", "eins"), (["a", "b"], ["a"]), (["a"], [float("nan")])])
def test_wrong_arguments_are_refused(embedded, texts):
    with pytest.raises(DataError):
        embedded.score(*texts)


def test_any_string_gets_a_score(embedded, post_edits):
    rng = random.Random(0)
    alphabet = "ab Z9.\0\r\n\t\x1b\u202e\ufeff\ud800😀語<>{}%"
    junk = [["".join(rng.choices(alphabet, k=rng.randrange(9))) for _ in range(300)] for _ in "ab"]
    assert all(0 <= score <= 1 for score in embedded.score(*junk))


def test_an_unknown_script_is_refused_but_a_few_odd_lines_are_not(embedded, post_edits):
    sources, translations, _ = post_edits
    with pytest.raises(DataError, match=r"Tibetan.*--preset paper"):
        embedded.score(sources, [TIBETAN] * len(sources))
    scores = embedded.score([*sources, "Hello."], [*translations, TIBETAN])
    assert scores == pytest.approx([*embedded.score(sources, translations), 1], abs=1e-5)


def test_a_single_pair_model_refuses_other_languages(tiny_model, post_edits):
    sources, translations, _ = post_edits
    model = load(tiny_model)
    with pytest.raises(DataError, match="en to de, but the translation looks like fr"):
        model.score(sources[:3], FRENCH)
    with pytest.raises(DataError, match="source first"):
        model.score(translations, sources)
    assert len(model.score(sources + sources[:3], translations + FRENCH)) == len(sources) + 3
    assert len(model.score(sources, sources)) == len(sources)
    assert len(load(tiny_model, language_check=False).score(sources[:3], FRENCH)) == 3


def test_the_embedded_model_is_within_its_size():
    assert sum(path.stat().st_size for path in EMBEDDED_FOLDER.iterdir()) <= 40_000_000


def test_many_blocks_on_many_threads_keep_their_order(tiny_model, post_edits, monkeypatch):
    sources, translations, _ = post_edits
    expected = load(tiny_model, threads=1).score(sources, translations)
    monkeypatch.setattr("mtqe.neural.segments.BLOCK_SEGMENTS", 5)
    found = load(tiny_model, threads=3).score(sources, translations)
    assert found == pytest.approx(expected, abs=1e-5)
