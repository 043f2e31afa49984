"""`mtqe neural evaluate`."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from ..options import encoding_option, format_option, output_option
from ..output import (
    Row,
    chosen_format,
    json_text,
    note,
    result_writer,
    rows_text,
    table_text,
    to_terminal,
)
from .input_options import input_options, pe_column_option, post_edits_option
from .options import label_options, runtime_options
from .progress import shown_progress

if TYPE_CHECKING:
    from mtqe.neural.evaluation import Accuracy, Evaluation
    from mtqe.neural.formats.options import InputOptions
    from mtqe.neural.judged import Agreement, JudgedEvaluation
    from mtqe.neural.scale import Label
    from mtqe.stats.correlation import Measured

_MEASURES = {"pearson": "Pearson", "spearman": "Spearman", "mae": "MAE", "rmse": "RMSE"}


@click.command()
@click.argument("gold")
@click.option(
    "-m",
    "--model",
    "models",
    multiple=True,
    metavar="NAME_OR_DIR",
    help="A model to score the text with. Repeat it to compare.  [default: embedded]",
)
@click.option(
    "-s",
    "--scores",
    "--predictions",
    multiple=True,
    metavar="FILE",
    help="Predictions, one number a line. Repeat it to compare.",
)
@click.option("--source", metavar="SRC", help="With a judgments file as GOLD: the source text.")
@click.option(
    "--system",
    "systems",
    multiple=True,
    metavar="[NAME=]MT",
    help="With --source: a judged system's translation. Repeat it for each.",
)
@label_options
@format_option("json", "jsonl", "tsv", "csv")
@output_option
@input_options
@pe_column_option
@post_edits_option()
@encoding_option
@runtime_options
def evaluate(
    gold: str,
    models: tuple[str, ...],
    scores: tuple[str, ...],
    source: str | None,
    systems: tuple[str, ...],
    label: "Label",
    output_format: str | None,
    output: str | None,
    input_options: "InputOptions",
    post_edits: str | None,
    encoding: str,
    **runtime: Any,
) -> None:
    """Measure predictions against gold labels, with 95% intervals.

    GOLD is labelled data, as for `train`; with --scores it may be a file of one number a line; and
    with --source and --system it is a judgments file of `mtqe human`. Any two sets of predictions
    are compared by Williams' test.
    """
    if (source or systems) and (scores or len(models) > 1 or not (source and systems)):
        raise click.UsageError("A judgments file takes --source, --system and one model.")
    chosen = chosen_format(output_format, output)
    from mtqe import neural
    from mtqe.neural.labelled import data_files

    loaded = [neural.load(name, **runtime) for name in models or ([] if scores else ["embedded"])]
    result: Evaluation | JudgedEvaluation
    inputs, terminal = [gold, *scores, *filter(None, [post_edits])], to_terminal(output)
    with shown_progress() as progress:
        if source:
            from mtqe import human
            from mtqe.io.named_files import named_files

            penalties = label.higher_is_better is False
            reading = human.ReadOptions(lower_is_better=penalties, encoding=encoding)
            files, judged = named_files(systems), human.as_gold(gold, reading)
            inputs += [source, *map(str, files.values())]
            result = neural.evaluate_judged(
                loaded[0].requiring(label.name),
                source,
                files,
                *judged,
                encoding=encoding,
                progress=progress,
            )
            if result.left_out:
                progress.say(f"Left out, for want of a --system file: {', '.join(result.left_out)}")
            rows: list[Row] = [asdict(one) for one in result.results]
            text = _judged_text(result, terminal)
        else:
            result = neural.evaluate(
                gold,
                loaded,
                scores,
                label=label,
                encoding=encoding,
                input_options=input_options,
                post_edits_file=post_edits,
                progress=progress,
            )
            inputs += map(str, data_files(gold, result.label.name).values())
            rows, text = [accuracy_row(one) for one in result.results], _text(result, terminal)
    with result_writer(output, inputs) as write:
        if chosen == "json":
            write(json_text(asdict(result) | {"results": rows}))
        else:
            write(text if chosen == "text" else rows_text(rows, chosen))
    note(result.signature)


def accuracy_row(accuracy: "Accuracy") -> Row:
    row: dict[str, Any] = {"name": accuracy.name, "segments": accuracy.segments}
    for key in _MEASURES:
        measured = getattr(accuracy, key)
        row |= {key: measured.value, f"{key}_low": measured.low, f"{key}_high": measured.high}
    return row | {"mcc": accuracy.mcc}


def accuracy_table(results: Sequence["Accuracy"], title: str, terminal: bool) -> str:
    rows = [
        [name, *(_cell(getattr(one, key)) for one in results)] for key, name in _MEASURES.items()
    ]
    if not all(math.isnan(one.mcc) for one in results):
        rows.append(
            ["word MCC", *("n/a" if math.isnan(one.mcc) else f"{one.mcc:.3f}" for one in results)]
        )
    header = ["", *(one.name for one in results)]
    return table_text(header, rows, terminal=terminal, title=title, left=range(len(header)))


def _cell(measured: "Measured | Agreement") -> str:
    if math.isnan(measured.value):
        return "n/a"
    interval = "" if math.isnan(measured.low) else f" [{measured.low:.3f}, {measured.high:.3f}]"
    return f"{measured.value:.3f}{interval}"


def _text(result: "Evaluation", terminal: bool) -> str:
    title = f"Against {result.label.name}, {result.results[0].segments:,} segments, 95% intervals"
    text = accuracy_table(result.results, title, terminal)
    if result.williams:
        rows = [
            [test.first, test.second, f"{test.t:.2f}", f"{test.p:.2g}"] for test in result.williams
        ]
        title = "Williams' test of the difference in Pearson, two-sided"
        text += "\n" + table_text(
            ["first", "second", "t", "p"], rows, terminal=terminal, title=title, left=(0, 1)
        )
    return text


def _judged_text(result: "JudgedEvaluation", terminal: bool) -> str:
    rows = [[one.judgments, f"{one.count:,}", one.measure, _cell(one)] for one in result.results]
    header, title = ["judgments", "count", "measure", "95% interval"], "Agreement with the judges"
    return table_text(header, rows, terminal=terminal, title=title, left=(0, 2, 3))
