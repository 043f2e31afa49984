"""What the neural benchmarks share: running the command, and reading their text."""

import json
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from measuring import timed

from mtqe.io.lines import read_lines

MTQE = [str(Path(sys.executable).with_name("mtqe")), "neural"]


def result(*arguments: object) -> dict:
    return json.loads(timed([*MTQE, *arguments, "--format", "json"]).output)


def columns(path: Path, *names: str) -> list[tuple[str, ...]]:
    header, *rows = (line.split("\t") for line in read_lines(path))
    return [tuple(row[header.index(name)] for name in names) for row in rows]


def write_sides(
    prefix: Path, rows: Iterable[Sequence[str]], suffixes: Sequence[str] = ("src", "mt")
) -> list[Path]:
    paths = [Path(f"{prefix}.{suffix}") for suffix in suffixes]
    for path, side in zip(paths, zip(*rows, strict=True), strict=True):
        path.write_text("".join(f"{line}\n" for line in side), "utf-8")
    return paths
