import gzip
import random

import pytest
from sacrebleu.metrics import TER

from mtqe import DataError
from mtqe.neural import hter
from mtqe.neural.edit_rate import moses_words, wrong_words
from mtqe.neural.labelled import read_labelled


def test_it_is_sacrebleus_ter_capped_at_one():
    rng = random.Random(0)
    sides = [
        [" ".join(rng.choices("abcdE", k=rng.randrange(12))) for _ in range(200)] for _ in "ab"
    ]
    expected = [
        min(1, TER().sentence_score(a, [b]).score / 100) for a, b in zip(*sides, strict=True)
    ]
    assert hter(*sides, "none") == pytest.approx(expected)


def test_decomposed_accents_are_no_edit():
    composed, decomposed = "Die Öl-Düse ist schön.", "Die O\u0308l-Du\u0308se ist scho\u0308n."
    assert hter([decomposed], [composed]) == [0]


def test_raw_and_tokenised_text_give_the_same():
    assert hter(["Das ist gut, oder?"], ["Das ist schlecht, oder?"]) == [1 / 6]
    assert hter(["Das ist gut , oder ?"], ["Das ist schlecht , oder ?"]) == [1 / 6]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a <b> & c.", ["a", "<", "b", ">", "&", "c", "."]),
        ("यह किताब अच्छी है।", ["यह", "किताब", "अच्छी", "है", "।"]),
        ("我有3个。", ["我", "有", "3", "个", "。"]),
    ],
)
def test_words_are_neither_escaped_nor_cut_apart(text, words):
    assert moses_words(text) == words


def test_wrong_words_are_spans_of_the_raw_translation():
    text = "Füllen Sie den Panzer, bitte sehr."
    spans = wrong_words(text, "füllen Sie den Tank, bitte.", "moses")
    assert [text[start:end] for start, end in spans] == ["Panzer", "sehr"]


def test_words_are_found_beyond_a_long_run_of_spaces():
    assert wrong_words("Name" + " " * 30 + "Panzer voll", "Name Tank voll", "none") == ((34, 40),)


def test_a_compression_bomb_is_refused(mtqe, tmp_path):
    bomb = tmp_path / "mt.gz"
    bomb.write_bytes(gzip.compress(b"\n" * 1_000_000) * 21)
    assert "bomb" in mtqe("neural", "hter", bomb, bomb, exit_code=1).stderr


def test_a_segment_past_the_limit_is_refused():
    with pytest.raises(DataError, match=r"segment 2 .*1,000 words"):
        hter(["a", "b " * 1001], ["a", "c"])


@pytest.mark.parametrize("pair", ["en-de", "de-en"])
def test_the_command_prints_wmt17s_labels(mtqe, shared, lines_file, pair):
    data = read_labelled(shared / "data/qe/wmt17" / pair / "dev.tsv.xz")
    files = lines_file("mt", data.translations * 2), lines_file("pe", data.post_edits * 2)
    printed = list(map(float, mtqe("neural", "hter", *files).stdout.split()))
    assert printed == pytest.approx([*data.values] * 2, abs=2e-6)
