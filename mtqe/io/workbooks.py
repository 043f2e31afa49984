"""The sheets of an xlsx workbook as rows of text."""

import io
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import IO, Any
from xml.parsers import expat

from ..errors import DataError, MtqeError
from .lines import MAX_LINE_CHARACTERS, FilePath, display_name, open_bytes
from .xml_units import MAX_DEPTH

MAX_WORKBOOK_BYTES = 1_000_000_000
MAX_SHEET_ROWS = 1 << 20  # Excel's own
MAX_EXPANSION = 200
_HARMLESS_BYTES = 10_000_000


def read_sheets(path: FilePath) -> Iterator[tuple[str, Iterator[tuple[int, Sequence[str]]]]]:
    """Each sheet's title, and its rows with their numbers. Formulas give their last value."""
    for sheet in open_workbook(path).worksheets:
        yield sheet.title, _text_rows(path, sheet)


def open_workbook(path: FilePath) -> Any:
    import openpyxl  # slow to import, and most tables are text

    content = io.BytesIO()
    with open_bytes(path) as stream:
        while content.tell() <= MAX_WORKBOOK_BYTES and (block := stream.read(1 << 20)):
            content.write(block)
    with workbook_errors(path), warnings.catch_warnings(action="ignore"):
        _refuse_oversized(path, content)
        return openpyxl.load_workbook(content, read_only=True, data_only=True)


def sheet_rows(path: FilePath, sheet: Any, *, values_only: bool) -> Iterator[Sequence[Any]]:
    with workbook_errors(path):
        sheet.reset_dimensions()  # some writers state a wrong size
        for above, row in enumerate(sheet.iter_rows(values_only=values_only)):
            if above == MAX_SHEET_ROWS:  # a tiny file may claim billions, which come one by one
                raise _over_limit(path, "a sheet is longer than", f"{MAX_SHEET_ROWS:,} rows")
            yield row


def _text_rows(path: FilePath, sheet: Any) -> Iterator[tuple[int, Sequence[str]]]:
    for number, row in enumerate(sheet_rows(path, sheet, values_only=True), 1):
        cells = list(map(cell_text, row))
        if cells and max(map(len, cells)) > MAX_LINE_CHARACTERS:
            limit = f"{MAX_LINE_CHARACTERS:,} characters"
            raise _over_limit(path, f"a cell in row {number} is longer than", limit)
        yield number, cells


def _refuse_oversized(path: FilePath, content: io.BytesIO) -> None:
    size = packed = content.tell()
    if packed <= MAX_WORKBOOK_BYTES:
        archive = zipfile.ZipFile(content)
        size = sum(part.file_size for part in archive.infolist())
    if size > min(MAX_WORKBOOK_BYTES, max(_HARMLESS_BYTES, MAX_EXPANSION * packed)):
        limit = f"{MAX_EXPANSION} times its size, or of {MAX_WORKBOOK_BYTES:,} bytes"
        raise _over_limit(path, "the workbook unpacks to over", limit)
    for part in archive.infolist():
        with archive.open(part) as stream:
            _refuse_deep(path, stream)


def _refuse_deep(path: FilePath, part: IO[bytes]) -> None:
    """openpyxl would build the whole tree of elements that it does not know."""
    parser, depth = expat.ParserCreate(), 0

    def start(name: str, attributes: object) -> None:
        nonlocal depth
        depth += 1
        if depth > MAX_DEPTH:
            raise _over_limit(path, "its XML is nested deeper than", f"{MAX_DEPTH} levels")

    def end(name: str) -> None:
        nonlocal depth
        depth -= 1

    parser.ordered_attributes = True  # a list is quicker to make than a dict
    parser.StartElementHandler, parser.EndElementHandler = start, end
    with suppress(expat.ExpatError):  # a picture, or a fault that openpyxl will name
        for block in iter(partial(part.read, 1 << 20), b""):
            parser.Parse(block)


def _over_limit(path: FilePath, cause: str, limit: str) -> DataError:
    return DataError(f"{cause} the limit of {limit}", "Save it as CSV.", file=display_name(path))


def cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


@contextmanager
def workbook_errors(path: FilePath) -> Iterator[None]:
    try:
        yield
    except MtqeError:
        raise
    except Exception as error:  # openpyxl raises whatever its zip and XML parsers do
        raise DataError(
            f"this is not a readable xlsx workbook ({error})",
            "Open it in a spreadsheet and save it again as xlsx or CSV.",
            file=display_name(path),
        ) from None
