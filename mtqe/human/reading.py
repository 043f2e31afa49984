"""Read judgments from files or DataFrames, in whichever format each one is."""

import os
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import translate
from pathlib import Path

import pandas as pd

from ..errors import DataError, UsageError, quoted
from ..io import tables
from ..io.lines import FilePath, display_name, open_bytes
from ..io.tables import Table
from .appraise_xml import appraise_xml_table
from .assembly import assemble
from .judgments import Judgments
from .read_judgment_table import read_judgment_table
from .read_mqm import mqm_titles, read_mqm
from .read_options import DEFAULT_OPTIONS, ReadOptions
from .read_rankings import (
    five_way_titles,
    ranked_columns,
    read_appraise_rankings,
    read_wmt_rankings,
)
from .read_scores import appraise_titles, read_scores, spaced_table
from .records import Records
from .rows import FRAME_NAME, Rows, find_roles

Source = FilePath | pd.DataFrame
Sources = Source | Iterable[Source]

_ANSWERS = ("correct", "winner", "rank", "severity", "score")


def read_judgments(sources: Sources, options: ReadOptions = DEFAULT_OPTIONS) -> list[Judgments]:
    """Read the sources as one, and return the judgments of each language pair."""
    records, names = Records(options), []
    for source in as_list(sources):
        for table, is_xml in _tables(source, options):
            names.append(table.name)
            _read_table(records, table, is_xml)
    if not records.frames:
        reasons = {reason for counts in records.left_out.values() for _, reason in counts}
        raise DataError(
            "there are no judgments" + "".join(f"; rows left out: {r}" for r in sorted(reasons)),
            "Give a file with verdicts, comparisons, ranks or scores under its header.",
            file=", ".join(dict.fromkeys(names)),
        )
    return assemble(records)


def source_name(source: Source) -> str:
    return FRAME_NAME if isinstance(source, pd.DataFrame) else display_name(source)


def as_list(sources: Sources) -> list[Source]:
    """A file that is named twice counts once."""
    listed = [sources] if isinstance(sources, str | os.PathLike | pd.DataFrame) else list(sources)
    if not listed:
        raise UsageError("no file was given", "Name a file of judgments.")
    return list(
        {
            id(source) if isinstance(source, pd.DataFrame) else Path(source).resolve(): source
            for source in listed
        }.values()
    )


def _tables(source: Source, options: ReadOptions) -> Iterator[tuple[Table, bool]]:
    """The source's tables, and whether each came from XML."""

    def is_header(titles: set[str]) -> bool:
        roles = find_roles(titles, options)
        answered = any(role in roles for role in _ANSWERS)
        places = sum(role in roles for role in ("sentence", "system"))
        return answered + places > 1 or len(ranked_columns(titles)) > 1

    expected = (
        "the columns sentence and system, with correct, versus and winner, rank, or score;"
        " --column ROLE=TITLE names others"
    )
    name = source_name(source)
    if isinstance(source, pd.DataFrame):
        yield tables.table_from_frame(name, source), False
    elif tables.is_workbook(source):
        sheets = tables.workbook_tables(source, is_header, expected, _missing_header)
        # Verdicts and comparisons may have a sheet each. Two sheets of a kind may be a copy, or
        # two language pairs, and must not be pooled.
        found = [find_roles(map(str, sheet.frame.columns), options) for sheet in sheets.values()]
        kinds = [
            {r for r in _ANSWERS if Rows(sheet, roles).filled(r).any()}
            for sheet, roles in zip(sheets.values(), found, strict=True)
        ]
        if len(sheets) > 1 and (not all(kinds) or sum(map(len, kinds)) > len(set().union(*kinds))):
            raise tables.several_sheets(source, sheets)
        yield from ((sheet, False) for sheet in sheets.values())
    elif _is_xml(tables.first_bytes(source).decode(errors="ignore")):
        with open_bytes(source) as stream:
            table = appraise_xml_table(name, iter(lambda: stream.read(1 << 20), b""))
        yield table, True
    else:
        lines = tables.read_table_lines(source, options.encoding)
        if is_xml := _is_xml("".join(lines[:3])):
            table = appraise_xml_table(name, (line + "\n" for line in lines))
        else:
            table = spaced_table(name, lines) or tables.table_from_lines(
                name, lines, is_header, expected, _missing_header
            )
        del lines
        yield table, is_xml


def _is_xml(start: str) -> bool:
    return start.lstrip("\ufeff \t\r\n").startswith("<")


def _missing_header(cells: Sequence[str]) -> list[str] | None:
    return appraise_titles(cells) or mqm_titles(cells) or five_way_titles(cells)


def _read_table(records: Records, table: Table, is_xml: bool) -> None:
    options, titles = records.options, [str(title) for title in table.frame.columns]
    rows = Rows(table, find_roles(titles, options))
    rows = rows.with_roles(screen="screen") if is_xml else rows.with_roles_by_content()
    rows = rows.with_roles(**{role: _column(rows, t) for role, t in options.columns.items()})
    rows = rows.with_roles(**{f"by {title}": _column(rows, title) for title in options.by})
    for title, pattern in options.skip:
        skipped = rows.with_roles(skip=_column(rows, title)).matching(
            "skip", "^" + translate(pattern)
        )
        rows = records.leave_out(rows, skipped, "rows", f"{title} matches {quoted(pattern)}")

    # Of several kinds of answer, one that the options name is the one meant.
    answers = [role for role in _ANSWERS if role in rows and role in options.columns]
    answers += [role for role in _ANSWERS if rows.filled(role).any()]
    answers += [role for role in _ANSWERS if role in rows]
    if is_xml:
        read_appraise_rankings(records, rows)
    elif len(ranked_columns(titles)) > 1 and not options.columns.keys() & set(_ANSWERS):
        read_wmt_rankings(records, rows)
    elif not answers:
        raise DataError(
            "there is no column of judgments",
            "Add correct, versus and winner, rank, or score, or name one with --column ROLE=TITLE.",
            file=table.name,
        )
    elif answers[0] == "severity":
        read_mqm(records, rows)
    elif answers[0] == "score":
        read_scores(records, rows)
    else:
        read_judgment_table(records, rows)


def _column(rows: Rows, title: str) -> str:
    """The column that an option names, by its title or else by its role."""
    column = rows.titled(title) or rows.roles.get(title)
    if column is None:
        titles = ", ".join(map(str, rows.table.frame.columns[:30]))
        raise DataError(
            f"there is no column {quoted(title)}", f"Choose from {titles}.", file=rows.table.name
        )
    return column
