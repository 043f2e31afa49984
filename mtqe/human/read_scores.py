"""Scores: WMT's direct assessment, Appraise's DA and ESA exports, and any `score` column."""

import re
from collections.abc import Sequence
from itertools import islice

import numpy as np
import pandas as pd

from ..errors import quoted
from ..io.tables import Table, table_from_rows
from ..stats.arrays import Bools
from ..stats.groups import group_codes
from .judgments import ScoreKind
from .records import Records
from .rows import Rows, title_key

_MAX_SCORE = 1_000_000_000
_COUNTED_TYPES = "tgt|chk|system|repeat"
_CONTROL_TYPES = "bad|ref|bad.?ref"
_APPRAISE_TITLES = ("username", "system", "itemid", "itemtype", "srclang", "trglang", "score")
_LATER_COLUMNS = {
    "isdocumentlevelscore": re.compile("true|false", re.IGNORECASE),
    "errorspans": re.compile(r"\[.*\]|\{.*\}", re.DOTALL),
}
_TIMESTAMP = re.compile(r"\d{10}([.,]\d*)?|\d{13}")


def appraise_titles(cells: Sequence[str]) -> list[str] | None:
    """The header for a row of Appraise's export, which has none.

    Its versions agree on the first seven columns. The rest are known by what they hold.
    """
    cells = [cell.strip() for cell in cells]
    if len(cells) < 7 or not re.fullmatch("tgt|chk|bad|ref", cells[3], re.IGNORECASE):
        return None
    later = [
        next((title for title, form in _LATER_COLUMNS.items() if form.fullmatch(cell)), "")
        for cell in cells[7:]
    ]
    times = [place for place, cell in enumerate(cells[7:]) if _TIMESTAMP.fullmatch(cell)]
    if times:
        later[times[:2][-1]] = "endtime"
    if later and not later[0] and 0 not in times:
        later[0] = "docid"
    if later[:2] == ["docid", "isdocumentlevelscore"] and times[:1] == [3]:
        later[2] = "errorspans"  # which may be empty in this row
    named = [title if title not in later[:place] else "" for place, title in enumerate(later)]
    return [*_APPRAISE_TITLES, *named]


def spaced_table(name: str, lines: list[str]) -> Table | None:
    """WMT's direct assessment files, whose rows mix tabs and spaces. None for any other file."""
    for skipped, line in enumerate(lines[:100]):
        titles = line.split()
        if {"workerid", "sysid", "score"} <= set(map(title_key, titles)):
            body = (_spaced_cells(text, len(titles)) for text in islice(lines, skipped + 1, None))
            return table_from_rows(name, _spaced_cells(line, 0), enumerate(body, skipped + 2))
    return None


def _spaced_cells(line: str, width: int) -> list[str]:
    line = line.replace('"', "")
    cells = line.split("\t")
    return cells if len(cells) == width else line.split()


def read_scores(records: Records, rows: Rows) -> None:
    kind = _kind(rows)
    if kind != "scores":
        rows = _without_controls(records, rows)
    unscored = ~rows.filled("score") | rows.matching("score", "^(na|n/a|nan|none|null)$")
    rows = records.leave_out(rows, unscored, "rows", "they hold no score")
    rows.require("sentence", "system")
    rows = rows.with_documents()
    if kind == "esa":
        reason = "the same judge scored the item again later"
        rows = records.leave_out(rows, _superseded(records, rows), "scores", reason)
    score = rows.numbers("score")
    rows.refuse(
        np.abs(score) > _MAX_SCORE,
        lambda row: f"the score {quoted(row['score'])} is over the limit of {_MAX_SCORE:,}",
        "Check that this is the column of scores.",
    )
    if kind == "da":
        rows, score = _one_row_a_system(rows, score)
    records.add_scores(rows, score, kind)


def _kind(rows: Rows) -> ScoreKind:
    if "spans" in rows and rows.matching("spans", r"^[\[{]").any():
        return "esa"
    typed = rows.matching("item_type", f"^({_COUNTED_TYPES})$").any()
    return "da" if typed or rows.titled("workerid") else "scores"


def _without_controls(records: Records, rows: Rows) -> Rows:
    if rows.matching("item_type", f"^({_COUNTED_TYPES})$").any():
        rows.refuse(
            ~rows.matching("item_type", f"^({_COUNTED_TYPES}|{_CONTROL_TYPES})$"),
            lambda row: f"the item type {quoted(row['item_type'])} is unknown",
            "Write TGT for a real item and BAD for a control, or leave it out with --skip.",
        )
    for role, pattern, reason in (
        ("system", "tutorial", "they are tutorial items"),
        ("item_type", f"^({_CONTROL_TYPES})$", "they are quality-control items"),
        ("document_score", "^(true|1)$", "they are for a whole document"),
        ("document", "#(incomplete|dup)|^canary$", "they only fill up a judge's batch"),
    ):
        rows = records.leave_out(rows, rows.matching(role, pattern), "scores", reason)
    return rows


def _superseded(records: Records, rows: Rows) -> Bools:
    """Appraise keeps every submission of a score. WMT24 takes the last."""
    places = (records.codes(rows, role) for role in ("judge", "system", "sentence"))
    item = group_codes(records.part_of(rows), *places)
    time = pd.to_numeric(rows["end_time"].str.replace(",", "."), errors="coerce").to_numpy()
    order = np.argsort(np.nan_to_num(time), kind="stable")
    superseded = np.empty(len(rows), dtype=bool)
    superseded[order] = pd.Series(item[order]).duplicated(keep="last")
    return superseded & rows.filled("judge")


def _one_row_a_system(rows: Rows, score: np.ndarray) -> tuple[Rows, np.ndarray]:
    """Where one score went to several systems with the same output, `a+b`, each gets it."""
    alone = set(rows["system"].unique())
    joined = {name for name in alone if "+" in name and set(name.split("+")) <= alone}
    if not joined:
        return rows, score
    parts = [name.split("+") if name in joined else [name] for name in rows["system"]]
    row = np.repeat(np.arange(len(rows)), [len(names) for names in parts])
    repeated = Rows(Table(rows.table.name, rows.table.frame.iloc[row]), rows.roles)
    return repeated.with_cells("system", np.concatenate(parts).astype(object)), score[row]
