"""Commands that turn judgments into results."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from mtqe.io.atomic import refuse_input_as_output, write_file
from mtqe.io.text import printable

from ..options import Command, format_option, output_option, seed_option
from ..output import (
    chosen_format,
    json_text,
    note,
    result_writer,
    rows_text,
    safe_for,
    table_text,
    to_terminal,
)
from .reading import reads_judgments

if TYPE_CHECKING:
    from mtqe.human import ReadOptions
    from mtqe.human.display import TextTable
    from mtqe.human.results import Results

resamples_option = click.option(
    "--resamples", type=int, default=1000, help="Bootstrap resamples, 100 to 10,000."
)


def _writes_results(*tables: str) -> Callable[[Command], Command]:
    table_option = click.option(
        "--table",
        type=click.Choice(tables),
        default=tables[0],
        help="The list that csv, tsv and jsonl give.",
    )
    formats = format_option("json", "jsonl", "csv", "tsv")
    return lambda command: formats(table_option(output_option(command)))


@click.command()
@reads_judgments
@resamples_option
@seed_option
@_writes_results("systems", "domains", "differences", "judges")
def index(
    files: Sequence[str], options: "ReadOptions", resamples: int, seed: int, **writing: Any
) -> None:
    """MA, MG and the translation ability index for each system.

    Each FILE is a judgments file (CSV, TSV or xlsx, with the columns sentence and system, and
    correct, versus and winner, or rank), a WMT or Appraise ranking, or MQM annotations.
    """
    from mtqe import human
    from mtqe.human import display

    tables = [
        display.index_table,
        display.mark_table,
        display.differences_table,
        display.domain_table,
        display.circles_table,
    ]
    _show(human.index(files, options, resamples=resamples, seed=seed), tables, files, **writing)


@click.command()
@reads_judgments
@click.option(
    "--method",
    type=click.Choice(["expected-wins", "bradley-terry", "mean", "z"], case_sensitive=False),
    help="The score to order by. Default: the one that suits the judgments.",
)
@click.option(
    "--resample",
    type=click.Choice(["sentences", "judgments"]),
    default="sentences",
    help="With judgments, rank ranges and clusters are made as at WMT until 2016. That reproduces"
    " published ones, but understates the uncertainty.",
)
@resamples_option
@seed_option
@_writes_results("systems", "differences", "head-to-head")
def rank(
    files: Sequence[str],
    options: "ReadOptions",
    method: Any,
    resample: Any,
    resamples: int,
    seed: int,
    **writing: Any,
) -> None:
    """Rank systems from comparisons or scores alone.

    Each FILE is a judgments file, a WMT ranking, Appraise's XML or its DA or ESA export, WMT's
    direct assessment, MQM annotations, or any table that --column maps.
    """
    from mtqe import human
    from mtqe.human import display

    method = method and method.replace("-", "_")
    results = human.rank(
        files, options, method=method, resample=resample, resamples=resamples, seed=seed
    )
    tables = [display.rank_table, display.differences_table, display.head_to_head_table]
    _show(results, tables, files, **writing)


@click.command()
@reads_judgments
@_writes_results("tasks", "judges")
def agreement(files: Sequence[str], options: "ReadOptions", **writing: Any) -> None:
    """How far the judges agree, and each judge's habits.

    Takes the same files as index and rank.
    """
    from mtqe import human
    from mtqe.human import display

    tables = [display.agreement_table, display.wmt_kappa_table, display.judges_table]
    _show(human.agreement(files, options), tables, files, **writing)


@click.command()
@reads_judgments
@click.option("--title", default="Translation evaluation", help="The page's heading.")
@resamples_option
@seed_option
@output_option
def report(files: Sequence[str], options: "ReadOptions", output: str | None, **how: Any) -> None:
    """One self-contained HTML page for the person who decides.

    Takes the same files as index and rank. On a terminal, with no -o, it writes report.html.
    """
    from mtqe import human

    page = human.report(files, options, **how)
    if output is None and to_terminal(output):
        write_file(output := "report.html", page, overwrite=False)
    else:
        _write(safe_for(output, page), output, files)
    if output not in (None, "-"):
        note(f"Wrote {output}.")


def _write(text: str, output: str | None, files: Sequence[str]) -> None:
    from mtqe.human.overwriting import refuse_to_replace_answers

    if output:
        refuse_input_as_output(output, files)
        refuse_to_replace_answers(output)
    with result_writer(output) as write:
        write(text)


def _show(
    results: "Results[Any]",
    tables: Sequence[Callable[[Any], "TextTable"]],
    files: Sequence[str],
    output_format: str | None,
    table: str,
    output: str | None,
) -> None:
    from mtqe.human.display import left_out_text
    from mtqe.human.flattening import flat_rows
    from mtqe.human.results import title

    chosen = chosen_format(output_format, output)
    if chosen == "json":
        text = json_text(results)
    elif chosen == "text":
        blocks = [
            block
            for result in results["results"]
            for make in tables
            for block in _blocks(make(result), title(result), to_terminal(output))
        ]
        text = "\n".join([*blocks, printable(results["signature"]) + "\n"])
    else:
        text = rows_text(flat_rows(results["results"], table.replace("-", "_")), chosen)
    _write(text, output, files)
    for result in results["results"]:
        left_out = [f"Left out: {left_out_text(entry)}." for entry in result["left_out"]]
        for message in [*left_out, *result["notes"]]:
            note(": ".join(filter(None, [title(result), message])))
    if chosen not in ("json", "text"):
        note(results["signature"])


def _blocks(table: "TextTable", heading: str, terminal: bool) -> list[str]:
    if not table.rows:
        return []
    table = replace(table, title=": ".join(filter(None, [heading, table.title])))
    # Figures that wrap inside their cells cannot be read, so a wide table goes on below.
    parts = table.within(shutil.get_terminal_size().columns, gap=3) if terminal else [table]
    return [
        table_text(part.header, part.rows, terminal=terminal, title=part.title, left=part.left)
        for part in parts
    ]


COMMANDS: list[click.Command] = [index, rank, agreement, report]
