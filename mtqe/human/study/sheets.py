"""What a judge receives. The writers get a `Sheet`, which holds nothing that names a system."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files

from ...io.text import spreadsheet_text
from .key import ANALYSIS, HUMAN, PANEL, Key
from .names import file_stem
from .writing_systems import directions, glyph_language

YES, NO = "yes", "no"
FIRST, SECOND, TIE = "1", "2", "tie"
ID_COLUMN, COMMENT_COLUMN, TIME_COLUMN = "id", "comment", "answered at"


@dataclass(frozen=True)
class Task:
    """The question of one step, and the columns that it is asked in."""

    question: str
    text_columns: tuple[str, ...]
    answer_column: str
    answers: tuple[str, ...]


TASKS: Mapping[str, Task] = {
    ANALYSIS: Task(
        "Is the structure of the translation correct?",
        ("source", "reference", "translation"),
        "correct (yes/no)",
        (YES, NO),
    ),
    PANEL: Task(
        "Which translation reads better?",
        ("source", "translation 1", "translation 2"),
        "better (1/2/tie)",
        (FIRST, SECOND, TIE),
    ),
}


@dataclass(frozen=True)
class Column:
    title: str
    texts: tuple[str, ...]
    directions: tuple[str, ...]
    language: str


@dataclass(frozen=True)
class Sheet:
    judge: str
    name: str
    step: str
    instructions: str
    ids: tuple[str, ...]
    columns: tuple[Column, ...]

    @property
    def task(self) -> Task:
        return TASKS[self.step]

    @property
    def header(self) -> list[str]:
        return sheet_header(self.step, [column.title for column in self.columns])


def sheet_header(step: str, text_titles: Sequence[str]) -> list[str]:
    # The answer lies between the texts and the id, so a sort that leaves it behind parts those
    # two as well, and `collect` can tell.
    return [*text_titles, TASKS[step].answer_column, COMMENT_COLUMN, ID_COLUMN]


def text_columns(key: Key) -> list[str]:
    """The titles of the texts that a round shows: no reference where the study has none."""
    titles = TASKS[key.step].text_columns
    return [title for title in titles if title != "reference" or HUMAN in key.anchors]


def default_instructions(step: str) -> str:
    return (files(__package__) / "templates" / f"{step}.txt").read_text(encoding="utf-8").strip()


def make_sheet(key: Key, judge: str, instructions: str) -> Sheet:
    items = key.sheets[judge]
    by_column = zip(*map(key.texts, items), strict=True)
    columns = (
        Column(title, texts, tuple(directions(texts)), glyph_language(texts))
        for title, texts in zip(TASKS[key.step].text_columns, by_column, strict=True)
        if title in text_columns(key)
    )
    name = f"{file_stem(judge)}-{key.name}"
    ids = tuple(item.id for item in items)
    return Sheet(judge, name, key.step, instructions, ids, tuple(columns))


def spreadsheet_instructions(task: Task, instructions: str) -> str:
    answers = f"{', '.join(task.answers[:-1])} or {task.answers[-1]}"
    return (
        f"{task.question}\n\n{instructions}\n\n"
        f"Answer {answers} in the column after the texts. Leave the texts and the ids as "
        "they are, and if you sort, sort whole rows. Then save the file and send it back.\n"
    )


def csv_bytes(sheet: Sheet) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(sheet.header)
    for id, *texts in zip(sheet.ids, *(column.texts for column in sheet.columns), strict=True):
        writer.writerow([*map(spreadsheet_text, texts), "", "", id])
    return text.getvalue().encode("utf-8-sig")  # without a BOM, Excel assumes a legacy encoding
