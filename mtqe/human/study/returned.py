"""The answers on a sheet that came back. Rows are known by id, never by place or file name."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby

from ...errors import DataError, quoted
from ...io.lines import FilePath
from ...io.tables import Table, column_key
from .answers import Answer, Slot, iso_time
from .blinding import CODE_LENGTH, ID_PATTERN
from .segments import tidy
from .sheet_tables import sheet_tables
from .sheets import COMMENT_COLUMN, ID_COLUMN, TASKS, TIME_COLUMN
from .spellings import parse_answer

_SORTED_BY_CHANCE = 0.005

_Row = tuple[int, Slot, Mapping[str, str]]  # line number, item, cells by title


def read_sheet(path: FilePath, slots: Mapping[str, Slot], *, trusted: bool) -> list[Answer]:
    """The answers in one file. A `trusted` one is not doubted for how its answers are ordered."""
    answers = []
    for table in sheet_tables(path, slots):
        titles = _answer_titles(table)
        rows = _known_rows(table, titles, slots)
        given = [answer for row in rows if (answer := _answer(table, titles, row, trusted))]
        if given:
            _refuse_moved_texts(table, rows)
        if not trusted and _looks_sorted_alone(given):
            raise DataError(
                "the answers are in sorted order but the rows are not, "
                "so the answer column seems to have been sorted alone",
                "Ask for a copy from before the sort. If the answers are right as they stand, "
                f"add --trust {table.name}",
                file=table.name,
            )
        answers += given
    return answers


def _answer_titles(table: Table) -> list[str]:
    columns = list(table.frame.columns)
    titles = [title for title in columns if re.match(r"(correct|better|answer)(?![a-z])", title)]
    if not titles or ID_COLUMN not in columns:
        raise DataError(
            f"the column of {'ids' if titles else 'answers'} is missing or renamed",
            "Restore it from the sheet as it was sent.",
            file=table.name,
        )
    return titles


def _known_rows(table: Table, titles: Sequence[str], slots: Mapping[str, Slot]) -> list[_Row]:
    rows: list[_Row] = []
    columns = list(table.frame.columns)
    for line, *values in table.frame.itertuples():
        cells = dict(zip(columns, values, strict=True))
        id = cells[ID_COLUMN].lower()
        if id in slots:
            rows.append((line, slots[id], cells))
        elif id != ID_COLUMN and (ID_PATTERN.fullmatch(id) or any(map(cells.get, titles))):
            raise _unknown_id(table, line, id, slots)
    return rows


def _answer(table: Table, titles: Sequence[str], row: _Row, trusted: bool) -> Answer | None:
    line, slot, cells = row
    task = TASKS[slot.key.step]
    cell = cells.get(column_key(task.answer_column), cells[titles[0]])
    comment = cells.get(COMMENT_COLUMN, "")
    if not cell:
        if parse_answer(slot.key.step, comment) is None:
            return None
        raise table.error(
            line, "the answer is in the comment column", f"Move it to {quoted(task.answer_column)}."
        )
    if (value := parse_answer(slot.key.step, cell)) is None:
        raise table.error(
            line,
            f"{quoted(cell)} is not an answer",
            f"Write {', '.join(task.answers)}, or nothing to leave the item out.",
        )
    time = iso_time(cells.get(column_key(TIME_COLUMN), ""))
    remark = tidy(comment.replace("\n", " "))
    return Answer(slot.item.id, value, table.name, line, remark, time, trusted)


def _unknown_id(table: Table, line: int, id: str, slots: Mapping[str, Slot]) -> DataError:
    if ID_PATTERN.fullmatch(id) and not any(known.startswith(id[:CODE_LENGTH]) for known in slots):
        return table.error(
            line,
            "this sheet belongs to another study",
            "Leave it out, or name its own study with --study.",
        )
    cause = f"the id {quoted(id)} is not one of this study's" if id else "this answer has no id"
    return table.error(line, cause, "Restore the id from the sheet as it was sent.")


def _refuse_moved_texts(table: Table, rows: Sequence[_Row]) -> None:
    """A text that was edited or garbled does no harm. One from another row or column does."""
    sent = {_gist(text) for _, slot, _ in rows for text in slot.key.texts(slot.item)} - {""}
    for line, slot, cells in rows:
        titles = TASKS[slot.key.step].text_columns
        for title, text in zip(titles, slot.key.texts(slot.item), strict=True):
            found = _gist(cells.get(column_key(title), ""))
            if found in sent and found != _gist(text):
                raise table.error(
                    line,
                    f"the {title} belongs with another id, so some columns were sorted or moved "
                    "without the rest, and the answers cannot be matched to their items",
                    "Undo that, or ask for a copy from before it.",
                )


def _gist(text: str) -> str:
    """A text without the guard against formulas. Nothing for a number, which gets reformatted."""
    return " ".join(text.lstrip("'").split()) if any(map(str.isalpha, text)) else ""


def _looks_sorted_alone(answers: Sequence[Answer]) -> bool:
    """Whether shuffled items, in their first order, have answers too well grouped for chance."""
    ids, values = [answer.id for answer in answers], [answer.value for answer in answers]
    counts = Counter(values)
    if ids != sorted(ids) or any(answer.time for answer in answers):
        return False
    if len(list(groupby(values))) > len(counts):
        return False
    # As logarithms: exact factorials of a long sheet take more than linear time.
    grouped = sum(math.lgamma(count + 1) for count in (len(counts), *counts.values()))
    return grouped - math.lgamma(len(values) + 1) < math.log(_SORTED_BY_CHANCE)
