"""Labelled data that would give a wrong model or a wrong figure, in each command that takes it."""

import pytest

from mtqe import DataError
from mtqe.neural.labelled import read_labelled
from mtqe.neural.progress import SILENT
from mtqe.neural.training.splits import split

COMMANDS = [
    "neural train bad.tsv PAPER -o out",
    "neural train data.tsv --dev bad.tsv PAPER -o out",
    "neural evaluate bad.tsv TINY",
    "neural calibrate bad.tsv TINY -o out",
    "neural filter --sample bad.tsv TINY",
]
# For each fault: the titles, a row from its source, translation, post-edit and number, the message.
FAULTS = {
    "missing": ("src mt hter", lambda s, t, p, n: (s, t, n / 99 if n != 7 else ""), "is missing"),
    "per cent": ("src mt hter", lambda s, t, p, n: (s, t, n), "--label-range 0 100"),
    "swapped": ("mt src pe", lambda s, t, p, n: (s, t, p), "seem swapped"),
    "swapped, few edits": ("mt src pe", lambda s, t, p, n: (s, t, p * (n > 70)), "seem swapped"),
    "constant": ("src mt hter", lambda s, t, p, n: (s, t, 0.5), "every hter is"),
}


@pytest.fixture
def table(post_edits):
    def write(path, titles, row):
        rows = [row(*texts, n) for n, texts in enumerate([*zip(*post_edits, strict=True)] * 2)]
        lines = ("\t".join(map(str, cells)) + "\n" for cells in [titles.split(), *rows])
        path.write_text("".join(lines), "utf-8")
        return path

    return write


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("command", COMMANDS)
def test_it_is_refused_with_the_cause(forked, folder, table, command, fault):
    titles, row, message = FAULTS[fault]
    table(folder / "bad.tsv", titles, row)
    ending = forked(folder, command)
    assert ending.code == 1 and message in ending.stderr and not list(folder.glob("out*"))


@pytest.mark.parametrize(
    "command",
    [
        "neural score test.mt test.src TINY",
        "neural filter test.mt test.src TINY --share 0.5 -o out",
        "neural compare test.mt a=test.src b=test.src TINY",
        *COMMANDS[2:],
    ],
)
def test_a_model_of_one_pair_knows_swapped_sides_with_no_post_edits(forked, folder, table, command):
    table(folder / "bad.tsv", "mt src hter", lambda s, t, p, n: (s, t, n / 99))
    ending = forked(folder, command)
    assert ending.code == 1 and "Give the source first" in ending.stderr


def test_dev_must_go_in_a_direction_that_is_trained(table, tmp_path):
    def labelled(name, sides):
        path = table(tmp_path / name, "src mt hter", lambda s, t, p, n: (*sides(s, t, n), n / 99))
        return read_labelled(path)

    backwards = labelled("dev", lambda s, t, n: (t, f"{s} {n}"))
    with pytest.raises(DataError, match=r"de to en and .*one is en to de.*swapped"):
        split(labelled("one", lambda s, t, n: (s, t)), backwards, 1, SILENT)
    both = labelled("both", lambda s, t, n: (s, t) if n % 2 else (t, s))
    assert split(both, backwards, 1, SILENT)[1].sources == backwards.sources


@pytest.mark.parametrize(
    "command",
    [
        "neural score data.tsv TINY",
        "neural train data.tsv --from tiny -o out",
        "neural ensemble tiny tiny -o out",
        "neural info tiny",
    ],
)
def test_a_member_that_is_cut_short_is_found(forked, folder, command):
    weights = folder / "tiny/member-2/weights.safetensors"
    weights.write_bytes(weights.read_bytes()[:-1])
    ending = forked(folder, command)
    assert ending.code == 1 and "cut short" in ending.stderr and not list(folder.glob("out*"))
