"""Words, intervals, filter, compare and the reports."""

import json
import random
import shutil
import sys

import numpy as np
import pytest

from mtqe import load
from mtqe.neural import find_threshold, read_labelled


@pytest.fixture
def texts(post_edits):
    """Sources, and their correct translations."""
    return post_edits[0][10:], post_edits[2][10:]


@pytest.fixture
def sample(lines_file, texts):
    """600 segments, of which a third are empty or unrelated and need editing."""
    rng, rows = random.Random(0), []
    for number in range(600):
        source, translation = rng.choice(list(zip(*texts, strict=True)))
        wrong = number % 3 == 0
        rows.append(
            f"{source}\t{source if wrong else translation}\t{1 if wrong else rng.random() / 4}"
        )
    return lines_file("sample.tsv", ["src\tmt\thter", *rows])


def test_words_are_spans_of_the_original_text(mtqe, lines_file, embedded):
    source = "The water tank holds two litres of cold water."
    translation = "😀 Der  Wassertank fasst zwei Liter Fußballtrainer Wasser."
    files = lines_file("src", [source, source]), lines_file("mt", [translation, ""])
    first, empty = json.loads(
        mtqe("neural", "score", *files, "--words", "--format", "json").stdout
    )["results"]
    marked = [translation[word["start"] : word["end"]] for word in first["words"]]
    assert "Fußballtrainer" in marked and "zwei" not in marked and empty["words"] == []
    assert marked == [mark.text for mark in embedded.words([source], [translation])[0]]
    tags = " ".join(
        "BAD" if word.strip(".") in marked else "OK" for word in translation.split()[:-1]
    )
    assert mtqe("neural", "score", *files, "--words").stdout.startswith(tags)


def test_words_are_marked_to_the_end_of_a_long_paragraph(embedded, texts):
    source, translation = (" ".join(side) for side in texts)
    (marks,) = embedded.words(
        [source + " Close the lid."], [translation + " Schließen Sie den Fußballtrainer."]
    )
    assert "Fußballtrainer" in [mark.text for mark in marks[-3:]]


def test_a_terminal_shows_the_words_in_colour(mtqe, lines_file, monkeypatch):
    monkeypatch.setattr(sys.modules["mtqe_cli.neural.score"], "to_terminal", lambda output: True)
    path = lines_file("copy", ["This is not translated \x1b[2J at all."])
    shown = mtqe("neural", "score", path, path, "--words").stdout
    assert "\x1b[31m\x1b[4mtranslated" in shown and "\x1b[2J" not in shown


def test_calibrating_fits_the_intervals_and_leaves_the_scores(mtqe, sample, tmp_path):
    mtqe("neural", "calibrate", sample, "-o", tmp_path / "mine")
    before, after = (
        mtqe("neural", "score", sample, "--intervals", "-m", model)
        for model in ("embedded", tmp_path / "mine")
    )
    assert "600 segments of sample.tsv" in after.stderr and "MLQE-PE" in before.stderr
    old, new = (np.loadtxt(result.stdout.splitlines()) for result in (before, after))
    truth = np.loadtxt(sample, skiprows=1, delimiter="\t", usecols=2)
    assert (old[:, 0] == new[:, 0]).all()
    assert np.mean((new[:, 1] - 1e-6 <= truth) & (truth <= new[:, 2] + 1e-6)) == pytest.approx(
        0.9, abs=0.01
    )


def test_calibrating_again_replaces_the_pairs_intervals(mtqe, sample, tmp_path):
    for start in ("embedded", tmp_path / "mine"):
        mtqe("neural", "calibrate", sample, "-m", start, "-o", tmp_path / "mine", "--overwrite")
    assert mtqe("neural", "info", tmp_path / "mine").stdout.count("of sample.tsv") == 1


def test_a_pair_without_labels_gets_wider_intervals(embedded):
    known, unknown = (
        np.diff(embedded.intervals(pair)([0.3]), axis=0) for pair in ("ro-en", "en-fi")
    )
    assert unknown > known


def test_a_model_that_was_not_measured_gives_no_intervals(mtqe, sample, tiny_model):
    result = mtqe(
        "neural", "score", sample, "--intervals", "-m", tiny_model / "member-1", exit_code=1
    )
    assert "mtqe neural calibrate" in result.stderr and result.stdout == ""


def test_wmts_submission_format(mtqe, sample):
    lines = mtqe("neural", "score", sample, "--format", "wmt").stdout.splitlines()
    assert int(lines[0]) > int(lines[2]) == 1 and len(lines) == 603
    assert lines[3].split("\t") == ["en-de", "mtqe-embedded", "0", "1.000000"]


