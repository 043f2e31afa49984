"""The accuracy of a model: on MLQE-PE, on synthetic errors, and after fine-tuning on WMT17."""

import argparse
import json
import random
import tempfile
from itertools import pairwise
from pathlib import Path

import numpy as np
from measuring import row, table, timed
from neural_common import MTQE, columns, result, write_sides

import mtqe
from mtqe.io.lines import read_lines
from mtqe.neural.recipes.mlqe_pe import PAIRS, read_split
from mtqe.neural.recipes.open_text import read_open_text
from mtqe.neural.segments import Segment, word_spans
from mtqe.neural.synthetic import contrast_pair, draw_from, harmless
from mtqe.neural.synthetic.errors import ERRORS


def scores(model, segments):
    return np.array(model.score([s.source for s in segments], [s.translation for s in segments]))


def benchmark(arguments):
    table("Pearson with HTER on test20, through the command", *PAIRS, "mean")
    options = "-m", arguments.model, "--precision", arguments.precision
    found = [
        result("evaluate", arguments.mlqe_pe / pair / "test20", *options)["results"][0]["pearson"]
        for pair in PAIRS
    ]
    row(*(f"{value:.3f}" for value in (*found, np.mean(found))))


def half(text):
    words = word_spans(text)
    return text[: words[len(words) // 2 - 1][1]]


def gross_errors(model, groups, size):
    table(
        "Worse than the real translation: mean (lowest pair)",
        "text",
        "copied source",
        "unrelated",
        "half",
    )
    for name, corpora in groups.items():
        caught = []
        for segments in corpora:
            sources, real = zip(*((s.source, s.translation) for s in segments[:size]), strict=True)
            base = np.array(model.score(sources, real))
            turn = len(real) // 2
            wrong = sources, real[turn:] + real[:turn], [half(text) for text in real]
            caught.append([np.mean(np.array(model.score(sources, one)) > base) for one in wrong])
        row(name, *(f"{kind.mean():.1%} ({kind.min():.1%})" for kind in np.array(caught).T))


def synthetic_errors(model, corpora, size):
    table("One synthetic error scores worse, on held-out news", "kind", "caught")
    for kind in ERRORS:
        rng = random.Random(kind)
        pairs = filter(None, (contrast_pair(rng.choice(corpora), kind, rng) for _ in range(size)))
        good, bad = zip(*pairs, strict=True)
        row(kind, f"{np.mean(scores(model, bad) > scores(model, good)):.0%}")
    table("Harmless changes, on held-out news", "change", "mean rise in the score")
    for change in (harmless.with_number, harmless.requoted, harmless.tokenised):
        rng = random.Random(0)
        drawn = [draw_from(rng.choice(corpora), rng) for _ in range(size)]
        before, after = [segment for segment, _ in drawn], [change(*one) for one in drawn]
        row(change.__name__, f"{np.mean(scores(model, after) - scores(model, before)):+.3f}")


def written_pairs(parallel):
    """Edits that a language model wrote for NTREX's held-out lines, not knowing our generators.

    A line of the file has the kind, the language, the place from the end of that language's NTREX
    file (for English, the German one), and the edits. English comes from every other language.
    """
    news = {
        path.parent.name[3:]: [line.split("\t") for line in read_lines(path)]
        for path in sorted(parallel.glob("en-*/ntrex.tsv.xz"))
    }
    by_english, kinds = [dict(pairs) for pairs in news.values()], {}
    for line in read_lines(Path(__file__).with_name("written_errors.jsonl")):
        kind, language, place, edits = json.loads(line)
        if language == "en":
            good = news["de"][place][0]
            sources = [other[good] for other in by_english if good in other]
        else:
            *sources, good = news[language][place]
        bad = good
        for start, end, text in reversed(edits):
            bad = bad[:start] + text + bad[end:]
        kinds.setdefault(kind, []).extend((Segment(x, good), Segment(x, bad)) for x in sources)
    return kinds


def written_errors(model, parallel, size):
    table("One model-written error scores worse, on held-out news", "kind", "pairs", "caught")
    for kind, pairs in written_pairs(parallel).items():
        good, bad = zip(*random.Random(kind).sample(pairs, min(size, len(pairs))), strict=True)
        row(kind, len(good), f"{np.mean(scores(model, bad) > scores(model, good)):.0%}")


def fine_tuning(wmt17):
    table("Bare `train` on WMT17 en-de", "segments", "seconds", "test2016 before", "after")
    with tempfile.TemporaryDirectory() as name:
        folder, test = Path(name), wmt17 / "en-de/test2016"
        rows = columns(wmt17 / "en-de/train.tsv.xz", "src", "mt", "hter")[:4000]
        write_sides(folder / "train", rows, ("src", "mt", "hter"))
        seconds = timed([*MTQE, "train"], cwd=folder).seconds
        found = result("evaluate", test, "-m", "embedded", "-m", folder / "model")["results"]
    row(f"{len(rows):,}", f"{seconds:.0f}", *(f"{one['pearson']:.3f}" for one in found))


def main():
    parts = ["test20", "gross", "synthetic", "written", "train"]
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--mlqe-pe", "--wmt17", "--parallel"):
        parser.add_argument(name, type=Path, required=True)
    parser.add_argument("--model", default="embedded")
    parser.add_argument("--precision", default="fp32")
    parser.add_argument("--size", type=int, default=1000, help="most segments for each figure")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments = parser.parse_args()
    model = mtqe.load(arguments.model, precision=arguments.precision)
    news = [corpus.segments for corpus in read_open_text(arguments.parallel)[1]]
    if "test20" in arguments.only:
        benchmark(arguments)
    if "gross" in arguments.only:
        labelled = [read_split(arguments.mlqe_pe, pair, "test20") for pair in PAIRS]
        # The same news in two languages other than English makes pairs that no training text had.
        by_english = [{s.source: s for s in segments} for segments in news[::2]]
        unseen = [
            [
                Segment(s.translation, b[english].translation)
                for english, s in a.items()
                if english in b
            ]
            for a, b in pairwise(by_english)
        ]
        groups = {
            "test20, 7 pairs": labelled,
            f"news, {len(news)} pairs with English": news,
            f"news, {len(unseen)} pairs without English": unseen,
        }
        gross_errors(model, groups, arguments.size)
    if "synthetic" in arguments.only:
        synthetic_errors(model, news, arguments.size)
    if "written" in arguments.only:
        written_errors(model, arguments.parallel, arguments.size)
    if "train" in arguments.only:
        fine_tuning(arguments.wmt17.resolve())


if __name__ == "__main__":
    main()
