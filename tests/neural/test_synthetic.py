import random

import pytest

from mtqe.neural.segments import Segment
from mtqe.neural.synthetic import contrast_pair, contrast_pairs, draw_from, varied
from mtqe.neural.synthetic.edits import rewritten
from mtqe.neural.synthetic.errors import ERRORS
from mtqe.neural.synthetic.related import related_words


@pytest.fixture(scope="module")
def segments(post_edits):
    pairs = [*zip(post_edits[0], post_edits[2], strict=True)]
    pairs += [("She will not come on Monday.", "Sie kommt am Montag nicht.")] * 19
    return [Segment(source, translation, (0.1,), ()) for source, translation in pairs]


@pytest.mark.parametrize("kind", ERRORS)
def test_every_kind_changes_the_text_and_worsens_the_label(segments, kind):
    rng = random.Random(0)
    for _ in range(30):
        good, bad = contrast_pair(segments, kind, rng, vary=0.5)
        assert (good.source, good.translation) != (bad.source, bad.translation)
        assert good.badness[0] < bad.badness[0] <= 1
        assert all(0 <= start < end <= len(bad.translation) for start, end in bad.errors or ())


def test_harmless_changes_keep_the_label(segments):
    rng = random.Random(0)
    for _ in range(300):
        changed = varied(*draw_from(segments, rng))
        assert (changed.badness, changed.errors) == (pytest.approx((0.1,)), ())


def test_error_spans_follow_their_words():
    edited = rewritten(Segment("", "aa bb cc", (), ((0, 2), (6, 8))), (3, 5), "long", wrong=True)
    assert [edited.translation[a:b] for a, b in edited.errors] == ["aa", "long", "cc"]


def test_odd_text_breaks_no_generator():
    rng = random.Random(0)
    texts = ["".join(rng.choices('aB 1."%s語İ{}', k=rng.randrange(7))) for _ in range(200)]
    odd = [Segment(a, b, (0.0,), ()) for a, b in zip(texts, texts[::-1], strict=True)]
    assert len(contrast_pairs(odd, 2000, rng)) > 1000


def test_related_words_fit_the_place_and_are_no_synonyms():
    assert "London" in related_words("Paris")
    assert "Verfassung" in related_words("Regierung")
    assert {"rapidly", "fast", "quick"}.isdisjoint(related_words("quickly"))
    assert related_words("Donaudampfschiff") == ()
