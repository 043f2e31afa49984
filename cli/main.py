"""The entry point: the two groups, and errors turned into exit codes."""

import atexit
import gc
import sys
from typing import Any

import click

from mtqe.errors import MtqeError, UsageError
from mtqe.io.text import printable
from mtqe.version import VERSION

from .human import human
from .neural import neural


class _Root(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except MtqeError as error:
            click.echo(f"Error: {printable(str(error))}", err=True)
            ctx.exit(2 if isinstance(error, UsageError) else 1)
        except OSError as error:
            if isinstance(error, BrokenPipeError):  # click ends quietly on a closed pipe
                raise
            place = error.filename or "the output"
            click.echo(printable(f"Error: {place}: {error.strerror or error}"), err=True)
            # What is still in the buffer would fail again, with a traceback, as Python ends.
            sys.stdout = None
            ctx.exit(1)


@click.group(
    "mtqe",
    cls=_Root,
    commands=[human, neural],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(VERSION, prog_name="mtqe")
def main() -> None:
    """Tell how good a machine translation is, by a model or by people."""
    # torch and pandas make a great many objects that live to the end. Searching them for cycles,
    # as they load and again at exit, would take a fifth of a short command's time.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
