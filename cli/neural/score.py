"""`mtqe neural score`."""

import sys
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

import click

from ..options import encoding_option, format_option, output_option
from ..output import chosen_format, note, report_writer, result_writer, to_terminal
from .input_options import input_options
from .launch import launched
from .options import (
    REPORTED_ROWS,
    model_option,
    predicted_label_option,
    report_option,
    runtime_options,
)
from .progress import shown_progress

if TYPE_CHECKING:
    from mtqe.neural.formats.options import InputOptions
    from mtqe.neural.summary import Summary


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="SRC MT")
@model_option
@predicted_label_option
@click.option(
    "--words",
    is_flag=True,
    help="Mark likely errors: in colour, as spans in JSON, or as OK/BAD tags.",
)
@click.option(
    "--intervals", "--interval", is_flag=True, help="Give each score a calibrated interval."
)
@click.option(
    "--level",
    type=click.Choice(["50", "80", "90", "95"]),
    default="90",
    help="The intervals' level in per cent.",
)
@click.option(
    "--pair", help="The language pair, as en-de, for intervals and wmt.  [default: detected]"
)
@report_option
@format_option("json", "jsonl", "tsv", "csv", "wmt", "xliff")
@output_option
@input_options
@encoding_option
@runtime_options
def score(
    paths: tuple[str, ...],
    words: bool,
    intervals: bool,
    level: str,
    pair: str | None,
    report: str | None,
    output_format: str | None,
    output: str | None,
    input_options: "InputOptions",
    encoding: str,
    **loading: Any,
) -> None:
    """Predict each line's HTER: the share that a post-editor would change, from 0 to 1.

    SRC and MT have one segment a line. One table or localisation file may stand in for both.
    A pipe or -o gets one number a line; a terminal gets a summary.
    """
    from mtqe import neural
    from mtqe.neural.formats.scored_copy import names_xliff
    from mtqe.neural.journal import journal_for
    from mtqe.neural.scoring import survey
    from mtqe.neural.summary import Summary

    from .score_views import ScoreView, XliffCopy, overview

    files = neural.SegmentFiles(paths, encoding, input_options)
    on_screen = to_terminal(output) and output_format is None
    chosen = "screen" if on_screen else chosen_format(output_format, output)
    if output_format is None and names_xliff(output):
        chosen = "xliff"
    if chosen in ("wmt", "xliff") and (words or intervals):
        raise click.UsageError(f"The {chosen} format holds scores alone: no words or intervals.")
    with ExitStack() as stack:
        if chosen == "xliff":
            files = stack.enter_context(files.rereadable())
        group, model = stack.enter_context(launched(loading))
        surveyed = survey(model, files)
        if not group.leads:
            for _ in neural.score_files(model, surveyed, words=words, group=group):
                pass
            return
        pair = pair or (surveyed.pair if intervals or chosen == "wmt" else None)
        bounds = model.intervals(pair, int(level)) if intervals else None
        write_report = stack.enter_context(report_writer(report, output, paths))
        journal = stack.enter_context(journal_for(output, f"{model.signature}|{words}"))
        view: ScoreView | XliffCopy
        if chosen == "xliff":
            view = XliffCopy(files, output, model)
        else:
            write = stack.enter_context(result_writer(output, paths))
            view = ScoreView(write, chosen, model, bounds, pair)
        summary = Summary(model.scale, REPORTED_ROWS if report else 5)
        with shown_progress(
            bars=not to_terminal(output) or (on_screen and not words and not bounds)
        ) as progress:
            scored = neural.score_files(
                model, surveyed, words=words, journal=journal, group=group, progress=progress
            )
            for block, estimates in scored:
                summary.add(block, estimates)
                view.add(block, estimates)
        view.close()
        if write_report:
            from mtqe.neural.reports import score_report

            write_report(score_report(model, summary, files.names[1]))
    if on_screen and summary.segments and not (words or bounds):
        click.echo(overview(summary))
        note("For every score, add -o FILE or --format text.")
    _sum_up(summary, briefly=not (sys.stderr.isatty() or output))
    if bounds:
        note(bounds.claim)
    note(model.signature)


def _sum_up(summary: "Summary", briefly: bool) -> None:
    if summary.unreadable:
        note(
            f"{summary.unreadable} of the segments are in a script that the model cannot read, "
            f"and got the worst score (first: line {', '.join(map(str, summary.first_unreadable))})"
        )
    if summary.segments and not briefly:
        note(f"{summary.segments:,} segments, mean {summary.scale.name} {summary.mean:.3f}")
