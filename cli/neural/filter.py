"""`mtqe neural filter`."""

import io
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, replace
from typing import IO, TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from mtqe.neural.formats.options import InputOptions

from ..options import encoding_option, format_option
from ..output import json_text, note, printable_lines, result_writer, to_terminal
from .input_options import input_options, pe_column_option, post_edits_option
from .launch import launched
from .options import label_options, model_option, runtime_options
from .progress import shown_progress

if TYPE_CHECKING:
    from mtqe.neural.promises import Promise
    from mtqe.neural.scale import Label

_OF_A_SAMPLE = ("limit", "tolerance", "higher_is_better", "label_range", "pe_column", "post_edits")


@click.command("filter")
@click.argument("paths", nargs=-1, metavar="SRC MT")
@click.option("--threshold", type=float, help="Keep what scores this well or better.")
@click.option("--share", type=click.FloatRange(0, 1), help="Keep this share, the best: 0.8 is 80%.")
@click.option(
    "--sample", metavar="DATA", help="Labelled segments, from which to find the threshold."
)
@click.option(
    "--limit",
    "--max-hter",
    type=float,
    help="With --sample: a worse label is a failure.  [default: 0.3, for hter]",
)
@click.option(
    "--tolerance",
    type=float,
    default=0.05,
    help="With --sample: the share of kept segments that may fail.",
)
@click.option("-o", "--output", metavar="DIR", help="A new folder for kept/ and dropped/.")
@model_option
@label_options
@format_option("json")
@input_options
@pe_column_option
@post_edits_option(data="the sample")
@encoding_option
@runtime_options
def filter_(
    paths: tuple[str, ...],
    threshold: float | None,
    share: float | None,
    sample: str | None,
    limit: float | None,
    tolerance: float,
    output: str | None,
    label: "Label",
    output_format: str | None,
    input_options: InputOptions,
    post_edits: str | None,
    encoding: str,
    **loading: Any,
) -> None:
    """Split segments into kept and dropped, by a threshold, a share or a promise.

    With --sample, it finds the threshold at which at most --tolerance of what is kept has a label
    past --limit; SRC and MT may then be left out. Without -o, what is kept of a single input
    goes to standard output. Lines are kept byte for byte.
    """
    if sum(rule is not None for rule in (threshold, share, sample)) != 1:
        raise click.UsageError("Give one of --threshold, --share and --sample.")
    if not sample:
        _refuse_options_of_a_sample()
    from mtqe import neural
    from mtqe.signature import signature

    # With two line files, the options on columns can only be meant for the sample.
    own_options = InputOptions() if sample and len(paths) == 2 else input_options
    own_options = replace(own_options, pe_column=None)
    files = neural.SegmentFiles(paths, encoding, own_options) if paths or not sample else None
    to_stdout = files is not None and output in (None, "-")
    if to_stdout and output_format == "json":
        raise click.UsageError("With --format json, name a folder for the segments with -o.")
    if output and not files:
        raise click.UsageError("-o is a folder for segments, and none were given.")
    result: dict[str, Any] = {}
    lines = []
    with launched(loading) as (group, model), shown_progress(group, bars=not to_stdout) as progress:
        label = label.completed(model.scales)
        model = model.predicting(label.name) if sample else model.requiring(label.name)
        if sample:
            labelled = neural.read_labelled(
                sample,
                label,
                encoding=encoding,
                input_options=input_options,
                post_edits_file=post_edits,
                progress=progress,
            )
            promise = neural.find_threshold(model, labelled, limit, tolerance, progress)
            threshold, result["promise"] = promise.threshold, asdict(promise)
            lines.append(_promised(promise, label.name))
            if files and threshold is None:
                raise click.ClickException(f"{lines[0]} Nothing was written.")
        if files:
            with _standard_output(encoding) if to_stdout else nullcontext(str(output)) as target:
                done = neural.filter_segments(
                    model,
                    files,
                    target,
                    threshold=threshold,
                    share=share,
                    group=group,
                    progress=progress,
                )
            result |= asdict(done)
            edge = "" if done.threshold is None else f", scored {done.threshold:.8g} or better"
            lines.append(f"Kept {done.kept:,} of {done.segments:,} segments{edge}.")
    if not group.leads:
        return
    rule = {"limit": promise.limit, "tolerance": tolerance} if sample else {"share": share}
    signed = signature(
        "filter", model=model.short_name, label=model.scale.name, threshold=threshold, **rule
    )
    with result_writer(None) as write:
        if output_format == "json":
            write(json_text(result | {"signature": signed}))
        elif not files:
            write(f"{lines.pop()}\n")
    for line in (*lines, signed):
        note(line)


def _refuse_options_of_a_sample() -> None:
    """Were --label-range passed over, --threshold would be read on another scale than meant."""
    context = click.get_current_context()
    for option in context.command.params:
        given = context.get_parameter_source(option.name or "") is not ParameterSource.DEFAULT
        if given and option.name in _OF_A_SAMPLE:
            names = "/".join(option.opts + option.secondary_opts)
            raise click.UsageError(f"{names} goes with --sample.")


@contextmanager
def _standard_output(encoding: str) -> Iterator[IO[bytes]]:
    """A pipe gets the very bytes, and a terminal gets them with their escapes spelt out."""
    if not to_terminal(None):
        yield sys.stdout.buffer
        return
    with tempfile.TemporaryFile() as held:
        yield held
        held.seek(0)
        for line in io.TextIOWrapper(held, encoding, "replace"):
            click.echo(printable_lines(line), nl=False)


def _promised(promise: "Promise", label: str) -> str:
    terms = (
        f"at most {promise.tolerance * 100:g}% of what is kept has {label} past {promise.limit:g}"
    )
    if promise.threshold is None:
        return f"No threshold can promise that {terms}: {promise.reason}."
    return (
        f"At --threshold {promise.threshold:.8g}, {terms}, "
        f"with {promise.confidence:.0%} confidence. "
        f"It keeps {promise.passed:,} of the sample's {promise.sample:,} segments, of which "
        f"{promise.failures} fail, and saves post-editing {promise.words_saved:.0%} of its words."
    )
