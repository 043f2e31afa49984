"""kill -9 at seeded moments: no part passes for the whole, and the same command then finishes."""

import random
import shutil
import signal

import pytest

from mtqe.neural.segments import BLOCK_SEGMENTS

KILLED = -signal.SIGKILL


@pytest.fixture
def killed_and_resumed(forked, contents, folder, tmp_path):
    """Kill `command` at `count` changes to the disk and `timed` moments, each in a fresh copy."""

    def check(command, output, count, timed):
        def result(place):
            found = contents(place).items()
            return {name: content for name, content in found if name.split("/")[0] == output}

        unbroken = shutil.copytree(folder, tmp_path / "unbroken")
        whole = forked(unbroken, command, kill_at_step=0)
        assert whole.code == 0
        rng, steps = random.Random(command), range(1, whole.stderr.count("\x01") + 1)
        # The last steps put the result in place, so they are always among them.
        chosen = [*steps[-count:][::2], *rng.sample(steps, min(count, len(steps)))]
        moments = [{"kill_at_step": step} for step in dict.fromkeys(chosen)]
        moments += [{"kill_after_seconds": rng.random() * whole.seconds / 2} for _ in range(timed)]
        for number, moment in enumerate(moments):
            place = shutil.copytree(folder, tmp_path / str(number))
            ending = forked(place, command, **moment)
            assert ending.code == KILLED or "kill_after_seconds" in moment
            assert result(place) in (result(folder), result(unbroken)), moment
            again = f"{command} --overwrite" if "train" in command and result(place) else command
            assert forked(place, again).code == 0, moment
            assert contents(place) == contents(unbroken), moment

    return check


def test_train(killed_and_resumed):
    killed_and_resumed("neural train data.tsv PAPER -o model", "model", count=4, timed=1)


def test_score(killed_and_resumed, folder):
    # Empty lines cost little, and give the journal several blocks.
    for side in ("src", "mt"):
        text = (folder / f"test.{side}").read_bytes()
        (folder / f"long.{side}").write_bytes((text + b"\n" * BLOCK_SEGMENTS) * 2 + text)
    (folder / "scores").write_text("of an earlier run\n")
    command = "neural score long.src long.mt -m tiny/member-2 -o scores"
    killed_and_resumed(command, "scores", count=4, timed=3)


def test_collect(killed_and_resumed, forked, folder):
    """The earlier output holds answers whose sheet is gone, so it is their only copy."""
    first, _ = sorted(folder.glob("study/returned/*"))
    assert forked(folder, f"human collect {first} -o answers.csv").code == 0
    first.unlink()
    killed_and_resumed("human collect -o answers.csv", "answers.csv", count=4, timed=3)
