"""The judgments file of this toolkit, and other tables mapped onto its columns."""

import numpy as np

from ..errors import DataError, quoted
from ..io.tables import column_key, parse_number
from ..stats.arrays import Ints
from ..stats.wins import LOSS, TIE, WIN
from .judgments import NO_SCREEN
from .names import name_key
from .read_options import ReadOptions
from .records import Records
from .rows import Rows, each

_VERDICTS = {
    **dict.fromkeys(["yes", "y", "true", "correct"], 1),
    **dict.fromkeys(["no", "n", "false", "incorrect", "wrong"], 0),
}
_TIES = {"tie", "tied", "draw", "equal", "same", "="}
_SIDES = {"first": WIN, "second": LOSS, "tie": TIE}
_UNKNOWN = -1


def read_judgment_table(records: Records, rows: Rows) -> None:
    if "winner" in rows and "system" not in rows and "versus" not in rows:
        rows = _with_the_two_systems(records, rows)
    if rows.filled("versus").any() and "winner" not in rows:
        rows.require("winner")
    answered = rows.filled("correct") | rows.filled("winner") | rows.filled("rank")
    rows = records.leave_out(rows, ~answered, "rows", "they hold no verdict, winner or rank")
    rows.require("sentence", "system")
    if "document" in records.options.columns:
        rows = rows.with_documents()
    rows.refuse(
        rows.filled("rank") & rows.filled("winner"),
        lambda _: "the row has both a winner and a rank",
        "Give one of the two.",
    )
    for role, read in (("correct", _verdicts), ("winner", _choices), ("rank", _ranks)):
        if (filled := rows.filled(role)).any():
            read(records, rows.only(filled))


def _verdicts(records: Records, rows: Rows) -> None:
    words = records.options.words
    meanings = _VERDICTS | {
        name_key(words[meaning]): value
        for meaning, value in (("correct", 1), ("wrong", 0))
        if meaning in words
    }
    correct = each(rows["correct"], lambda text: meanings.get(name_key(text), _bit(text)), np.int8)
    rows.refuse(
        correct == _UNKNOWN,
        lambda row: f"the verdict {quoted(row['correct'])} is unknown",
        "Write 1 or 0, yes or no, true or false.",
    )
    records.add_verdicts(rows, correct)


def _bit(text: str) -> int:
    try:
        return {0.0: 0, 1.0: 1}[parse_number(text)]
    except (ValueError, KeyError):
        return _UNKNOWN


def _choices(records: Records, rows: Rows) -> None:
    rows.require("versus")
    first, second, winner = (records.system_keys(rows, r) for r in ("system", "versus", "winner"))
    rows.refuse(
        first == second,
        lambda row: f"{quoted(row['system'])} is compared with itself",
        "Correct system or versus.",
    )
    by_word = _outcomes(rows, _given_outcomes(records.options))
    # What --word says comes first, since the systems themselves may be called 1 and 2.
    outcome = np.select(
        [by_word != _UNKNOWN, winner == first, winner == second],
        [by_word, WIN, LOSS],
        _outcomes(rows, _usual_outcomes(records.options)),
    ).astype(np.int8)
    rows.refuse(
        outcome == _UNKNOWN,
        lambda row: (
            f"the winner {quoted(row['winner'])} is neither {quoted(row['system'])}"
            f" nor {quoted(row['versus'])}"
        ),
        "Write one of the two, or tie.",
    )
    records.add_choices(rows, outcome, np.full(len(rows), NO_SCREEN, dtype=np.int32))


def _outcomes(rows: Rows, meanings: dict[str, int]) -> Ints:
    return each(rows["winner"], lambda text: meanings.get(column_key(text), _UNKNOWN), np.int8)


def _given_outcomes(options: ReadOptions) -> dict[str, int]:
    return {
        column_key(word): _SIDES[name] for name, word in options.words.items() if name in _SIDES
    }


def _usual_outcomes(options: ReadOptions) -> dict[str, int]:
    """A tie, or a side by the title of its column."""
    titles = {options.columns.get("system"): WIN, options.columns.get("versus"): LOSS}
    sides = {column_key(title): outcome for title, outcome in titles.items() if title}
    return dict.fromkeys(_TIES, TIE) | sides


def _with_the_two_systems(records: Records, rows: Rows) -> Rows:
    """A test of two systems often has a column for the winner alone."""
    words = records.options.words
    if "first" in words and "second" in words:
        systems = [words["first"], words["second"]]
    else:
        named = _usual_outcomes(records.options) | _given_outcomes(records.options)
        winners = [
            text for text in rows["winner"].unique() if text and column_key(text) not in named
        ]
        systems = list({records.names.key(text): text for text in winners}.values())
    if len(systems) != 2:
        raise DataError(
            "there are no system and versus columns, and the winners are not just two names"
            f" ({', '.join(map(quoted, systems[:5]))})",
            "Name the columns with --column, or the two systems with --word first=A"
            " --word second=B.",
            file=rows.table.name,
        )
    return rows.with_cells("system", systems[0]).with_cells("versus", systems[1])


def _ranks(records: Records, rows: Rows) -> None:
    rows.refuse(
        rows.numbers("rank") < 1,
        lambda row: f"the rank is {quoted(row['rank'])}",
        "Number from 1, the best.",
    )
    # Which rows make up one ranking is settled once all the files are in.
    records.add_ranks(rows, np.full(len(rows), NO_SCREEN, dtype=np.int32))
