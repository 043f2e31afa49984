"""The experiment of Li et al. (2018) on WMT17. Each row trains once, and resumes if stopped."""

import argparse
import subprocess
import time
from pathlib import Path

from measuring import row, table
from neural_common import MTQE, columns, result

from mtqe.io.lines import read_lines

TESTS = {"en-de": "test2016", "de-en": "test2017"}
# Pearson and Spearman in the paper's tables 3 and 5.
PUBLISHED = {
    "en-de": {
        "frozen": ".686 / .707",
        "paper": ".708 / .737",
        "sigmoid": ".702 / .723",
        "ensemble": ".717 / .746",
    },
    "de-en": {
        "frozen": ".715 / .670",
        "paper": ".729 / .671",
        "sigmoid": ".714 / .626",
        "ensemble": ".738 / .681",
    },
}
ROWS = ["frozen", "paper", "sigmoid", "ensemble", "best"]


class Experiment:
    def __init__(self, arguments):
        self.arguments, self.work = arguments, arguments.work / arguments.pair
        self.work.mkdir(parents=True, exist_ok=True)

    def data(self, split):
        """The de-en test set is lower-cased, so that pair runs lower-cased throughout."""
        path = self.arguments.wmt17 / self.arguments.pair / f"{split}.tsv.xz"
        if self.arguments.pair == "en-de" or split.startswith("test"):
            return path
        rows = ["src\tmt\tpe\thter", *map("\t".join, columns(path, "src", "mt", "pe", "hter"))]
        lowered = self.work / f"{split}.tsv"
        lowered.write_text("\n".join(rows).lower() + "\n", "utf-8")
        return lowered

    def from_nothing(self):
        corpus = self.work / "parallel.tsv"
        if not corpus.exists():
            step = 1 if self.arguments.pair == "en-de" else -1
            paths = sorted(self.arguments.parallel.glob("en-de/*.tsv.xz"))
            lines = [line for path in paths for line in read_lines(path)][:: self.arguments.every]
            corpus.write_text(
                "".join("\t".join(x.split("\t")[::step]) + "\n" for x in lines), "utf-8"
            )
        size = self.arguments.size
        options = [
            "--preset",
            "paper",
            "--embedding-size",
            size,
            "--hidden-size",
            size,
            "--parallel",
            corpus,
        ]
        return [
            *options,
            "--parallel-epochs",
            self.arguments.passes,
            *["--lowercase"] * (self.arguments.pair == "de-en"),
        ]

    def options(self, name):
        """The joint and the sigmoid rows go on from the frozen one, so all three share stage 1."""
        if name == "frozen":
            return [*self.from_nothing(), "--frozen-predictor"]
        if name == "ensemble":
            return [*self.from_nothing(), "--ensemble"]
        if name == "best":
            return ["--predictor", "google-t5/t5-small"]
        return ["--from", self.train("frozen"), *["--sigmoid"] * (name == "sigmoid")]

    def train(self, name):
        model = self.work / name
        if not model.exists():
            command = [
                *MTQE,
                "train",
                self.data("train"),
                "--dev",
                self.data("dev"),
                "-o",
                model,
                *self.options(name),
            ]
            command += ["--threads", self.arguments.threads] if self.arguments.threads else []
            start = time.monotonic()
            subprocess.run(list(map(str, command)), check=True)
            model.with_suffix(".minutes").write_text(str(round((time.monotonic() - start) / 60)))
        return model

    def table(self):
        pair, done = self.arguments.pair, [name for name in ROWS if (self.work / name).exists()]
        found = result(
            "evaluate",
            self.data(TESTS[pair]),
            *(x for name in done for x in ("-m", self.work / name)),
        )
        table(
            f"{pair} {TESTS[pair]}",
            "row",
            "Pearson",
            "Spearman",
            "the paper's",
            "minutes",
            "parallel text",
        )
        for name, one in zip(done, found["results"], strict=True):
            cells = (
                f"{one[key]:.3f} [{one[f'{key}_low']:.3f}, {one[f'{key}_high']:.3f}]"
                for key in ("pearson", "spearman")
            )
            pretrained = "frozen" if name in ("paper", "sigmoid") else name
            minutes = (self.work / f"{name}.minutes").read_text()
            row(
                name,
                *cells,
                PUBLISHED[pair].get(name, ""),
                minutes,
                result("info", self.work / pretrained)["parallel text"],
            )
        table("Williams' test", "first", "second", "t", "p")
        for test in found["williams"]:
            row(
                Path(test["first"]).name,
                Path(test["second"]).name,
                f"{test['t']:.2f}",
                f"{test['p']:.2g}",
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("row", choices=[*ROWS, "table"])
    parser.add_argument("--pair", choices=TESTS, default="en-de")
    for name in ("--wmt17", "--parallel", "--work"):
        parser.add_argument(name, type=Path, required=True)
    parser.add_argument(
        "--size", type=int, default=200, help="of embeddings and states; the paper has 500"
    )
    parser.add_argument("--every", type=int, default=1, help="take every Nth parallel pair")
    parser.add_argument("--passes", type=int, default=1, help="over the parallel text")
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    experiment = Experiment(arguments)
    if arguments.row == "table":
        experiment.table()
    else:
        experiment.train(arguments.row)


if __name__ == "__main__":
    main()
