"""Jobs that are killed, and jobs that torchrun shares between processes."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from mtqe import load
from mtqe.neural.model import Model

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals and /proc")

MTQE = [sys.executable, "-m", "mtqe", "neural"]
TORCHRUN = [
    sys.executable,
    "-m",
    "torch.distributed.run",
    "--rdzv-backend=c10d",
    "--rdzv-endpoint=127.0.0.1:0",
    "--local-addr=127.0.0.1",
    "--nproc-per-node=2",
    "-m",
    "mtqe",
    "neural",
]
LOOPBACK = os.environ | {"GLOO_SOCKET_IFNAME": "lo"}
TINY = "--preset paper --vocabulary-size 150 --embedding-size 8 --hidden-size 8 --estimator-size 4"


def wait_for(condition, process):
    deadline = time.monotonic() + 120
    while not condition():
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.01)


def test_a_killed_score_leaves_no_output_and_resumes(
    mtqe, lines_file, tmp_path, tiny_model, monkeypatch
):
    source = lines_file("src", [f"Cup {n}" for n in range(9000)])
    translations = "".join(f"Tasse {n}\n" for n in range(9000)).encode()
    arguments = ["score", source, "-", "-m", tiny_model / "member-2", "-o", tmp_path / "out"]
    journal = tmp_path / ".out.journal"
    # With its input still open, the process scores one block and then waits.
    with subprocess.Popen([*MTQE, *arguments], stdin=subprocess.PIPE) as process:
        process.stdin.write(translations)
        process.stdin.flush()
        wait_for(lambda: journal.exists() and journal.stat().st_size > 8192 * 9, process)
        process.kill()
    assert not (tmp_path / "out").exists()
    expected = mtqe("neural", *arguments[:-2], stdin=translations).stdout

    scored, estimate_block = [], Model.estimate_block

    def counted(self, sources, *others, **settings):
        scored.append(len(sources))
        return estimate_block(self, sources, *others, **settings)

    monkeypatch.setattr(Model, "estimate_block", counted)
    left = journal.read_bytes()
    mtqe("neural", *arguments, stdin=translations)
    assert (tmp_path / "out").read_text() == expected and scored == [9000 - 8192]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "src"]

    for stale, given in (
        (left[:-9], translations),
        (left, translations.replace(b"Tasse 7\n", b"\n")),
    ):
        journal.write_bytes(stale)
        scored.clear()
        mtqe("neural", *arguments, stdin=given)
        assert sum(scored) == 9000


def test_a_killed_training_run_resumes_to_the_same_model(mtqe, examples, tmp_path):
    arguments = ["train", examples / "post-edits.tsv", *TINY.split(), "--threads", "1", "-o"]
    with subprocess.Popen(
        [*MTQE, *arguments, tmp_path / "killed"], stderr=subprocess.DEVNULL
    ) as process:
        wait_for(lambda: any(tmp_path.glob("killed.training/*/stage-2*.pt")), process)
        process.kill()
    assert not (tmp_path / "killed").exists()
    resumed, whole = (
        mtqe("neural", *arguments, tmp_path / name).stderr for name in ("killed", "whole")
    )
    assert "stage 1" in whole and "stage 1" not in resumed
    assert resumed.splitlines()[-1] == whole.splitlines()[-1]


def test_two_processes_score_and_filter_as_one_does(mtqe, examples, tmp_path):
    data = examples / "post-edits.tsv"
    for arguments in (
        ["score", data, "--words", "--intervals"],
        ["filter", data, "--share", "0.5"],
    ):
        shared = subprocess.run(
            [*TORCHRUN, *arguments], capture_output=True, text=True, env=LOOPBACK, check=True
        )
        alone = mtqe("neural", *arguments).stdout
        for ours, theirs in zip(shared.stdout.split(), alone.split(), strict=True):
            assert ours == theirs or float(ours) == pytest.approx(float(theirs), abs=1e-5)


def test_two_processes_train_the_model_that_one_does(mtqe, examples, post_edits, tmp_path):
    arguments = [
        "train",
        examples / "post-edits.tsv",
        *TINY.split(),
        "--learning-rate",
        "0.01",
        "-o",
    ]
    subprocess.run(
        [*TORCHRUN, *arguments, tmp_path / "two"], capture_output=True, env=LOOPBACK, check=True
    )
    mtqe("neural", *arguments, tmp_path / "one", "--threads", "1")
    one, two = (load(tmp_path / name).score(*post_edits[:2]) for name in ("one", "two"))
    assert max(one) > 0.01 and two == pytest.approx(one, abs=0.002)


def test_a_killed_worker_fails_the_job_and_writes_no_model(examples, tmp_path):
    endless = ["--epochs", "100000", "--patience", "100000"]
    command = [
        *TORCHRUN,
        "train",
        examples / "post-edits.tsv",
        *TINY.split(),
        *endless,
        "-o",
        tmp_path / "m",
    ]
    with (
        (tmp_path / "log").open("w") as log,
        subprocess.Popen(command, stderr=log, env=LOOPBACK) as job,
    ):
        try:
            wait_for(lambda: any(tmp_path.glob("m.training/*/*.pt")), job)
            workers = Path(f"/proc/{job.pid}/task/{job.pid}/children").read_text().split()
            os.kill(int(workers[-1]), signal.SIGKILL)
            assert job.wait(60) != 0
        finally:
            job.terminate()
    assert "SIGKILL" in (tmp_path / "log").read_text() and not (tmp_path / "m").exists()
