"""CSV, TSV and xlsx tables as people save them, read as text with line numbers."""

import re
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
import numpy.typing as npt
import pandas as pd

from ..errors import DataError, quoted
from .cells import (
    HEADER_SEARCH_ROWS,
    SEPARATORS,
    NumberedRow,
    distinct_keys,
    fit_row,
    is_quoted_tsv,
    line_cells,
    quoted_rows,
)
from .cells import column_key as column_key
from .lines import (
    MAX_LINE_CHARACTERS,
    FilePath,
    can_reread,
    content_suffix,
    display_name,
    line_too_long,
    open_bytes,
    read_lines,
)
from .workbooks import cell_text, read_sheets

MAX_ROWS = 10_000_000
MAX_CELLS = 100_000_000
MAX_TABLE_CHARACTERS = 1_000_000_000
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")

HeaderTest = Callable[[set[str]], bool]
# For a format with no header: the titles of the columns, if these cells are one of its rows.
ColumnNamer = Callable[[Sequence[str]], Sequence[str] | None]


@dataclass(frozen=True)
class Table:
    """`frame` holds stripped text, under `column_key` names, indexed by line number."""

    name: str
    frame: pd.DataFrame

    def error(self, line: int, cause: str, remedy: str = "") -> DataError:
        return DataError(cause, remedy, file=self.name, line=line)

    def numbers(self, column: str) -> npt.NDArray[np.float64]:
        """A column as numbers. An empty cell is NaN."""
        cells = self.frame[column]
        codes, distinct = pd.factorize(cells)
        values, texts = np.empty(len(distinct)), distinct.tolist()
        unclear = _may_group_thousands(texts)

        def refuse(code: int, fault: str, remedy: str) -> DataError:
            line = int(cells.index[int(np.argmax(codes == code))])
            return self.error(line, f"{column} is {quoted(texts[code])}, {fault}", remedy)

        for code, cell in enumerate(texts):
            if cell in unclear:
                raise refuse(
                    code,
                    "which may be thousands or a fraction",
                    "Write thousands with no separator, and fractions with a point.",
                )
            try:
                values[code] = parse_number(cell) if cell else np.nan
            except ValueError:
                raise refuse(code, "not a number", "Write it like 0.25 or 3.") from None
        return values[codes]


def _may_group_thousands(cells: Sequence[str]) -> set[str]:
    """Cells like 1,090 or 1.090, unless the column's other cells show the sign to be decimal."""
    grouped = set(filter(_THOUSANDS.fullmatch, cells))
    plain = "".join(cell for cell in cells if cell not in grouped)
    decimal = {sign for sign in ".," if sign in plain} or {"."}
    return {cell for cell in grouped if cell[-4] not in decimal}


def parse_number(text: str) -> float:
    """A finite number, with a decimal point, a decimal comma or a per cent sign."""
    text = unicodedata.normalize("NFKC", text).strip().replace(",", ".").replace("−", "-")
    value = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    if "_" in text or not np.isfinite(value):
        raise ValueError(text)
    return value


def read_table(
    path: FilePath, is_header: HeaderTest, expected: str, encoding: str = "utf-8"
) -> Table:
    """Read the table under the first row whose column keys pass `is_header`.

    `expected` names those columns, for the message when there is no such row.
    """
    if is_workbook(path):
        tables = workbook_tables(path, is_header, expected)
        if len(tables) > 1:
            raise several_sheets(path, tables)
        return tables.popitem()[1]
    lines = read_table_lines(path, encoding)
    return table_from_lines(display_name(path), lines, is_header, expected)


def first_bytes(path: FilePath) -> bytes:
    """The start of a file's content; nothing for a pipe, which a look would drain."""
    if not can_reread(path):
        return b""
    with open_bytes(path) as stream:
        return stream.read(256)


def is_workbook(path: FilePath) -> bool:
    start = first_bytes(path)
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise DataError(
            "this is an old xls workbook, or one with a password",
            "Save it as xlsx or CSV, with no password.",
            file=path,
        )
    return start.startswith(b"PK\x03\x04") or content_suffix(path) in (".xlsx", ".xlsm")


def read_table_lines(path: FilePath, encoding: str = "utf-8") -> list[str]:
    """All the lines of a file that is within the limits on tables."""
    lines: list[str] = []
    source, characters = read_lines(path, encoding), 0
    while block := list(islice(source, 256)):
        lines += block
        characters += sum(map(len, block))
        if len(lines) > MAX_ROWS or characters > MAX_TABLE_CHARACTERS:
            raise _too_large(display_name(path))
    # Excel for Mac ends rows with CR alone.
    return lines[0].split("\r") if len(lines) == 1 else lines


