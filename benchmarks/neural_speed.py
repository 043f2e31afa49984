"""Time and peak memory of the neural commands, beside their peers, on a quiet Linux machine."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import torch
from measuring import row, table, timed
from neural_common import MTQE, columns, write_sides
from torch.utils.flop_counter import FlopCounterMode

import mtqe
from mtqe.neural.hardware import torch_threads
from mtqe.neural.recipes.mlqe_pe import PAIRS

SIDES = ("src", "mt", "hter")


class Bench:
    def __init__(self, arguments, folder):
        self.arguments, self.folder = arguments, folder
        paths = (arguments.mlqe_pe / name / "test20.tsv.xz" for name in PAIRS)
        self.rows = [cells for path in paths for cells in columns(path, *SIDES)]
        random.Random(0).shuffle(self.rows)
        self.pairs = [cells[:2] for cells in self.rows]

    def files(self, lines, pairs=None):
        return write_sides(self.folder / "text", islice(cycle(pairs or self.pairs), lines))

    def comet(self, encoder, lines):
        script = Path(__file__).with_name("comet_peer.py")
        return float(
            timed(
                [self.arguments.comet_python, script, encoder, *self.files(lines)]
            ).output.split()[-1]
        )

    def score(self):
        peer = self.comet("FacebookAI/xlm-roberta-base", 300)
        table(
            f"`score`, the whole command. COMET on XLM-R base: {peer:.1f}/s",
            "input",
            "seconds",
            "segments/s",
            "times COMET",
            "peak MB",
        )

        def measure(name, files, lines, **options):
            run = timed([*MTQE, "score", *files], **options)
            row(
                name,
                f"{run.seconds:.2f}",
                f"{lines / run.seconds:,.0f}",
                f"{lines / run.seconds / peer:.0f}",
                f"{run.megabytes:.0f}",
            )

        for lines in self.sizes(10, 10_000, 100_000, 1_000_000):
            measure(f"{lines:,} lines", self.files(lines), lines)
        files = self.files(100_000)
        measure("100,000 lines, one core", files, 100_000, cores=1)
        with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
            try:
                os.sched_setaffinity(busy.pid, [min(os.sched_getaffinity(0))])
                measure("100,000 lines, beside a busy process", files, 100_000)
            finally:
                busy.kill()
        short = [[" ".join(side.split()[:3])[:20] for side in pair] for pair in self.pairs]
        measure("100,000 lines of 3 words", self.files(100_000, short), 100_000)
        long = [list(map(" ".join, zip(*self.pairs[n : n + 10], strict=True))) for n in range(2000)]
        measure("2,000 paragraphs of 10 sentences", self.files(2000, long), 2000)

    def library(self):
        table("Start-up and the Python API", "measure", "value")
        commands = {
            "`mtqe --help`": [MTQE[0], "--help"],
            "`import torch`": [sys.executable, "-c", "import torch"],
            "`score` on one line": [*MTQE, "score", *self.files(1)],
        }
        for name, command in commands.items():
            row(name, f"{min(timed(command).seconds for _ in range(5)):.2f} s")
        model, (sources, translations) = mtqe.load(), zip(*self.pairs, strict=True)
        single = [seconds(model.score, [a], [b]) for a, b in self.pairs[:500]]
        row("one segment in Python, median", f"{1000 * np.median(single):.1f} ms")
        rate = len(sources) / min(seconds(model.score, sources, translations) for _ in range(3))
        row("7,000 segments in Python", f"{rate:,.0f}/s")
        matrix = torch.randn(1024, 1024)
        with torch_threads(1):
            limit = 2 * 1024**3 / min(seconds(torch.mm, matrix, matrix) for _ in range(20))
        cores, used = len(os.sched_getaffinity(0)), rate * self.operations()
        row(
            "the model's operations, against `torch.mm` in fp32",
            f"{used / 1e9:.0f} of {cores * limit / 1e9:.0f} GFLOP/s ({used / cores / limit:.0%})",
        )

    def operations(self):
        """For a segment on its own, without padding. The counter cannot see into oneDNN's LSTM."""
        model, sample = mtqe.load(threads=1), self.pairs[:100]
        with (
            torch.backends.mkldnn.flags(enabled=False, allow_tf32=None),
            FlopCounterMode(display=False) as counter,
        ):
            for source, translation in sample:
                model.score([source], [translation])
        return counter.get_total_flops() / len(sample)

    def edit_rate(self):
        table("`hter`", "command", "lines", "seconds", "peak MB")
        edits = columns(self.arguments.wmt17 / "en-de/train.tsv.xz", "mt", "pe")
        sacrebleu = [Path(sys.executable).with_name("sacrebleu"), "-m", "ter", "-sl", "-b"]
        for lines in self.sizes(10, 10_000, 100_000):
            mt, pe = self.files(lines, edits)
            self.line("`hter`", lines, [*MTQE, "hter", mt, pe])
            if lines == 10_000:
                self.line("sacrebleu's TER", lines, [*sacrebleu, "-i", mt, "--", pe])

    def others(self):
        table("Other commands", "command", "lines", "seconds", "peak MB")
        for lines in self.sizes(10, 10_000, 100_000):
            options = "--share", 0.5, "-o", self.folder / f"kept-{lines}"
            self.line("`filter`", lines, [*MTQE, "filter", *self.files(lines), *options])
        for lines in (100, 10_000):
            source, mt = self.files(lines)
            shortened = ([text[:-1]] for _, text in islice(cycle(self.pairs), lines))
            (other,) = write_sides(self.folder / "other", shortened, ["txt"])
            page = self.folder / f"{lines}.html"
            self.line(
                "`score --words --report`",
                lines,
                [*MTQE, "score", source, mt, "--words", "--report", page],
            )
            self.line("`compare`, two engines", lines, [*MTQE, "compare", source, mt, other])
            data = self.labelled("labelled", lines, self.rows)
            self.line("`evaluate`", lines, [*MTQE, "evaluate", data])
            output = self.folder / f"calibrated-{lines}"
            self.line("`calibrate`", lines, [*MTQE, "calibrate", data, "-o", output])
        for lines in (10, 100_000, 1_000_000):
            numbers = np.random.default_rng(0).random((lines, 2)).round(6).tolist()
            gold, scores = self.files(lines, numbers)
            self.line("`evaluate --scores`", lines, [*MTQE, "evaluate", gold, "--scores", scores])
        self.line(
            "`ensemble`", 0, [*MTQE, "ensemble", "embedded", output, "-o", self.folder / "two"]
        )
        self.line("`info`", 0, [*MTQE, "info"])

    def train(self):
        """Both train the predictor and the estimator for one epoch, on every core."""
        settings = Path(__file__).resolve().with_name("openkiwi_peer.yaml")
        paper = "--preset", "paper", "--frozen-epochs", 0, "--epochs", 1, "--overwrite"
        commands = {
            "OpenKiwi's estimator": [self.arguments.openkiwi, "train", "--config", settings],
            "`train --preset paper`": [*MTQE, "train", *paper],
            "`train`, fine-tuning": [*MTQE, "train", "--epochs", 1, "--overwrite"],
        }
        rows, sizes = columns(self.arguments.wmt17 / "en-de/train.tsv.xz", *SIDES), (100, 1100)
        self.labelled("dev", 64, rows[::-1])
        seconds_for = [f"seconds for {size:,}" for size in sizes]
        table("Training", "command", *seconds_for, "further segments/s", "peak MB")
        for name, command in commands.items():
            runs = []
            for size in sizes:
                self.labelled("train", size, rows)
                runs.append(timed(command, cwd=self.folder))
            rate = (sizes[1] - sizes[0]) / (runs[1].seconds - runs[0].seconds)
            row(
                name,
                *(f"{run.seconds:.1f}" for run in runs),
                f"{rate:.0f}",
                f"{runs[1].megabytes:.0f}",
            )

    def labelled(self, name, lines, rows):
        write_sides(self.folder / name, islice(cycle(rows), lines), SIDES)
        return self.folder / name

    def sizes(self, *sizes):
        return sizes[:-1] if self.arguments.quick else sizes

    def line(self, name, lines, command):
        run = timed(command)
        row(name, f"{lines:,}" if lines else "", f"{run.seconds:.2f}", f"{run.megabytes:.0f}")

    def accurate(self):
        peer = self.comet("FacebookAI/xlm-roberta-large", 100)
        table(
            f"`accurate`, once loaded. COMET on XLM-R large: {peer:.1f}/s",
            "precision",
            "segments/s",
            "times COMET",
            "most change in a score",
        )
        texts, first = list(zip(*self.pairs[:400], strict=True)), None
        for precision in ("fp32", "bf16"):
            model = mtqe.load("accurate", precision=precision)
            model.score(texts[0][:8], texts[1][:8])
            start = time.perf_counter()
            scores = np.array(model.score(*texts))
            rate, first = (
                len(scores) / (time.perf_counter() - start),
                scores if first is None else first,
            )
            row(
                precision,
                f"{rate:.1f}",
                f"{rate / peer:.1f}",
                f"{np.abs(scores - first).max():.4f}",
            )


def seconds(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def main():
    parts = ["score", "library", "edit_rate", "others", "train", "accurate"]
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--mlqe-pe", "--wmt17", "--comet-python", "--openkiwi"):
        parser.add_argument(name, type=Path, required=True)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--quick", action="store_true", help="leave out the largest inputs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arguments, Path(folder))
        for part in arguments.only:
            getattr(bench, part)()


if __name__ == "__main__":
    main()
