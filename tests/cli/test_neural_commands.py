import csv
import io
import json
import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
from scipy import stats

from mtqe.neural import Label, evaluate, hter
from mtqe.neural.scale import Scale

COMMAND = [sys.executable, "-m", "mtqe"]


@pytest.fixture
def files(lines_file, post_edits):
    return lines_file("src.txt", post_edits[0]), lines_file("mt.txt", post_edits[1])


def numbers(result):
    return [float(line) for line in result.stdout.split("\n")[:-1]]


def test_a_pipe_gets_the_librarys_numbers_and_nothing_else(
    mtqe, files, embedded, post_edits, examples
):
    expected = pytest.approx(embedded.score(*post_edits[:2]), abs=1e-6)
    result = mtqe("neural", "score", *files)
    assert numbers(result) == expected and embedded.signature in result.stderr
    assert numbers(mtqe("neural", "score", files[0], "-", stdin=files[1].read_bytes())) == expected
    assert numbers(mtqe("neural", "score", examples / "post-edits.tsv")) == expected


def test_every_format_has_the_same_scores(mtqe, files, tmp_path):
    expected = pytest.approx(numbers(mtqe("neural", "score", *files)), abs=1e-6)
    readers = {
        "json": lambda text: json.loads(text)["results"],
        "jsonl": lambda text: map(json.loads, text.splitlines()),
        "csv": lambda text: csv.DictReader(io.StringIO(text)),
        "tsv": lambda text: csv.DictReader(io.StringIO(text), delimiter="\t"),
    }
    for suffix, read in readers.items():
        mtqe("neural", "score", *files, "-o", tmp_path / f"out.{suffix}")
        rows = read((tmp_path / f"out.{suffix}").read_text("utf-8"))
        assert [float(row["score"]) for row in rows] == expected


def test_empty_files_give_empty_results(mtqe, lines_file):
    empty = lines_file("empty", [])
    assert mtqe("neural", "score", empty, empty).stdout == ""
    assert (
        json.loads(mtqe("neural", "score", empty, empty, "--format", "json").stdout)["results"]
        == []
    )


@pytest.mark.parametrize(
    ("ending", "message"),
    [(b"", "has 9001, "), (b"caf\xe9\n", "line 9001"), (b"x" * 100_001, "limit of 100,000")],
)
def test_a_fault_at_the_end_is_found_before_any_score(mtqe, lines_file, ending, message):
    source, translation = lines_file("a", ["yes"] * 9001), lines_file("b", ["ja"] * 9000)
    translation.write_bytes(translation.read_bytes() + ending)
    result = mtqe("neural", "score", source, translation, exit_code=1)
    assert result.stdout == "" and message in result.stderr


def test_the_output_may_not_be_an_input(mtqe, files):
    before = files[1].read_bytes()
    mtqe("neural", "score", *files, "-o", files[1], exit_code=2)
    assert files[1].read_bytes() == before


def test_formulas_stay_text_in_a_spreadsheet(mtqe, lines_file):
    path = lines_file("a", ["=1+1"])
    assert mtqe("neural", "score", path, path, "--format", "csv").stdout.endswith(",'=1+1,'=1+1\n")


def test_a_cell_stays_one_cell_and_controls_no_terminal(mtqe, lines_file):
    row = {"src": "Open\r=1+1", "mt": "Auf\x9b2J\u2028", "meta": {"seen": [True, None]}}
    path = lines_file("a.jsonl", [json.dumps(row)])
    table = mtqe("neural", "score", path, "--format", "csv").stdout
    (read,) = csv.DictReader(io.StringIO(table, newline=""))
    assert read["src"] == row["src"] and json.loads(read["meta"]) == row["meta"]
    objects = mtqe("neural", "score", path, "--format", "jsonl").stdout
    assert objects.isascii() and json.loads(objects)["mt"] == row["mt"]


def test_scoring_a_scored_table_loses_no_column(mtqe, lines_file, tmp_path):
    path = lines_file("0.tsv", ["src\tmt\tScore", "Yes.\t\t77"])
    for turn in (1, 2):
        mtqe("neural", "score", path, "-o", path := tmp_path / f"{turn}.tsv")
    (row,) = csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t")
    assert (row["score"], row["input_input_score"], row["input_Score"]) == ("1.0", "1.0", "77")


def test_predicted_tags_are_never_taken_for_the_truth(mtqe, examples, tmp_path):
    data, scored = examples / "post-edits.tsv", tmp_path / "scored.tsv"
    mtqe("neural", "score", data, "--words", "-o", scored)
    assert "predicted_tags" in scored.read_text("utf-8")
    assert mtqe("neural", "evaluate", scored).stdout == mtqe("neural", "evaluate", data).stdout


