"""Results to standard output or a file; everything else to standard error."""

import csv
import json
import math
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import click

from mtqe.errors import UsageError
from mtqe.io.atomic import atomic_file, refuse_input_as_output
from mtqe.io.lines import STDIN, content_suffix
from mtqe.io.text import printable, spreadsheet_text

Row = Mapping[str, Any]

_NUMBER = re.compile(r"-?[0-9]+([.,][0-9]+)?([eE][-+]?[0-9]+)?")
# JSON lets these stand as they are, but a terminal obeys some, and others end a line.
_RAW_IN_JSON = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def chosen_format(output_format: str | None, output: str | None) -> str:
    """`--format`, or the suffix of the `-o` file where the running command offers it, or text."""
    if output_format:
        return output_format
    parameters = click.get_current_context().command.params
    offered = next(option.type for option in parameters if option.name == "output_format")
    suffix = content_suffix(output or "").lstrip(".")
    if suffix in ("xlsx", "xls", "ods", "tmx", "po"):
        raise UsageError(
            f"this command cannot write {suffix}", "Name a .csv or .json file.", file=output
        )
    return suffix if isinstance(offered, click.Choice) and suffix in offered.choices else "text"


def to_terminal(output: str | None) -> bool:
    return output in (None, STDIN) and sys.stdout.isatty()


@contextmanager
def result_writer(
    output: str | None, inputs: Iterable[str] = ()
) -> Iterator[Callable[[str], None]]:
    """A function that writes UTF-8 text to standard output, or atomically to `output`."""
    if output is None or output == STDIN:

        def write_now(text: str) -> None:
            sys.stdout.buffer.write(text.encode(errors="backslashreplace"))
            sys.stdout.buffer.flush()

        yield write_now
        return
    refuse_input_as_output(output, inputs)
    with atomic_file(output) as stream:
        yield lambda text: stream.writelines([text.encode(errors="backslashreplace")])


@contextmanager
def report_writer(
    report: str | None, output: str | None, inputs: Iterable[str]
) -> Iterator[Callable[[str], None] | None]:
    """A `result_writer` for a page that is written beside the result, if one was asked for."""
    if report is None:
        yield None
        return
    if Path(report).resolve() == Path(output or STDIN).resolve():
        raise UsageError("the report and the result would go to the same place", file=report)
    with result_writer(report, inputs) as write:
        yield write


def note(message: str) -> None:
    """A line of summary or warning, on standard error."""
    click.echo(printable(message), err=True)


def json_text(document: Any, indent: int | None = 2) -> str:
    """JSON with null for each NaN or infinity."""
    text = json.dumps(_finite(document), indent=indent, ensure_ascii=False)
    return _RAW_IN_JSON.sub(lambda raw: f"\\u{ord(raw[0]):04x}", text) + "\n"


def rows_text(rows: Sequence[Row], output_format: str, *, header: bool = True) -> str:
    """Rows with the same keys as `jsonl`, `csv` or `tsv`."""
    if output_format == "jsonl":
        return "".join(json_text(row, indent=None) for row in rows)
    lines: list[str] = []
    # A cell with a CR is quoted only while rows end in CRLF, so LF takes its place afterwards.
    writer = csv.writer(
        SimpleNamespace(write=lines.append), delimiter="\t" if output_format == "tsv" else ","
    )
    if header and rows:
        writer.writerow(map(_cell, rows[0]))
    writer.writerows(map(_cell, row.values()) for row in rows)
    text = "".join(line.removesuffix("\r\n") + "\n" for line in lines)
    return safe_for(click.get_current_context().params.get("output"), text)


def safe_for(output: str | None, text: str) -> str:
    """A file or a pipe gets the text as it is, and a terminal gets its escapes spelt out."""
    return printable_lines(text) if to_terminal(output) else text


def printable_lines(text: str) -> str:
    """For a terminal: every control but tab and LF is spelt out."""
    return re.sub(r"[^\t\n]+", lambda run: printable(run[0]), text)


def table_text(
    header: Sequence[str],
    rows: Iterable[Sequence[str]],
    *,
    terminal: bool,
    title: str = "",
    left: Sequence[int] = (0,),
) -> str:
    """A rich table for a terminal, or aligned plain text. `left` lists the columns of words."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD if terminal else None, pad_edge=False, show_edge=False)
    for position, name in enumerate(header):
        justify: Any = "left" if position in left else "right"
        table.add_column(Text(printable(name)), justify=justify, overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    # Plain text never wraps, so that a row is always one line.
    console = Console(force_terminal=terminal, width=None if terminal else 1_000_000)
    with console.capture() as capture:
        if title:
            console.print(Text(printable(title), style="bold"))
        console.print(table)
    return "".join(line.rstrip(" ") + "\n" for line in capture.get().split("\n")[:-1])


def _cell(value: Any) -> Any:
    if isinstance(value, dict | list):
        return json_text(value, indent=None).rstrip("\n")
    if not isinstance(value, str):
        return _finite(value)
    return value if _NUMBER.fullmatch(value) else spreadsheet_text(value)


def _finite(value: Any) -> Any:
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return value
