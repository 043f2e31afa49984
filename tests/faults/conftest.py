import json
import os
import runpy
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

import pytest

SHORTHAND = {
    "TINY": "-m tiny",
    "PAPER": "--preset paper --vocabulary-size 150 --embedding-size 8 --hidden-size 8"
    " --estimator-size 4 --parallel-epochs 1 --frozen-epochs 1 --epochs 2 --threads 1",
}


class Ending(NamedTuple):
    code: int
    seconds: float
    stdout: str
    stderr: str


def drained(descriptor):
    content = b""
    with suppress(OSError):  # a terminal ends with an error
        while block := os.read(descriptor, 1 << 16):
            content += block
    os.close(descriptor)
    return content.decode(errors="replace")


@pytest.fixture(scope="session")
def forked():
    """Run a command in a process of its own, under the faults that fault_server.py offers."""
    if sys.platform != "linux":
        pytest.skip("uses Linux's limits, capabilities and /proc")
    script = Path(__file__).with_name("fault_server.py")
    alone = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}  # threads don't fork
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}

    def run(folder, command, *, stdin=os.devnull, stdout=None, terminal=False, **faults):
        words = [word for x in shlex.split(command) for word in SHORTHAND.get(x, x).split(" ")]
        with ThreadPoolExecutor() as pool, ExitStack() as writers:
            texts, paths = [], []
            for reader, writer in (os.openpty() if terminal else os.pipe() for _ in "12"):
                writers.callback(os.close, writer)
                texts.append(pool.submit(drained, reader))
                paths.append(f"/proc/{os.getpid()}/fd/{writer}")
            streams = [str(stdin), stdout or paths[0], paths[1]]
            request = {"arguments": words, "folder": str(folder), "streams": streams}
            print(json.dumps(request | {"faults": faults}), file=server.stdin, flush=True)
            code, seconds = json.loads(server.stdout.readline())
        ending = Ending(code, seconds, *(text.result() for text in texts))
        assert "Traceback" not in ending.stderr, ending.stderr
        return ending

    with subprocess.Popen([sys.executable, script], text=True, env=alone, **pipes) as server:
        yield run


@pytest.fixture(scope="session")
def prepared(forked, examples, tiny_model, post_edits, tmp_path_factory):
    """A folder with an input for every command, and a study whose sheets have come back."""
    folder = shutil.copytree(examples / "study", tmp_path_factory.mktemp("faults") / "inputs")
    shutil.copytree(tiny_model, folder / "tiny")
    rows = (examples / "post-edits.tsv").read_bytes().splitlines(keepends=True)
    (folder / "data.tsv").write_bytes(b"".join(rows + rows[1:3]))  # calibrate needs 50
    for suffix, side in zip(("src", "mt", "pe"), post_edits, strict=True):
        (folder / f"test.{suffix}").write_text("\n".join(side) + "\n", "utf-8")
    plan = "human plan source.txt aspen.txt birch.txt -r reference.txt --judges 2 --format csv"
    assert forked(folder, plan).code == 0
    fill = runpy.run_path(str(folder / "pretend_judges.py"))["fill"]
    for sheet in folder.glob("study/send/analysis/*.csv"):
        fill(sheet, folder / "study/returned")
    assert forked(folder, "human collect -o verdicts.csv").code == 0
    shutil.copy(examples / "judgments.csv", folder)
    return folder


@pytest.fixture
def folder(prepared, tmp_path):
    return shutil.copytree(prepared, tmp_path / "folder")


@pytest.fixture(scope="session")
def contents():
    """Every file and folder under a path, hidden ones too."""
    return lambda top: {
        str(path.relative_to(top)): path.is_file() and path.read_bytes() for path in top.rglob("*")
    }
