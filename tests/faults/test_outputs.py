"""Every command that writes, where it cannot: one message, and the disk as it was."""

import pytest

TO_FILES = [
    "neural score test.src test.mt TINY",
    "neural evaluate data.tsv TINY",
    "neural compare test.src a=test.mt b=test.pe TINY",
    "neural hter test.mt test.pe",
    "neural info tiny",
    "human index judgments.csv --resamples 100",
    "human report verdicts.csv --resamples 100",
    "human collect",
]
TO_FOLDERS = [
    "neural train data.tsv PAPER",
    "neural filter data.tsv --share 0.5 TINY",
    "neural calibrate data.tsv TINY",
    "neural ensemble tiny/member-1 tiny/member-2",
    "human plan source.txt aspen.txt birch.txt",
]
PAIRS = "human pairs verdicts.csv --systems-only --format csv"
WRITERS = [*(f"{command} -o out" for command in TO_FILES + TO_FOLDERS), PAIRS]


@pytest.fixture
def refused(forked, contents, folder):
    def run(command, message, code=1, **faults):
        before = contents(folder)
        ending = forked(folder, command, **faults)
        assert ending.code == code and message in ending.stderr.splitlines()[-1], ending.stderr
        after = contents(folder)
        after.pop(".out.journal", None)  # what `score` resumes from
        assert after == before

    return run


@pytest.mark.parametrize("command", WRITERS)
def test_a_read_only_folder(refused, folder, command):
    for place in (folder, *folder.glob("study/*")):
        place.chmod(0o555)
    refused(command, "cannot be written (Permission denied)", unprivileged=True)


def test_a_read_only_file_is_not_replaced(refused, folder):
    (folder / "aspen.txt").chmod(0o444)
    refused("neural hter test.mt test.pe -o aspen.txt", "Permission denied", unprivileged=True)


@pytest.mark.parametrize("command", WRITERS)
def test_a_full_disk(refused, command):
    refused(command, "cannot be written", disk_room=100)


@pytest.mark.parametrize("room", [30_000, 1_000_000])
def test_training_goes_on_once_the_disk_has_room(forked, folder, room):
    command = "neural train data.tsv PAPER --hidden-size 128 -o out"
    full = forked(folder, command, disk_room=room)
    assert full.code == 1 and "cannot be written" in full.stderr and not (folder / "out").exists()
    assert forked(folder, command).code == 0


@pytest.mark.parametrize("command", [*TO_FILES, TO_FOLDERS[1]])
def test_standard_output_that_is_closed_or_full(forked, refused, folder, command):
    closed = forked(folder, command, closed_pipe=True)
    assert (closed.code, closed.stderr) == (1, "")
    refused(command, "No space left", stdout="/dev/full")


@pytest.mark.parametrize(
    "command",
    [
        "neural score data.tsv TINY -o ./data.tsv",
        "neural score - TINY -o data.tsv",
        "neural score data.tsv TINY --report data.tsv",
        "neural evaluate data.tsv TINY -o data.tsv",
        "neural compare test.src a=test.mt b=test.pe TINY -o test.pe",
        "neural hter test.mt test.pe -o test.pe",
        "human index judgments.csv --resamples 100 -o judgments.csv",
        "human collect verdicts.csv -o verdicts.csv",
    ],
)
def test_an_output_that_is_also_an_input(refused, folder, command):
    refused(command, "also an input", code=2, stdin=folder / "data.tsv")


@pytest.mark.parametrize("command", TO_FOLDERS)
@pytest.mark.parametrize("output", ["data.tsv", "study"])
def test_a_new_folder_replaces_nothing(refused, command, output):
    refused(f"{command} -o {output}", "exists")
