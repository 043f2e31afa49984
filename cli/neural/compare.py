"""`mtqe neural compare`."""

import math
from contextlib import ExitStack
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from mtqe.io.text import printable

from ..options import encoding_option, format_option, output_option, seed_option
from ..output import (
    chosen_format,
    json_text,
    note,
    report_writer,
    result_writer,
    rows_text,
    table_text,
    to_terminal,
)
from .options import (
    REPORTED_ROWS,
    model_option,
    predicted_label_option,
    report_option,
    runtime_options,
)
from .progress import shown_progress

if TYPE_CHECKING:
    from mtqe.neural.comparing import Comparison


@click.command()
@click.argument("source", metavar="SRC")
@click.argument("translations", nargs=-1, required=True, metavar="[NAME=]MT...")
@model_option
@predicted_label_option
@click.option(
    "--examples",
    type=click.IntRange(0, 10_000),
    default=3,
    help="How many of the segments that differ most to show.",
)
@report_option
@format_option("json", "jsonl", "tsv", "csv")
@output_option
@seed_option
@encoding_option
@runtime_options
def compare(
    source: str,
    translations: tuple[str, ...],
    examples: int,
    report: str | None,
    output_format: str | None,
    output: str | None,
    seed: int,
    encoding: str,
    **loading: Any,
) -> None:
    """Tell which engine needs the least editing, and whether the difference is real.

    It names a winner only where the gap is beyond both sampling noise and the model's own
    measured error.
    """
    from mtqe import neural
    from mtqe.io.named_files import named_files
    from mtqe.neural.reports import comparison_report

    engines, model = named_files(translations), neural.load(**loading)
    inputs, chosen = [source, *map(str, engines.values())], chosen_format(output_format, output)
    gathered = max(examples, REPORTED_ROWS // len(engines)) if report else examples
    with ExitStack() as stack:
        write = stack.enter_context(result_writer(output, inputs))
        write_report = stack.enter_context(report_writer(report, output, inputs))
        with shown_progress() as progress:
            result = neural.compare(
                model,
                source,
                engines,
                examples=gathered,
                seed=seed,
                encoding=encoding,
                progress=progress,
            )
        if write_report:
            write_report(comparison_report(model, result))
        del result.differing[examples:]
        if chosen == "json":
            write(json_text(asdict(result)))
        elif chosen == "text":
            write(_text(result, to_terminal(output)))
        else:
            rows = [
                {key: x for key, x in asdict(one).items() if key != "histogram"}
                for one in result.systems
            ]
            write(rows_text(rows, chosen))
            note(result.verdict)
    note(result.signature)


def _text(result: "Comparison", terminal: bool) -> str:
    from .score_views import shortened

    means = [
        [
            one.system,
            f"{one.mean:.3f}",
            "n/a" if math.isnan(one.low) else f"[{one.low:.3f}, {one.high:.3f}]",
            "-".join(map(str, sorted({one.best_rank, one.worst_rank}))),
        ]
        for one in result.systems
    ]
    title = f"Mean predicted {result.label}, over {result.segments:,} segments"
    parts = [
        printable(result.verdict) + "\n",
        table_text(
            ["engine", "mean", "95% interval", "rank"], means, terminal=terminal, title=title
        ),
    ]
    differing = []
    for one in result.differing:
        differing.append([str(one.line), "source", "", shortened(one.source)])
        for name in (pick(one.scores, key=one.scores.__getitem__) for pick in (min, max)):
            differing.append(
                ["", name, f"{one.scores[name]:.3f}", shortened(one.translations[name])]
            )
    if differing:
        header, title = ["line", "", "score", "text"], "Where they differ most"
        parts.append(table_text(header, differing, terminal=terminal, title=title, left=(1, 3)))
    return "\n".join(parts)