@pytest.mark.parametrize(
    ("rule", "kept"), [(["--threshold", 0.9], 2), (["--share", 0.75], 3), (["--share", 0], 0)]
)
def test_filter_keeps_lines_byte_for_byte(mtqe, tmp_path, rule, kept):
    sources = [
        b"\xef\xbb\xbfGood morning. \r\n",
        b"Close the door.\n",
        b"Open the window.\r\n",
        b"Thank you.",
    ]
    translations = [b"Guten Morgen.\n", b"\n", b"\r\n", b"Danke. \n"]
    rows = sorted([0, 3, 1, 2][:kept])
    for name, lines in (("en", sources), ("de", translations)):
        (tmp_path / name).write_bytes(b"".join(lines))
    mtqe("neural", "filter", tmp_path / "en", tmp_path / "de", *rule, "-o", tmp_path / "out")
    assert (tmp_path / "out/kept/de").read_bytes() == b"".join(translations[row] for row in rows)
    halves = [
        (tmp_path / "out" / half / "en").read_bytes().removeprefix(b"\xef\xbb\xbf")
        for half in ("kept", "dropped")
    ]
    bare = [line.removeprefix(b"\xef\xbb\xbf") for line in sources]
    assert halves == [
        b"".join(x for row, x in enumerate(bare) if (row in rows) == keep) for keep in (True, False)
    ]
    mtqe(
        "neural",
        "filter",
        tmp_path / "en",
        tmp_path / "de",
        *rule,
        "-o",
        tmp_path / "out",
        exit_code=1,
    )


def test_filter_works_in_a_pipe(mtqe, sample):
    lines = sample.read_text("utf-8").splitlines(keepends=True)
    kept = mtqe("neural", "filter", "-", "--threshold", 0.99, stdin="".join(lines)).stdout
    assert kept == "".join(line for line in lines if not line.endswith("\t1\n"))


def test_filter_finds_the_threshold_for_a_promise_or_says_that_there_is_none(
    mtqe, sample, tmp_path
):
    command = ["neural", "filter", sample, "--sample", sample, "--format", "json", "-o"]
    result = json.loads(mtqe(*command, tmp_path / "a").stdout)
    assert result["kept"] == result["promise"]["passed"] == 400
    refusal = mtqe(*command, tmp_path / "b", "--limit", 0.01, exit_code=1)
    assert "No threshold" in refusal.stderr and not (tmp_path / "b").exists()


def test_filter_shows_a_terminal_no_escapes(mtqe, lines_file, monkeypatch):
    monkeypatch.setattr(sys.modules["mtqe_cli.neural.filter"], "to_terminal", lambda output: True)
    path = lines_file("a.tsv", ["src\tmt", "Yes.\tJa.\x1b]0;x\x07"])
    assert mtqe("neural", "filter", path, "--share", 1).stdout.endswith("\tJa.\\x1b]0;x\\x07\n")


def test_the_column_of_post_edits_is_the_samples_alone(mtqe, lines_file):
    sample = lines_file("sample.tsv", ["src\tmt\tFinal", *["12\t12\t12"] * 200, "12\t12\t12 13"])
    new = lines_file("new.tsv", ["src\tmt", "34\t34", "Yes.\t"])
    result = mtqe("neural", "filter", new, "--sample", sample, "--pe-column", "Final")
    assert result.stdout == "src\tmt\n34\t34\n" and "limit:0.3|tolerance:0.05" in result.stderr


def test_the_saving_counts_words_in_a_script_without_spaces(lines_file, embedded):
    rows = ["src\tmt\thter", *["12\t12\t0", "请关上门。\t\t1"] * 100]
    promise = find_threshold(embedded, read_labelled(lines_file("sample.tsv", rows)))
    assert (promise.passed, promise.words_saved) == (100, 1 / 5)


def test_a_sample_that_is_only_too_small_is_called_so(lines_file, embedded):
    rows = ["src\tmt\thter", "12\t12\t1", *["12\t12\t0"] * 99]
    promise = find_threshold(embedded, read_labelled(lines_file("sample.tsv", rows)))
    assert promise.threshold is None and "a larger sample" in promise.reason


def compared(mtqe, lines_file, sources, **engines):
    files = [lines_file(f"{name}.txt", lines) for name, lines in engines.items()]
    return json.loads(
        mtqe("neural", "compare", lines_file("src", sources), *files, "--format", "json").stdout
    )


def test_compare_names_a_clear_winner(mtqe, lines_file, texts, embedded):
    sources, good = texts
    result = compared(mtqe, lines_file, sources, shifted=good[1:] + good[:1], good=good)
    assert result["winner"] == "good"
    assert result["systems"][0]["mean"] == pytest.approx(np.mean(embedded.score(sources, good)))
    assert len(result["differing"]) == 3