def test_a_terminal_gets_a_summary_in_which_text_stays_text(mtqe, lines_file, monkeypatch):
    monkeypatch.setattr(sys.modules["mtqe_cli.neural.score"], "to_terminal", lambda output: True)
    source = lines_file("a", ["Good morning.", "[bold]Press[/bold] \x1b[2Jthe key."])
    shown = mtqe("neural", "score", source, lines_file("b", ["Guten Morgen.", ""])).stdout
    assert "█" in shown and r"[bold]Press[/bold] \x1b[2Jthe key." in shown
    assert shown.index("Press") < shown.index("Good morning")


@pytest.mark.parametrize("command", [["score"], ["filter", "--share", "0.1"]])
def test_a_closed_pipe_is_no_traceback(command, examples):
    reader, writer = os.pipe()
    os.close(reader)
    arguments = [*COMMAND, "neural", *command, examples / "post-edits.tsv"]
    result = subprocess.run(arguments, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert result.stderr == b""


@pytest.mark.parametrize("command", ["--help", "neural train --help", "neural hter {0} {0}"])
def test_light_commands_do_not_import_torch(command, files):
    arguments = [sys.executable, "-X", "importtime", *COMMAND[1:], *command.format(*files).split()]
    imports = subprocess.run(arguments, capture_output=True, text=True, check=True).stderr
    assert " click\n" in imports and " torch\n" not in imports


def test_evaluate_takes_models_and_files_of_scores(
    mtqe, examples, lines_file, embedded, post_edits
):
    gold, predicted = hter(*post_edits[1:]), embedded.score(*post_edits[:2])
    lengths = lines_file("lengths", [len(text) / 100 for text in post_edits[1]])
    arguments = ["neural", "evaluate", "--format", "json", "--scores", lengths]
    both = json.loads(mtqe(*arguments, examples / "post-edits.tsv", "-m", "embedded").stdout)
    assert both["results"][0]["pearson"] == pytest.approx(stats.pearsonr(gold, predicted)[0])
    assert both["williams"][0]["t"] > 0
    alone = json.loads(mtqe(*arguments, lines_file("gold", gold)).stdout)
    assert alone["results"] == both["results"][1:]
    assert "48 scores for 47" in mtqe(*arguments, lines_file("gold", gold[1:]), exit_code=1).stderr


def test_evaluate_reads_numbers_from_a_pipe_and_from_powershell(mtqe, tmp_path):
    scores = tmp_path / "scores.txt"
    scores.write_text("0.2\r\n0.5\r\n0.4\r\n", "utf-16")
    command = ["neural", "evaluate", "-", "--scores", scores, "--format", "json"]
    (result,) = json.loads(mtqe(*command, stdin="0.1\n0.4\n0.3\n").stdout)["results"]
    assert result["mae"] == pytest.approx(0.1)
    assert "standard input, line 2" in mtqe(*command, stdin="0\nx\n1\n", exit_code=1).stderr


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_labels_that_never_vary_are_refused(mtqe, lines_file):
    data = lines_file("a.tsv", ["src\tmt\tstars", "a\tb\t3", "c\td\t3"])
    result = mtqe("neural", "evaluate", data, "--label", "stars", "--higher-is-better", exit_code=1)
    assert "every stars is the same" in result.stderr


def test_standardised_da_is_set_against_predicted_da(lines_file, embedded, post_edits):
    z = stats.zscore(embedded.requiring("da").score(*post_edits[:2]))
    rows = ["\t".join(map(str, row)) for row in zip(*post_edits[:2], z, strict=True)]
    data = lines_file("z.tsv", ["src\tmt\tda_z", *rows])
    (result,) = evaluate(data, [embedded], label=Label("da_z")).results
    assert result.pearson.value == pytest.approx(1)


def test_a_label_of_the_same_name_and_the_other_direction_is_turned_round():
    merit, penalty = Scale("score", 5, 1, fixed=False), Scale("score", 0, 20, fixed=False)
    assert penalty.converted(np.array([5.0, 1.0]), merit).tolist() == [0, 20]
    assert not penalty.measures_the_same(merit)


def test_evaluate_respects_the_direction_of_another_label(mtqe, lines_file, embedded, post_edits):
    stars = [5 - 4 * score for score in embedded.score(*post_edits[:2])]
    rows = ["\t".join(map(str, row)) for row in zip(*post_edits[:2], stars, strict=True)]
    data = lines_file("stars.tsv", ["src\tmt\tstars", *rows])
    printed = mtqe(
        "neural", "evaluate", data, "--label", "stars", "--higher-is-better", "--format", "json"
    )
    (result,) = json.loads(printed.stdout)["results"]
    assert (result["pearson"], result["mae"]) == (pytest.approx(1), None)


def test_info_describes_each_member(mtqe, tiny_model):
    card = mtqe("neural", "info", tiny_model).stdout
    assert "kind paper" in card and "kind table" in card and "reads: en to de" in card


def test_objects_with_different_keys_keep_their_columns(mtqe, lines_file):
    objects = [{"src": "1", "mt": "1", "id": "a"}, {"note": "n", "mt": "2", "src": "2"}]
    path = lines_file("a.jsonl", map(json.dumps, objects))
    rows = csv.DictReader(io.StringIO(mtqe("neural", "score", path, "--format", "csv").stdout))
    assert [(row["src"], row["id"], row["note"]) for row in rows] == [
        ("1", "a", ""),
        ("2", "", "n"),
    ]


def test_an_xliff_copy_holds_the_scores(mtqe, examples, tmp_path):
    original, copy = examples / "formats/manual.xlf", tmp_path / "scored.xlf"
    scores = numbers(mtqe("neural", "score", original))
    mtqe("neural", "score", original, "-o", copy)
    written = re.findall(r'match-quality="([0-9.]+)', copy.read_text("utf-8"))
    assert len(written) > 2 and numbers(mtqe("neural", "score", copy)) == scores
    assert float(written[0]) == pytest.approx(100 * (1 - scores[0]), abs=0.5)


@pytest.mark.parametrize(
    "command",
    [
        "evaluate test -o test.pe",
        "info model -o model/model.json",
        "score test.src test.mt -o same --report ./same",
        "score test.src test.mt -o scores.xlsx",
        "score test.src test.mt --device cpu:x",
        "score test.src test.mt --format wmt --words",
        "filter test.src test.mt -m model --label da --threshold 0.5 -o out",
        "filter --sample test --label da",
        "filter test.src test.mt --label da --label-range 0 1 --threshold 0.7 -o out",
        "filter test.src test.mt --share 0.5 --tolerance 0.05 -o out",
        "train test -o embedded",
        "train test -o .",
        "train test --preset paper --vocabulary-size 50 -o new",
    ],
)
def test_usage_that_would_lose_data_or_mislead_is_refused(
    mtqe, command, post_edits, lines_file, tiny_model, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(tiny_model / "member-1", "model")
    for suffix, side in zip(("src", "mt", "pe", "da"), [*post_edits, range(48)], strict=True):
        lines_file(f"test.{suffix}", side)

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    before = contents()
    mtqe("neural", *command.split(), exit_code=2)
    assert contents() == before


def test_a_known_label_on_another_range_is_converted(mtqe, lines_file, embedded, post_edits):
    shares = [score / 100 for score in embedded.requiring("DA").score(*post_edits[:2])]
    rows = ["\t".join(map(str, row)) for row in zip(*post_edits[:2], shares, strict=True)]
    arguments = [
        lines_file("da.tsv", ["src\tmt\tda", *rows]),
        "--label",
        "da",
        "--label-range",
        0,
        1,
    ]
    printed = mtqe("neural", "evaluate", *arguments, "--format", "json").stdout
    assert json.loads(printed)["results"][0]["mae"] == pytest.approx(0, abs=1e-6)


def test_a_models_own_label_is_the_default_and_survives_a_table(
    mtqe, lines_file, post_edits, tmp_path
):
    rows = [
        f"{a}\t{b}\t{-rate}"
        for a, b, rate in zip(*post_edits[:2], hter(*post_edits[1:]), strict=True)
    ]
    data, model = lines_file("data.tsv", ["src\tmt\tQuality", *rows]), tmp_path / "model"
    mtqe(
        "neural",
        "train",
        data,
        "--label",
        "quality",
        "--higher-is-better",
        "--epochs",
        1,
        "--estimator-size",
        9,
        "--frozen-epochs",
        1,
        "-o",
        model,
    )
    mtqe("neural", "score", data, "-m", model, "-o", tmp_path / "scored.tsv")
    first, second = (
        mtqe("neural", "evaluate", path, "-m", model).stdout
        for path in (data, tmp_path / "scored.tsv")
    )
    assert "Against quality" in first and first == second
