"""MQM error annotations: one row for each error, or one `No-error` row."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..errors import quoted
from ..stats.groups import first_rows, group_codes
from .records import Records
from .rows import Rows, title_key

# Freitag et al. (2021), then the categories and severities of later releases. The longest match
# wins, and a category beats a severity.
WEIGHTS = {
    "major": 5.0,
    "minor": 1.0,
    "neutral": 0.0,
    "no-error": 0.0,
    "minor/fluency/punctuation": 0.1,
    "non-translation": 25.0,
    "critical": 10.0,
    "trivial": 0.1,
    "source issue": 0.0,
    "accuracy/creative reinterpretation": 0.0,
}
_SERIOUS = {"major", "critical", "nontranslation"}
_SLIGHT = ("minor", "neutral", "noerror", "trivial")
_LANGUAGE = "(ar|cs|de|en|es|et|fi|fr|he|hi|is|it|ja|ko|nl|pl|pt|ro|ru|tr|uk|zh)"
_PAIR_IN_FILE_NAME = re.compile(rf"(?:^|[._-]){_LANGUAGE}[-_]?{_LANGUAGE}(?=[._-])")
_TITLES = "system doc docSegId globalSegId rater source target category severity metadata"

Key = tuple[str, ...]


def mqm_titles(cells: Sequence[str]) -> list[str] | None:
    """The header for an MQM row that comes without one."""
    known = len(cells) in (9, 10) and title_key(cells[8]) in {"major", "minor", "noerror"}
    return _TITLES.split() if known and cells[3].strip().isdigit() else None


def read_mqm(records: Records, rows: Rows) -> None:
    """Give each rating a score, the sum of its penalties, and a verdict: no serious error."""
    if "sentence" not in rows and (number := rows.titled("doc_id")):
        rows = rows.with_roles(sentence=number)
    # These releases say their language pair in the file's name alone.
    match = _PAIR_IN_FILE_NAME.search(Path(rows.table.name).name.lower())
    if match and "language_pair" not in rows and "source_language" not in rows:
        rows = rows.with_cells("language_pair", f"{match[1]}-{match[2]}")
    checks = rows.matching("severity", "^hotw")
    rows = records.leave_out(rows, checks, "annotations", "they are checks of a rater's attention")
    rows.require("sentence", "system")
    rows = rows.with_documents()

    penalty, serious = _penalties(records, rows)
    places = (records.codes(rows, role) for role in ("sentence", "system", "judge"))
    rating = group_codes(records.part_of(rows), *places)
    kept = np.zeros(len(rows), dtype=bool)
    kept[first_rows(rating)] = True
    ratings = rows.only(kept)
    records.add_scores(ratings, np.round(np.bincount(rating, penalty), 9), "mqm")
    correct = (np.bincount(rating, serious) == 0).astype(np.int8)
    records.add_verdicts(ratings, correct)


def _penalties(records: Records, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
    """Each row's penalty, and whether its error is a serious one."""
    given = {_key(name): weight for name, weight in records.options.weights.items()}
    weights = {_key(name): weight for name, weight in WEIGHTS.items()} | given
    kind = group_codes(records.codes(rows, "severity"), records.codes(rows, "category"))
    firsts = first_rows(kind)
    severities = [title_key(text) for text in rows["severity"].to_numpy()[firsts]]
    categories = [_key(text) for text in rows["category"].to_numpy()[firsts]]
    penalty = np.array(
        [_weight(weights, *both) for both in zip(severities, categories, strict=True)]
    )
    rows.refuse(
        np.isnan(penalty)[kind],
        lambda row: f"the severity {quoted(row['severity'])} is unknown",
        "Correct it, or give its penalty with --weight SEVERITY=NUMBER.",
    )
    if "critical" in severities and ("critical",) not in given:
        records.note(rows, "A Critical error costs 10. Releases differ; --weight sets another.")
    named_serious = [
        not _SERIOUS.isdisjoint([severity, *category[:1]])
        for severity, category in zip(severities, categories, strict=True)
    ]
    # A severity of the user's own is known only by its weight.
    as_heavy = (penalty >= weights["major",]) & ~np.isin(severities, _SLIGHT)
    serious = (penalty > 0) & (as_heavy | np.array(named_serious, dtype=bool))
    return penalty[kind], serious[kind]


def _key(name: str) -> Key:
    return tuple(title_key(part) for part in name.split("/") if part.strip())


def _weight(weights: dict[Key, float], severity: str, category: Key) -> float:
    if not severity and category in ((), ("noerror",)):
        return 0.0
    if (severity,) not in weights:
        return np.nan
    for depth in range(len(category), 0, -1):
        if (severity, *category[:depth]) in weights:
            return weights[severity, *category[:depth]]
        if category[:depth] in weights and weights[severity,] > 0:
            return weights[category[:depth]]
    return weights[severity,]
