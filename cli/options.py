"""Options that mean the same in every command."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

seed_option = click.option(
    "--seed", type=click.IntRange(0, 2**32 - 1), default=1, help="Seed for all that is random."
)
encoding_option = click.option("--encoding", default="utf-8", help="Encoding of the input files.")
output_option = click.option(
    "-o", "--output", metavar="FILE", help="Write to this file, not to standard output."
)


def format_option(*formats: str) -> Callable[[Command], Command]:
    """`--format`, passed on as `output_format`. See `output.chosen_format` for its default."""
    return click.option(
        "--format",
        "output_format",
        type=click.Choice(["text", *formats], case_sensitive=False),
        help="Default: what the name of the -o file says, or else text.",
    )


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate
