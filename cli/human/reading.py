"""The files and the options for reading them, which all the result commands share."""

import dataclasses
import functools
from collections.abc import Callable
from typing import Any

import click

from ..options import encoding_option, together


def _assignments(*names: str, metavar: str, help: str, kind: Callable[[str], Any] = str) -> Any:
    """A repeatable option of the form NAME=VALUE, passed on as a list of pairs."""

    def parse(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> Any:
        pairs = []
        for value in values:
            try:
                name, text = filter(None, map(str.strip, value.split("=", 1)))
                pairs.append((name.casefold(), kind(text)))
            except ValueError:
                raise click.BadParameter(f"{value!r} is not of the form {metavar}.") from None
        return pairs

    return click.option(*names, multiple=True, callback=parse, metavar=metavar, help=help)


_OPTIONS = [
    click.argument("files", nargs=-1, required=True, metavar="FILE..."),
    click.option("--human", metavar="SYSTEM", help="The human translation, if not H or human."),
    click.option("--ideal", metavar="SYSTEM", help="The ideal-MT translation, if not I or ideal."),
    _assignments(
        "--column",
        "columns",
        metavar="ROLE=TITLE",
        help="The column for sentence, system, judge, domain, language_pair, correct, versus,"
        " winner, rank, score, document, category or severity. Repeatable.",
    ),
    _assignments(
        "--word",
        "words",
        metavar="MEANING=TEXT",
        help="How the file writes the winners first, second and tie, or the verdicts correct and"
        " wrong. Repeatable.",
    ),
    click.option(
        "--by", multiple=True, metavar="TITLE", help="A result for each value of this column."
    ),
    _assignments(
        "--skip", metavar="TITLE=PATTERN", help="Leave out the rows that match, as in id=U-*."
    ),
    _assignments(
        "--weight",
        "weights",
        metavar="ERROR=NUMBER",
        kind=float,
        help="An MQM penalty, as in critical=25 or minor/style=0.5. Repeatable.",
    ),
    click.option("--lower-is-better", is_flag=True, help="The score column holds penalties."),
    encoding_option,
]


def reads_judgments(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command `files`, and the options as one `ReadOptions` called `options`."""

    @functools.wraps(command)
    def run(**given: Any) -> None:
        from mtqe.human import ReadOptions

        reading = {field.name: given.pop(field.name) for field in dataclasses.fields(ReadOptions)}
        reading |= {name: dict(reading[name]) for name in ("columns", "words", "weights")}
        command(options=ReadOptions(**reading), **given)

    with_options: Callable[..., None] = together(*_OPTIONS)(run)
    return with_options
