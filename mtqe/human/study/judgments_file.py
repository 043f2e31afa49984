"""Answers as a judgments file, and that file read back, so that rewriting it loses nothing."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from ...errors import DataError
from ...io.lines import FilePath
from ...io.tables import read_table
from ...io.text import spreadsheet_text
from ..judgments import UNSEEN_SUFFIX
from .answers import Answer, Slot, iso_time
from .key import ANALYSIS
from .sheets import FIRST, SECOND, TASKS, TIE, YES

ITEM_COLUMN = "sheet_item"
_REMEDY = "Write to another path with -o."


class Row(NamedTuple):
    """In a comparison, `system` was shown first and `versus` second."""

    sentence: str
    domain: str
    judge: str
    system: str
    correct: str = ""
    versus: str = ""
    winner: str = ""
    sheet_item: str = ""
    answered_at: str = ""
    comment: str = ""


def judgment_rows(slot: Slot, answer: Answer) -> Iterator[Row]:
    """All that one answer says."""

    def row(sentence: str, system: str, **cells: str) -> Row:
        return Row(sentence, slot.key.sentences[sentence].domain, slot.judge, system, **cells)

    item = slot.item
    origin = {"sheet_item": item.id, "answered_at": answer.time, "comment": answer.comment}
    for first, *second in item.systems:
        if slot.key.step == ANALYSIS:
            yield row(item.sentence, first, correct=str(int(answer.value == YES)), **origin)
        else:
            winner = {FIRST: first, SECOND: second[0], TIE: TIE}[answer.value]
            yield row(item.sentence, first, versus=second[0], winner=winner, **origin)
    for sentence, system, versus in item.ties:
        yield row(sentence, system, versus=versus, winner=TIE, sheet_item=item.id + UNSEEN_SUFFIX)


def judgments_text(rows: Iterable[Row]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(Row._fields)
    writer.writerows(map(spreadsheet_text, row) for row in rows)
    return text.getvalue()


def read_collected(path: FilePath, slots: Mapping[str, Slot], *, trusted: bool) -> list[Answer]:
    """The answers in an earlier output. A file with anything else in it is refused."""
    try:
        table = read_table(path, lambda titles: titles == set(Row._fields), "")
    except DataError:
        raise DataError(
            "already exists, and is not an earlier output of collect", _REMEDY, file=path
        ) from None

    @lru_cache(maxsize=10_000)  # one item can give thousands of rows, which lie close together
    def values_by_judgment(id: str) -> dict[tuple[str, ...], str]:
        values = TASKS[slots[id].key.step].answers if id in slots else ()
        return {
            _judgment(row): value
            for value in values
            for row in judgment_rows(slots[id], Answer(id, value, table.name, 0))
        }

    answers = []
    for line, *cells in table.frame[list(Row._fields)].itertuples():
        row = Row(*cells)
        id, time = row.sheet_item.removesuffix(UNSEEN_SUFFIX), iso_time(row.answered_at)
        if (value := values_by_judgment(id).get(_judgment(row))) is None:
            raise table.error(
                line, "this row is from no sheet of the study, and would be overwritten", _REMEDY
            )
        if id == row.sheet_item:
            answers.append(Answer(id, value, table.name, line, row.comment, time, trusted))
    return answers


def _judgment(row: Row) -> tuple[str, ...]:
    return tuple(map(spreadsheet_text, row._replace(answered_at="", comment="")))
