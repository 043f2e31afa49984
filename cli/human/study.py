"""Commands that write sheets and collect them."""

from typing import Any

import click

from ..options import Command, encoding_option, seed_option, together
from ..output import result_writer, safe_for, to_terminal
from . import study_output

_ALL_SHEETS = "html,xlsx,csv"

_study_option = click.option(
    "--study",
    metavar="DIR",
    help="The folder that `plan` wrote. Default: the one that the files lie in, or else study.",
)


def _sheet_options(command: Command) -> Command:
    options = [
        click.option(
            "--format",
            "formats",
            metavar="html|xlsx|csv|json",
            multiple=True,
            default=[_ALL_SHEETS],
            help="Kinds of sheet to write; a judge needs only one. json prints a JSON summary.",
        ),
        click.option(
            "--instructions", metavar="FILE", help="Your own text for the judges, in any language."
        ),
        click.option(
            "--dry-run", is_flag=True, help="Only tell how much work it is, and how precise."
        ),
        seed_option,
        encoding_option,
    ]
    return together(*options)(command)


def _split_formats(formats: tuple[str, ...]) -> tuple[str, bool]:
    """The kinds of sheet, and whether the summary is wanted as JSON."""
    names = ",".join(formats).lower().split(",")
    return ",".join(name for name in names if name != "json") or _ALL_SHEETS, "json" in names


def _number_or_all(text: str) -> int | str:
    if text.lower() != "all" and not text.isdecimal():
        raise click.BadParameter("give a number, or all.")
    return int(text) if text.isdecimal() else "all"


@click.command(no_args_is_help=True, short_help="Step 1: write blind sheets for the evaluators.")
@click.argument("source")
@click.argument("systems", metavar="[NAME=]MT...", nargs=-1, required=True)
@click.option(
    "-r",
    "--reference",
    "--human",
    metavar="FILE",
    help="A human translation: shown to evaluators, and the panel's anchor H.",
)
@click.option("--ideal", metavar="FILE", help="What an ideal engine would write: the anchor I.")
@click.option("--domains", metavar="FILE", help="Each sentence's domain, such as legal or news.")
@click.option(
    "--evaluators",
    "--judges",
    metavar="N|NAMES",
    multiple=True,
    default=["4"],
    help="How many, or their names with commas.",
)
@click.option("-n", "--sentences", type=int, help="Sentences to draw in all.  [default: 150]")
@click.option("--per-domain", type=int, help="Sentences to draw from each domain, instead.")
@click.option(
    "--overlap", default=0.2, help="Share of the sentences that a second evaluator also gets."
)
@click.option(
    "-o",
    "--output",
    "--study",
    "study",
    metavar="DIR",
    default="study",
    help="New folder to write.",
)
@_sheet_options
def plan(formats: tuple[str, ...], **settings: Any) -> None:
    """Draw sentences, and write blind sheets on which evaluators mark each translation as
    correct or not.

    SOURCE and each engine's output MT are text files with one sentence a line, as are the
    --reference, --ideal and --domains files. An engine is named after its file, or by NAME=.

    \b
    A whole study:
      mtqe human plan source.txt a.txt b.txt -r human.txt --evaluators ana,bo
      (send out study/send/analysis; put the answers in study/returned)
      mtqe human collect -o judgments.csv
      mtqe human pairs judgments.csv
      (send out study/send/panel; put the answers in study/returned)
      mtqe human collect -o judgments.csv
      mtqe human report judgments.csv -o report.html

    Never send study/keys: it tells which engine wrote what.
    """
    from mtqe.human import study

    kinds, as_json = _split_formats(formats)
    study_output.show_plan(study.plan(formats=kinds, **settings), as_json, settings["dry_run"])


@click.command(
    no_args_is_help=True, short_help="Step 2: write blind sheets of pairs for the panel."
)
@click.argument("verdicts", metavar="JUDGMENTS...", nargs=-1, required=True)
@_study_option
@click.option(
    "--panel",
    "--judges",
    metavar="N|NAMES",
    multiple=True,
    default=["5"],
    help="How many members, or their names with commas.",
)
@click.option(
    "--systems",
    metavar="NAMES",
    multiple=True,
    help="Systems to compare, with commas. Default: all.",
)
@click.option(
    "--anchored/--systems-only",
    default=None,
    help="Compare with the human and ideal translations too, or not. "
    "Default: anchored if the study has either.",
)
@click.option(
    "-r", "--reference", "--human", metavar="FILE", help="The anchor H, if plan had none."
)
@click.option("--ideal", metavar="FILE", help="The anchor I, if plan had none.")
@click.option(
    "-n",
    "--sentences",
    type=int,
    help="Sentences to draw, rounded up to the same number from each domain. "
    "Default: 5 a domain, and at least 20.",
)
@click.option(
    "--per-domain", type=int, help="Sentences from each domain, instead. One with fewer is dropped."
)
@click.option(
    "--pairs-per-sentence",
    metavar="N|all",
    type=_number_or_all,
    help="Show a balanced subset of the pairs. "
    "Default: all, up to 15 or as many as it takes for every pair to meet.",
)
@_sheet_options
def pairs(formats: tuple[str, ...], **settings: Any) -> None:
    """Write blind sheets on which a panel chooses the better of two translations.

    JUDGMENTS is the file that `collect` made from the evaluators' sheets. Only sentences that
    every compared system got right are drawn. The sheets go to study/send/panel; a run with other
    settings adds a round, panel-2, and overwrites nothing.

    \b
    Examples:
      mtqe human pairs judgments.csv --panel cy,di,ed
      mtqe human pairs judgments.csv --systems a,b --systems-only --dry-run
    """
    from mtqe.human import study

    kinds, as_json = _split_formats(formats)
    study_output.show_panel(study.pairs(formats=kinds, **settings), as_json, settings["dry_run"])


@click.command(short_help="After each step: join the filled sheets into one judgments file.")
@click.argument("sheets", metavar="[FILE|FOLDER]...", nargs=-1)
@_study_option
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    help="The judgments file, in place of standard output. Answers already in it are kept.",
)
@click.option(
    "--trust",
    metavar="FILE",
    multiple=True,
    help="Go by this file where copies of a sheet differ, or its answers look sorted.",
)
def collect(sheets: tuple[str, ...], output: str | None, **settings: Any) -> None:
    """Join filled sheets into one judgments file, and tell who has not finished.

    It reads CSV and xlsx sheets, and downloads from the judging page, under any name. With no
    FILE or FOLDER it reads all that lie in the study's folder, such as in study/returned. Run it
    again whenever more come back: each answer counts once.

    \b
    Examples:
      mtqe human collect -o judgments.csv
      mtqe human collect inbox/ late.xlsx --study my-study -o judgments.csv
    """
    from mtqe.human import study

    file = None if output == "-" else output
    collection = study.collect(sheets, output=file, **settings)
    if file is None and (output or not to_terminal(None)):
        with result_writer(None) as write:
            write(safe_for(None, collection.text))
    study_output.show_collection(collection, file)


COMMANDS: list[click.Command] = [plan, pairs, collect]
