"""The table of segments in an xlsx workbook."""

import io
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ...errors import DataError, quoted
from ...io.cells import HEADER_SEARCH_ROWS, NumberedRow
from ...io.sources import Source, known_as, spooled
from ...io.workbooks import open_workbook, read_sheets, sheet_rows
from .layout import Layout, no_columns, under_header, without_header
from .options import InputOptions
from .records import Piece, Record


def pieces(source: Source, encoding: str, options: InputOptions) -> Iterator[Piece]:
    with _on_disk(source) as path:
        _, layout, rows = _table(source.name, path, options)
        yield from (Piece(b"", _records(layout, row)) for row in rows)


def split(source: Source, options: InputOptions, half_of: Callable[[int], int]) -> list[bytes]:
    """Two workbooks, each with its rows of the table, the header, and the other sheets."""
    import openpyxl

    books = [openpyxl.Workbook(write_only=True) for _ in range(2)]
    with _on_disk(source) as path, warnings.catch_warnings(action="ignore"):
        title, layout, rows = _table(source.name, path, options)
        original = open_workbook(path)
        try:
            for sheet in original.worksheets:
                copies = [book.create_sheet(sheet.title) for book in books]
                for number, cells in enumerate(sheet_rows(path, sheet, values_only=False)):
                    receivers = copies
                    if sheet.title == title and number >= layout.first:
                        receivers = [copies[half_of(len(_records(layout, next(rows))))]]
                    for copy in receivers:
                        copy.append([_copied(copy, cell) for cell in cells])
        finally:
            contents = [_saved(book) for book in books]  # this also removes their scratch files
    return contents


@contextmanager
def _on_disk(source: Source) -> Iterator[Path]:
    """A zip archive cannot be read from a pipe."""
    if source.head.startswith(b"\xd0\xcf\x11\xe0"):
        raise DataError(
            "this is an old xls workbook, or one with a password",
            "Save it as xlsx or CSV, with no password.",
            file=source.name,
        )
    with spooled(source) as path, known_as(path, source.name):
        yield path


def _table(
    name: str, path: Path, options: InputOptions
) -> tuple[str, Layout, Iterator[NumberedRow]]:
    """The one sheet with segments, its layout, and its rows below the header."""
    sheets = [
        (title, list(islice(rows, HEADER_SEARCH_ROWS)), rows) for title, rows in read_sheets(path)
    ]
    for find in (under_header, without_header):
        tables = [
            (title, layout, chain(start[layout.first :], rest))
            for title, start, rest in sheets
            if (layout := find(name, [_trimmed(cells) for _, cells in start], options))
        ]
        if len(tables) > 1:
            raise DataError(
                f"several sheets hold such a table ({', '.join(quoted(one[0]) for one in tables)})",
                "Save each as a file of its own.",
                file=name,
            )
        if tables:
            return tables[0]
    filled = (cells for _, start, _ in sheets for _, cells in start if sum(map(bool, cells)) > 1)
    raise no_columns(name, next(filled, []), options)


def _trimmed(cells: Sequence[str]) -> Sequence[str]:
    """A sheet has cells wherever it was ever formatted."""
    return cells[: max((at + 1 for at, cell in enumerate(cells) if cell.strip()), default=0)]


def _records(layout: Layout, row: NumberedRow) -> Sequence[Record]:
    return layout.records(*row) if any(row[1]) else ()


def _copied(sheet: Any, cell: Any) -> Any:
    from openpyxl.cell import WriteOnlyCell

    if cell.value is None:
        return None
    copy = WriteOnlyCell(sheet, cell.value)
    if cell.data_type == "s":  # or else text that starts with = would become a formula
        copy.data_type = "s"
    else:
        copy.number_format = cell.number_format
    return copy


def _saved(book: Any) -> bytes:
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()
