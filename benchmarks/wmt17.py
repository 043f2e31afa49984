"""The experiment of Li et al. (2018) on WMT17. Each row trains once, and resumes if stopped."""

import argparse
import os
import subprocess
from pathlib import Path

from measuring import row, table
from neural_common import MTQE, columns, result

from mtqe.io.atomic import write_file
from mtqe.io.lines import read_lines
from mtqe.neural.edit_rate import moses_words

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
# A small network gains most from the text that is nearest to the task's.
CORPORA = {
    "en-de": ["*-help", "gnome-user-docs", "libreoffice-ui"],
    "de-en": ["*-sample"],
}
PRETRAINED = {
    "tuned": [],
    "t5": ["--predictor", "google-t5/t5-small"],
    "xlmr": ["--predictor", "FacebookAI/xlm-roberta-base", "--frozen-predictor"],
}
# t5-small translates only out of English.
BEST = {"en-de": ["t5", "xlmr"], "de-en": ["xlmr", "tuned"]}
SIX = ["paper", "narrow-150", "narrow-200", "wide-100", "wide-150", "wide-200"]
ROWS = ["frozen", "paper", "sigmoid", "ensemble", *PRETRAINED, "best"]


class Experiment:
    def __init__(self, arguments):
        self.arguments, self.pair = arguments, arguments.pair
        self.work = arguments.work / self.pair
        self.work.mkdir(parents=True, exist_ok=True)

    def parents(self, name):
        """The models that one is made from. Rows share stage 1 in this way."""
        if name in ("paper", "sigmoid") or name.startswith("narrow-"):
            return ["frozen"]
        if name.startswith("wide-"):
            return ["wide"]
        return {"ensemble": SIX, "best": BEST[self.pair]}.get(name, [])

    def lineage(self, name):
        return {name}.union(*map(self.lineage, self.parents(name)))

    def data(self, split, *names):
        """The de-en test set is lower-cased, so that pair runs lower-cased throughout."""
        rows = columns(self.arguments.wmt17 / self.pair / f"{split}.tsv.xz", *names)
        return self.written(f"{split}-{len(names)}.tsv", [names, *rows])

    def written(self, name, rows):
        if not (self.work / name).exists():
            text = "".join("\t".join(cells) + "\n" for cells in rows)
            write_file(self.work / name, text.lower() if self.pair == "de-en" else text)
        return self.work / name

    def parallel_text(self):
        """Tokenised here, so that it is done once for all passes and rows."""
        folder, step = self.arguments.parallel / "en-de", 1 if self.pair == "en-de" else -1
        patterns = self.arguments.corpora or CORPORA[self.pair]
        paths = sorted(path for pattern in patterns for path in folder.glob(f"{pattern}.tsv.xz"))
        pairs = (line.split("\t")[::step] for path in paths for line in read_lines(path))
        return self.written(
            "parallel.tsv", ([" ".join(moses_words(side)) for side in pair] for pair in pairs)
        )

    def options(self, name):
        given = self.arguments
        if name in PRETRAINED:
            return PRETRAINED[name]
        stage_2 = ["--frozen-epochs", given.frozen_epochs]
        if name in ("frozen", "wide"):
            embedding = given.size * 7 // 5 if name == "wide" else given.size
            return [
                *("--preset", "paper", "--hidden-size", given.size, "--embedding-size", embedding),
                *("--parallel", self.parallel_text(), "--parallel-epochs", given.passes),
                *("--tokenize", "none", "--frozen-predictor", *stage_2),
            ]
        options = ["--from", self.work / self.parents(name)[0], "--epochs", given.epochs]
        if name in ("paper", "wide-100"):  # their stage 2 is done
            return options
        estimator = ["--sigmoid"] if name == "sigmoid" else ["--estimator-size", name[-3:]]
        return [*options, *estimator, *stage_2]

    def command(self, name):
        if name in ("ensemble", "best"):
            return ["ensemble", *(self.work / member for member in self.parents(name))]
        names = "src", "mt", "hter", *([] if self.parents(name) else ["pe"])
        data = self.data("train", *names), "--dev", self.data("dev", *names)
        threads = ["--threads", self.arguments.threads] if self.arguments.threads else []
        return ["train", *data, *self.options(name), *threads]

    def build(self, name):
        model = self.work / name
        for parent in self.parents(name):
            self.build(parent)
        if not model.exists():
            command, start = [*MTQE, *self.command(name), "-o", model], children_cpu_seconds()
            try:
                subprocess.run(list(map(str, command)), check=True)
            finally:
                with model.with_suffix(".seconds").open("a") as log:
                    print(children_cpu_seconds() - start, file=log)

    def minutes(self, name):
        logs = ((self.work / f"{one}.seconds").read_text() for one in self.lineage(name))
        return round(sum(float(seconds) for log in logs for seconds in log.split()) / 60)

    def table(self):
        done = [name for name in ROWS if (self.work / name).exists()]
        test = self.arguments.wmt17 / self.pair / f"{TESTS[self.pair]}.tsv.xz"
        found = result("evaluate", test, *(x for name in done for x in ("-m", self.work / name)))
        titles = "Pearson", "Spearman", "the paper's", "core-minutes", "parallel text"
        table(f"{self.pair} {TESTS[self.pair]}", "row", *titles)
        for name, one in zip(done, found["results"], strict=True):
            cells = (
                f"{one[key]:.3f} [{one[f'{key}_low']:.3f}, {one[f'{key}_high']:.3f}]"
                for key in ("pearson", "spearman")
            )
            from_nothing = "frozen" in self.lineage(name)
            pairs = result("info", self.work / "frozen")["parallel text"] if from_nothing else ""
            row(name, *cells, PUBLISHED[self.pair].get(name, ""), self.minutes(name), pairs)
        table("Williams' test", "first", "second", "t", "p")
        for test in found["williams"]:
            row(
                Path(test["first"]).name,
                Path(test["second"]).name,
                f"{test['t']:.2f}",
                f"{test['p']:.2g}",
            )


def children_cpu_seconds():
    times = os.times()
    return times.children_user + times.children_system


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("row", choices=[*ROWS, "table"])
    parser.add_argument("--pair", choices=TESTS, default="en-de")
    for name in ("--wmt17", "--parallel", "--work"):
        parser.add_argument(name, type=Path, required=True)
    parser.add_argument("--size", type=int, default=128, help="of each layer; the paper has 500")
    parser.add_argument("--corpora", nargs="+", help="files of parallel text; '*' takes them all")
    parser.add_argument("--passes", type=int, default=3, help="over the parallel text")
    parser.add_argument("--frozen-epochs", type=int, default=4)
    parser.add_argument("--epochs", type=int, default=4)
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    experiment = Experiment(arguments)
    if arguments.row == "table":
        experiment.table()
    else:
        experiment.build(arguments.row)


if __name__ == "__main__":
    main()