def table_from_lines(
    name: str,
    lines: list[str],
    is_header: HeaderTest,
    expected: str,
    name_columns: ColumnNamer | None = None,
) -> Table:
    """Blanks the `lines` as it parses them, so that a large file is not in memory twice."""
    if len(longest := max(lines, key=len, default="")) > MAX_LINE_CHARACTERS:
        raise line_too_long(name, lines.index(longest) + 1)
    for skipped, line in enumerate(lines[:HEADER_SEARCH_ROWS]):
        for separator in SEPARATORS:
            cells = line_cells(line, separator)
            if is_header(set(map(column_key, cells))):
                return _parse(name, lines, skipped + 1, separator, cells)
            if name_columns and (titles := name_columns(cells)):
                above = [line_cells(earlier, separator) for earlier in lines[:skipped]]
                return _parse(name, lines, _first_data_row(above, cells), separator, titles)
    raise _no_header(name, expected)


def table_from_rows(name: str, header: Sequence[str], rows: Iterable[NumberedRow]) -> Table:
    """Tidy rows of cells: drop empty rows and repeats of the header, and pad short rows."""
    keys = distinct_keys(name, header)
    width, titles = len(keys), "".join(header)
    numbers: list[int] = []
    columns: list[list[str]] = [[] for _ in keys]
    rows = iter(rows)
    while block := list(islice(rows, 512)):
        kept = []
        for number, cells in block:
            joined = "".join(cells)
            if not joined.strip() or joined == titles:
                continue
            if len(cells) != width:
                cells = fit_row(name, number, cells, width)
            numbers.append(number)
            kept.append(cells)
        for column, values in zip(columns, zip(*kept, strict=True), strict=False):
            column += map(sys.intern, map(str.strip, values))  # most cells repeat
        if len(numbers) > MAX_ROWS or len(numbers) * width > MAX_CELLS:
            raise _too_large(name)
    named = {key: column for key, column in zip(keys, columns, strict=True) if key}
    return Table(name, pd.DataFrame(named, index=np.array(numbers, dtype=np.int64), dtype=object))


def _first_data_row(above: Sequence[Sequence[str]], recognised: Sequence[str]) -> int:
    """With no header, a faulty first row must not pass for a title, and so go unnoticed."""
    filled = sum(map(bool, recognised))
    alike = (
        number
        for number, cells in enumerate(above)
        if sum(map(bool, cells)) > filled / 2 and any(cell.strip().isdigit() for cell in cells)
    )
    return next(alike, len(above))


def _parse(name: str, lines: list[str], first: int, separator: str, header: Sequence[str]) -> Table:
    quotes_all = first > 0 and '"\t"' in lines[first - 1]
    if separator == "\t" and not (quotes_all or is_quoted_tsv(lines, first, len(header))):
        split = (line.split("\t") for line in _drained(lines, first))
        return table_from_rows(name, header, enumerate(split, first + 1))
    rows = quoted_rows(name, _drained(lines, first), first, separator)
    return table_from_rows(name, header, rows)


def _drained(lines: list[str], first: int) -> Iterator[str]:
    for position in range(first, len(lines)):
        line, lines[position] = lines[position], ""
        yield line


def workbook_tables(
    path: FilePath, is_header: HeaderTest, expected: str, name_columns: ColumnNamer | None = None
) -> dict[str, Table]:
    """The table on each sheet that has one, by the sheet's title. There is at least one."""
    name, tables = display_name(path), {}
    for title, rows in read_sheets(path):
        seen: list[NumberedRow] = []
        for number, cells in islice(rows, HEADER_SEARCH_ROWS):
            seen.append((number, cells))
            if is_header(set(map(column_key, cells))):
                tables[title] = table_from_rows(name, cells, rows)
                break
            if name_columns and (titles := name_columns(cells)):
                first = _first_data_row([row for _, row in seen[:-1]], cells)
                tables[title] = table_from_rows(name, titles, chain(seen[first:], rows))
                break
    if not tables:
        raise _no_header(name, expected)
    return tables


def several_sheets(path: FilePath, titles: Iterable[str]) -> DataError:
    return DataError(
        f"several sheets hold such a table ({', '.join(map(quoted, titles))})",
        "Save each as a file of its own.",
        file=display_name(path),
    )


def table_from_frame(name: str, frame: pd.DataFrame) -> Table:
    """A DataFrame as text, with the line numbers that it would have in a CSV file."""
    if any(level is not None and level not in frame.columns for level in frame.index.names):
        frame = frame.reset_index()
    columns = []
    for _, column in frame.items():
        plain = column.map(cell_text, na_action="ignore") if column.dtype == object else column
        codes, distinct = pd.factorize(plain)
        columns.append(np.array([*map(cell_text, distinct.tolist()), ""], dtype=object)[codes])
    rows = enumerate(zip(*columns, strict=True), 2)
    return table_from_rows(name, [str(title) for title in frame.columns], rows)


def _no_header(name: str, expected: str) -> DataError:
    return DataError("no header row was found", f"It needs {expected}.", file=name)


def _too_large(name: str) -> DataError:
    return DataError(
        f"the table is over the limit of {MAX_ROWS:,} rows, {MAX_CELLS:,} cells"
        f" or {MAX_TABLE_CHARACTERS:,} characters",
        "Split it.",
        file=name,
    )
