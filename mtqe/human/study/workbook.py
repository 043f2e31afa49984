"""A sheet as an xlsx workbook, with a drop-down for each answer."""

import io
import math

from openpyxl import Workbook
from openpyxl.cell.cell import Cell
from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from .sheets import Sheet, spreadsheet_instructions
from .writing_systems import directions, display_width

_TEXT_WIDTH, _GUIDE_WIDTH, _MAX_WIDTH = 44, 110, 255  # in digits
_LINE_HEIGHT, _MAX_LINES = 17, 24  # in points; a row is at most 409 high
_FILL = 0.85  # how much of a line wrapped words take up


def workbook_bytes(sheet: Sheet) -> bytes:
    book = Workbook()
    book.properties.creator = None
    for style in _styles():
        book.add_named_style(style)
    items = book.worksheets[0]
    items.title = "Items"
    _write_items(items, sheet)
    _add_drop_downs(items, sheet)

    guide = book.create_sheet("Instructions")
    guide.column_dimensions["A"].width = _GUIDE_WIDTH
    lines = spreadsheet_instructions(sheet.task, sheet.instructions).split("\n")
    paragraphs = [line for line in lines if line]
    for row, (text, side) in enumerate(zip(paragraphs, directions(paragraphs), strict=True), 1):
        guide.append([_text_cell(guide, text, side)])
        _fit_row(guide, row, display_width(text), _GUIDE_WIDTH)

    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _write_items(page: Worksheet, sheet: Sheet) -> None:
    page.append([_text_cell(page, title, "title") for title in sheet.header])
    lengths = [
        max(display_width(c.texts[row]) for c in sheet.columns) for row in range(len(sheet.ids))
    ]
    text_width = min(max(_TEXT_WIDTH, math.ceil(max(lengths) / _FILL / _MAX_LINES)), _MAX_WIDTH)
    for row, id in enumerate(sheet.ids):
        _fit_row(page, row + 2, lengths[row], text_width)
        texts = [_text_cell(page, c.texts[row], c.directions[row]) for c in sheet.columns]
        answer, comment = _text_cell(page, "", "answer"), _text_cell(page, "", "ltr")
        page.append([*texts, answer, comment, _text_cell(page, id, "id")])
    for number, width in enumerate([*[text_width] * len(sheet.columns), 19, 20, 17], 1):
        page.column_dimensions[get_column_letter(number)].width = width
    page.freeze_panes = "A2"
    page.auto_filter.ref = page.dimensions  # its buttons sort whole rows
    page.page_setup.orientation = "landscape"
    page.page_setup.fitToPage = True
    page.page_setup.fitToHeight = 0


def _fit_row(page: Worksheet, row: int, length: int, width: int) -> None:
    """Not every spreadsheet makes a row high enough for wrapped text, and then it is cut off."""
    lines = min(max(math.ceil(length / _FILL / width), 1), _MAX_LINES)
    page.row_dimensions[row].height = lines * _LINE_HEIGHT + 1


def _add_drop_downs(page: Worksheet, sheet: Sheet) -> None:
    answers, column = sheet.task.answers, get_column_letter(len(sheet.columns) + 1)
    choice = DataValidation(
        type="list",
        formula1=f'"{",".join(answers)}"',
        allow_blank=True,
        showErrorMessage=True,
        error=f"Choose one of: {', '.join(answers)}.",
    )
    choice.add(f"{column}2:{column}{len(sheet.ids) + 1}")
    page.add_data_validation(choice)
    # The workbook opens on the column's title, where this shows.
    hint = f"{sheet.task.question} Read the Instructions tab first."
    page.add_data_validation(DataValidation(showInputMessage=True, prompt=hint, sqref=f"{column}1"))
    selection = page.sheet_view.selection[0]
    selection.activeCell = selection.sqref = f"{column}1"


def _text_cell(page: Worksheet, text: str, style: str) -> Cell:
    cell = Cell(page, row=1, column=1, value=text or None)
    cell.style = style
    if text:
        cell.data_type = "s"  # openpyxl would store "=..." as a formula, and "#N/A" as an error
        cell.quotePrefix = True  # and it stays text if the judge enters the cell
    return cell


def _styles() -> list[NamedStyle]:
    line = Side("thin", color="BBBBBB")

    def style(name: str, side: str, order: int = 1, fill: str = "", **font: object) -> NamedStyle:
        return NamedStyle(
            name,
            font=Font(name="Calibri", size=12, **font),  # type: ignore[arg-type]
            fill=PatternFill("solid", fgColor=fill) if fill else None,
            border=Border(bottom=line),
            alignment=Alignment(side, "top", wrap_text=True, readingOrder=order),
        )

    return [
        style("ltr", "left"),
        style("rtl", "right", order=2),
        style("title", "left", fill="E4E9F0", bold=True),
        style("answer", "center", fill="FFF6D5", bold=True),
        style("id", "left", color="777777"),
    ]
