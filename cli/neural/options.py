"""Options that several neural commands share."""

import functools
from typing import Any, cast

import click

from ..options import Command, together

REPORTED_ROWS = 300

model_option = click.option(
    "-m", "--model", default="embedded", metavar="NAME_OR_DIR", help="A shipped model, or a folder."
)
predicted_label_option = click.option(
    "--label", help="Another label that the model predicts, such as da."
)
report_option = click.option(
    "--report", metavar="FILE", help="Also write a self-contained HTML page."
)
device_option = click.option(
    "--device", default="auto", help="cpu, cuda, cuda:1 or mps; auto takes a GPU if there is one."
)
threads_option = click.option(
    "--threads", type=click.IntRange(1, 1024), help="Processor cores to use.  [default: all]"
)
overwrite_option = click.option(
    "--overwrite", is_flag=True, help="Replace the model in the -o folder."
)
tokenize_option = click.option(
    "--tokenize",
    type=click.Choice(["auto", "moses", "none"]),
    default="auto",
    help="How HTER splits words. auto is Moses, unless the text is already tokenised.",
)


def runtime_options(command: Command) -> Command:
    """The keyword arguments of `mtqe.load`."""
    return together(
        device_option,
        threads_option,
        click.option(
            "--batch-size",
            type=click.IntRange(1),
            help="Most segments in a batch.  [default: by length]",
        ),
        click.option(
            "--precision",
            type=click.Choice(["fp32", "bf16"]),
            default="fp32",
            help="bf16 speeds up pretrained predictors, but may move scores by over .001.",
        ),
        click.option(
            "--language-check/--no-language-check",
            default=True,
            help="Refuse other languages than a model was trained on.",
        ),
    )(command)


def label_options(command: Command) -> Command:
    """Three options, passed on together as `label`, a `mtqe.neural.Label`."""

    @functools.wraps(command)
    def with_label(
        label: str | None,
        higher_is_better: bool | None,
        label_range: tuple[float, float] | None,
        **others: Any,
    ) -> Any:
        from mtqe.neural.scale import Label

        return command(label=Label(label or "", higher_is_better, label_range), **others)

    return together(
        click.option(
            "--label",
            help="The column or file suffix with the labels.  [default: hter, or the model's]",
        ),
        click.option(
            "--higher-is-better/--lower-is-better",
            default=None,
            help="The label's direction, if it is not hter, da or da_z.",
        ),
        click.option(
            "--label-range", type=float, nargs=2, metavar="LOW HIGH", help="The label's scale."
        ),
    )(cast(Command, with_label))