def test_compare_cannot_tell_within_noise_or_within_the_models_error(mtqe, lines_file, texts):
    sources, good = texts
    same = compared(mtqe, lines_file, sources, a=good, b=good)
    assert same["winner"] is None and "mtqe human plan" in same["verdict"]
    slightly = compared(
        mtqe, lines_file, sources * 100, a=good * 100, b=[""] * 25 + (good * 100)[25:]
    )
    assert slightly["gaps"][0]["beyond_noise"] and slightly["winner"] is None
    assert "model's own error" in slightly["verdict"]


def test_compare_calls_a_pipe_by_its_name_and_prints_no_nan(mtqe, lines_file):
    command = ["neural", "compare", "-", lines_file("a", "12"), lines_file("b", "12")]
    assert "standard input has 1" in mtqe(*command, stdin="1\n", exit_code=1).stderr
    assert "nan" not in mtqe(*command, stdin="1\n2\n").stdout


def test_judges_scores_may_be_penalties(mtqe, lines_file):
    files = ["--source", lines_file("src", "123"), "--system", lines_file("a", ["1", "", "3"])]
    judged = lines_file("j.csv", ["sentence,system,score", "1,a,0", "2,a,25", "3,a,0", "1,b,1"])
    result = mtqe("neural", "evaluate", judged, *files, "--lower-is-better", "--format", "jsonl")
    assert json.loads(result.stdout.splitlines()[0])["value"] == pytest.approx(1)
    assert "for want of a --system file: b" in result.stderr


def test_comparisons_need_the_files_of_both_systems(mtqe, lines_file):
    files = ["--source", lines_file("src", "12"), "--system", lines_file("a", "12")]
    judged = lines_file("j.csv", ["sentence,system,versus,winner", "1,a,b,a", "2,a,b,b"])
    assert "NAME=FILE with: b" in mtqe("neural", "evaluate", judged, *files, exit_code=1).stderr


def test_evaluate_takes_judgments_as_its_gold(mtqe, lines_file, texts):
    sources, good = texts
    rows = ["sentence,system,correct,versus,winner"]
    for line in range(1, 21):
        rows += [f"{line},good,1,,", f"{line},copy,0,,", f"{line},H,,good,H"]
        rows.append(f"{line},copy,,good,{'good' if line > 5 else 'copy'}")
    systems = [
        "--system",
        lines_file("good.txt", good),
        "--system",
        lines_file("copy.txt", sources),
    ]
    arguments = [lines_file("j.csv", rows), "--source", lines_file("src", sources), *systems]
    result = json.loads(mtqe("neural", "evaluate", *arguments, "--format", "json").stdout)
    values = {one["measure"]: one["value"] for one in result["results"]}
    assert values["pearson"] > 0.9 and values["same preference"] == pytest.approx(0.75)
    assert result["left_out"] == ["H"]


def test_evaluate_gives_the_mcc_of_the_word_marks(mtqe, lines_file, texts):
    """With gold tags that are the model's own marks it is 1, and with their opposite -1."""
    pairs = [
        (a, " ".join(filter(str.isalpha, b.split())))
        for a, b in zip(texts[0][1:], texts[1], strict=False)
    ]
    files = [
        lines_file(f"data.{suffix}", side)
        for suffix, side in zip(("src", "mt"), zip(*pairs, strict=True), strict=True)
    ]
    lines_file("data.hter", np.linspace(0, 1, len(pairs)))
    tags = mtqe("neural", "score", *files, "--words").stdout
    for gold, mcc in ((tags, 1), (tags.replace("OK", "bad").replace("BAD", "ok"), -1)):
        prefix = lines_file("data.tags", gold.splitlines()).with_suffix("")
        printed = mtqe("neural", "evaluate", prefix, "--format", "json").stdout
        assert json.loads(printed)["results"][0]["mcc"] == pytest.approx(mcc)


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
@pytest.mark.parametrize("command", ["score", "compare"])
def test_a_report_sorts_and_searches_and_runs_no_users_text(
    mtqe, lines_file, texts, tmp_path, command
):
    playwright = pytest.importorskip("playwright.sync_api")
    hostile = "<script>document.title = 'ran'</script> Kabeljau"
    files = [lines_file("src", texts[0]), lines_file("a", [hostile, *texts[1][1:]])]
    files += [lines_file("b", texts[0])] * (command == "compare")
    mtqe("neural", command, *files, "--report", tmp_path / "report.html")
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto((tmp_path / "report.html").as_uri())
        assert page.title() != "ran" and page.locator("#segments mark").count() > 0
        page.click("#segments th >> text=line")
        lines = list(map(int, page.locator("#segments td:first-child").all_inner_texts()))
        assert lines == sorted(lines) and lines[-1] > 10
        page.fill("#search", "kabeljau")
        assert page.locator("#segments td:last-child:visible").all_inner_texts() == [hostile]


def test_the_embedded_model_also_predicts_direct_assessment(texts):
    good, empty = load(label="da").score(texts[0][:2], [texts[1][0], ""])
    assert good > 50 and empty == 0
