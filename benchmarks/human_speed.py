"""Time `mtqe human`, on one thread.

    python benchmarks/human_speed.py peers WMT_CSV PEER_PYTHON   # beside evalica and choix
    python benchmarks/human_speed.py million   # each command and its Python call, small to large
    python benchmarks/human_speed.py shapes    # a million rows of each kind of judgment

PEER_PYTHON belongs to an environment of its own, after `pip install evalica choix pandas`.
"""

import argparse
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from measuring import Run, row, table, timed

HERE = Path(__file__).resolve().parent
MTQE = [sys.executable, "-m", "mtqe", "human"]
ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS"], "1"
)
TARGET_GROWTH = 11
# The imports are left out of the time, or they would hide how it grows.
CALL = """
import time
from mtqe.human import agreement, collect, index, pairs, plan, rank, report
start = time.process_time()
{call}
print(time.process_time() - start)
"""
COMPUTATION = """
import sys, time
from mtqe.human import read_judgments
from mtqe.human.ranking import ranking_of
(judgments,) = read_judgments(sys.argv[1])
start = time.process_time()
ranking_of(judgments, "bradley_terry")
print(time.process_time() - start)
"""


@dataclass(frozen=True)
class Job:
    """`inputs` is a kind in `human_inputs.py`. The last of the `sizes` is ten times the one before.

    In `arguments` and `call`, `{half}` is half the size: the sentences of two systems or judges.
    """

    name: str
    inputs: str
    sizes: tuple[int, ...]
    arguments: str
    call: str


TO_A_MILLION = (10, 10_000, 100_000, 1_000_000)
SHEET_SIZES = (10, 1_000, 10_000)
RESULT_COMMANDS = ("index", "rank", "agreement", "report")
JOBS = [
    *(
        Job(name, "judgments", TO_A_MILLION, "judgments.csv", "'judgments.csv'")
        for name in RESULT_COMMANDS
    ),
    Job(
        "plan", "lines", TO_A_MILLION, "source.txt a.txt b.txt", "'source.txt', ['a.txt', 'b.txt']"
    ),
    Job(
        "plan",
        "translations",
        SHEET_SIZES,
        "source.txt a.txt b.txt --sentences {half} --overlap 0",
        "'source.txt', ['a.txt', 'b.txt'], sentences={half}, overlap=0",
    ),
    Job(
        "pairs",
        "verdicts",
        SHEET_SIZES,
        "judgments.csv --sentences {half} --panel 2",
        "'judgments.csv', sentences={half}, panel=2",
    ),
    Job("collect", "answers", TO_A_MILLION[:3], "-o judgments.csv", "output='judgments.csv'"),
]
SHAPES = ("judgments", "own sentences", "ranks of 5", "ranks of 50", "DA", "MQM")


def run(*command: object, cwd: Path | None = None) -> Run:
    return timed(command, cwd=cwd, env=ONE_THREAD)


def peers(path: str, python: str) -> None:
    script = HERE / "human_peers.py"
    command = [*MTQE, "rank", path, "--method", "bradley-terry", "--format", "json"]
    ours = min((run(*command) for _ in range(3)), key=lambda each: each.cpu_seconds)
    computed = min(float(run(sys.executable, "-c", COMPUTATION, path).output) for _ in range(3))
    evalica = run(python, script, "evalica", path)
    choix = min(
        (run(python, script, "choix", path) for _ in range(3)), key=lambda each: each.cpu_seconds
    )
    looped = json.loads(choix.output)["seconds"]
    print(f"whole command  mtqe    {cost(ours.cpu_seconds, ours.megabytes)}")
    theirs, ratio = (
        cost(evalica.cpu_seconds, evalica.megabytes),
        evalica.cpu_seconds / ours.cpu_seconds,
    )
    print(f"whole command  evalica {theirs}  mtqe is {ratio:.1f} times faster")
    print(f"computation    mtqe    {computed:6.3f} s CPU")
    print(
        f"computation    choix   {looped:6.3f} s CPU  mtqe is {looped / computed:.1f} times faster"
    )
    systems = json.loads(ours.output)["results"][0]["systems"]
    for name, peer in (("evalica", evalica), ("choix", choix)):
        scores = json.loads(peer.output)["scores"]
        gaps = [one["bradley_terry"] - scores[one["system"]] for one in systems]
        print(f"scores agree with {name}'s, up to a constant, within {max(gaps) - min(gaps):.0e}")


@contextmanager
def inputs(kind: str, size: int) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        run(sys.executable, HERE / "human_inputs.py", kind, size, cwd=Path(folder))
        yield Path(folder)


def run_on_copy(folder: Path, *command: object) -> Run:
    """`plan`, `pairs` and `collect` would find what the run before them wrote."""
    with tempfile.TemporaryDirectory() as copy:
        shutil.copytree(folder, copy, copy_function=os.link, dirs_exist_ok=True)
        return run(*command, cwd=Path(copy))


def measure(job: Job, size: int, folder: Path) -> list[tuple[float, float]]:
    """The CPU seconds and the megabytes of the command, then of the Python call."""
    arguments, call = (text.format(half=size // 2) for text in (job.arguments, job.call))
    whole = run_on_copy(folder, *MTQE, job.name, *arguments.split())
    called = run_on_copy(folder, sys.executable, "-c", CALL.format(call=f"{job.name}({call})"))
    return [(whole.cpu_seconds, whole.megabytes), (float(called.output), called.megabytes)]


def million(shrink: int) -> None:
    table("Each command", "command", "size", "whole command", "Python call", "growth from a tenth")
    for (kind, sizes), group in groupby(JOBS, key=lambda job: (job.inputs, job.sizes)):
        found = {job: {} for job in group}
        for size in dict.fromkeys(max(size // shrink, 10) for size in sizes):
            with inputs(kind, size) as folder:
                for job, by_size in found.items():
                    by_size[size] = measure(job, size, folder)
        for job, by_size in found.items():
            for size, both in by_size.items():
                tenth = zip(both, by_size.get(size // 10, []), strict=False)
                growths = ", ".join(growth(now[0], before[0]) for now, before in tenth)
                row(f"`{job.name}`", f"{size:,} {kind}", *(cost(*each) for each in both), growths)


def shapes(shrink: int) -> None:
    table("A million rows", "rows", *(f"`{name}`" for name in RESULT_COMMANDS))
    for kind in SHAPES:
        cells = []
        with inputs(kind, TO_A_MILLION[-1] // shrink) as folder:
            for name in RESULT_COMMANDS:
                if (kind, name) == ("DA", "index"):  # scores give no index
                    cells.append("")
                    continue
                whole = run(*MTQE, name, "judgments.csv", cwd=folder)
                cells.append(cost(whole.cpu_seconds, whole.megabytes))
        row(kind, *cells)


def cost(seconds: float, megabytes: float) -> str:
    return f"{seconds:.2f} s, {megabytes:.0f} MB"


def growth(seconds: float, at_a_tenth: float) -> str:
    times = seconds / at_a_tenth
    return f"{times:.1f}" + (f" (over {TARGET_GROWTH})" if times > TARGET_GROWTH else "")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parts = parser.add_subparsers(required=True)
    for function in (peers, million, shapes):
        part = parts.add_parser(function.__name__)
        part.set_defaults(function=function)
        if function is peers:
            part.add_argument("path")
            part.add_argument("python")
        else:
            part.add_argument(
                "--shrink", type=int, choices=[1, 10, 100], default=1, help="divide the sizes"
            )
    given = vars(parser.parse_args())
    given.pop("function")(**given)


if __name__ == "__main__":
    main()
