"""Options that say how to read a table or a localisation file."""

import dataclasses
import functools
from collections.abc import Callable
from typing import Any, cast

import click

from mtqe.neural.formats.options import FORMATS, InputOptions

from ..options import Command, together

_COLUMN_OPTIONS = (
    click.option(
        "--input-format",
        type=click.Choice(FORMATS, case_sensitive=False),
        help="Default: what the content or the name shows.",
    ),
    click.option("--src-column", metavar="TITLE|N", help="The column or key with the source."),
    click.option(
        "--mt-column",
        metavar="TITLE|N",
        help="The column or key with the translation. In XLIFF: target, alt-trans or match.",
    ),
    click.option("--src-lang", metavar="TAG", help="The source language to read in TMX or XLIFF."),
    click.option("--mt-lang", metavar="TAG", help="The target language to read in TMX or XLIFF."),
)

pe_column_option = click.option(
    "--pe-column", metavar="TITLE|N", help="The column or key with the post-edit."
)


def post_edits_option(prefix: str = "", data: str = "the data") -> Callable[[Command], Command]:
    """`--post-edits`, passed on as `post_edits`; or, with the prefix `dev-`, `dev_post_edits`."""
    return click.option(
        f"--{prefix}post-edits",
        metavar="FILE",
        help=f"The post-edited copy of {data}, if that is XLIFF, TMX or PO. They are joined by id.",
    )


def input_options(command: Command) -> Command:
    """The command gets them, and `pe_column_option` if it has that, as one `input_options`."""

    @functools.wraps(command)
    def gathering(**values: Any) -> Any:
        own = {
            field.name: values.pop(field.name, None) for field in dataclasses.fields(InputOptions)
        }
        return command(input_options=InputOptions(**own), **values)

    return together(*_COLUMN_OPTIONS)(cast(Command, gathering))
