"""WMT's ranking files (pairwise, five-way and collapsed) and Appraise's rankings."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pandas as pd

from ..stats.arrays import Ints
from ..stats.groups import group_codes
from ..stats.wins import TIE
from .records import Records
from .rows import Rows, title_key

_BLANK = "they were left blank or skipped"
_TWICE = "the system is in the ranking twice"


def ranked_columns(titles: Iterable[str]) -> list[tuple[str, str]]:
    """The titles of each system and of its rank, in the order on the judge's screen."""
    columns = {title_key(title): title for title in titles}
    found = []
    for key, title in columns.items():
        if match := re.fullmatch(r"sys(?:tem)?(\d{1,3})(?:id|name)?", key):
            number = match[1]
            ranks = (f"system{number}rank", f"sys{number}rank", f"rank{number}", f"score{number}a")
            found += [(int(number), title, columns[rank]) for rank in ranks if rank in columns][:1]
    return [(system, rank) for _, system, rank in sorted(found)]


def five_way_titles(cells: Sequence[str]) -> list[str] | None:
    """The header for a five-way row of WMT10 to WMT14 that comes without one."""
    if len(cells) != 21 or not all(re.fullmatch(r"-1|[1-5]", cell.strip()) for cell in cells[16:]):
        return None
    systems = [f"system{n}{part}" for n in range(1, 6) for part in ("Number", "Id")]
    ranks = [f"system{n}rank" for n in range(1, 6)]
    return [
        "srclang",
        "trglang",
        "srcIndex",
        "documentId",
        "segmentId",
        "judgeId",
        *systems,
        *ranks,
    ]


def read_wmt_rankings(records: Records, rows: Rows) -> None:
    columns = ranked_columns(map(str, rows.table.frame.columns))
    if (task := rows.titled("task")) and "source_language" not in rows:  # WMT09's layout
        rows = Rows(rows.table, {"language_pair": task} | rows.roles)
        if "item_type" in rows:
            others = ~rows.matching("item_type", "^rank$")
            rows = records.leave_out(rows, others, "rows", "they are not sentence rankings")
    rows.require("sentence")
    if len(columns) == 2:
        _read_pairs(records, rows, columns)
        return
    screen = records.new_screens(np.arange(len(rows), dtype=np.int32))
    sides = [rows.with_roles(system=system, rank=rank) for system, rank in columns]
    seen: list[Ints] = []
    _find_joined(records, sides, [screen] * len(sides), _plus_parts)
    for side in sides:
        key, ranked = records.system_keys(side, "system"), side.numbers("rank") > 0
        named = side.filled("system")
        repeated = np.any([key == earlier for earlier in seen], axis=0) & ranked & named
        seen.append(np.where(ranked, key, -1))
        records.leave_out(side, named & ~ranked, "ranks", _BLANK)
        records.leave_out(side, repeated, "ranks", _TWICE)
        kept = named & ranked & ~repeated
        records.add_ranks(side.only(kept), screen[kept])


def _read_pairs(records: Records, rows: Rows, columns: list[tuple[str, str]]) -> None:
    (system, rank), (versus, other_rank) = columns
    rows = rows.with_roles(system=system, versus=versus, rank=rank, other_rank=other_rank)
    ranked = (rows.numbers("rank") > 0) & (rows.numbers("other_rank") > 0)
    rows = records.leave_out(rows, ~ranked, "comparisons", _BLANK)
    rows.require("system", "versus")
    same = records.system_keys(rows, "system") == records.system_keys(rows, "versus")
    rows = records.leave_out(rows, same, "comparisons", "they set a system against itself")
    places = (records.codes(rows, role) for role in ("sentence", "judge", "screen"))
    screen = records.new_screens(group_codes(*places))
    row = np.arange(len(rows))
    _find_joined(records, [rows, rows.with_roles(system=versus)], [row, row], _plus_parts)
    outcome = np.sign(rows.numbers("other_rank") - rows.numbers("rank")) + TIE
    records.add_choices(rows, outcome.astype(np.int8), screen)


def _plus_parts(label: str) -> list[str]:
    return label.split("+")


def _find_joined(
    records: Records, sides: list[Rows], screens: list[Ints], split: Callable[[str], list[str]]
) -> None:
    """Register the labels that join several systems.

    `base+bt` is one system's name, not two, if some screen shows it beside `base` or `base+lm`,
    or if neither part ever comes without the other.
    """
    labels = pd.concat([side["system"] for side in sides])
    label, distinct = pd.factorize(labels)
    parts = [[part.strip() for part in split(text)] for text in distinct.tolist()]
    parts = [list(dict.fromkeys(names)) if all(names) else [] for names in parts]
    if all(len(names) < 2 for names in parts):
        return
    part_codes = pd.Series([list(map(records.code, names)) for names in parts]).explode().dropna()
    shown = pd.DataFrame({"screen": np.concatenate(screens), "label": label}).drop_duplicates()
    shown = shown.join(part_codes.astype(np.int32).rename("part"), on="label", how="inner")
    if shown.duplicated(["screen", "part"]).any():
        return  # so the file does not join names with this sign
    labels_with = Counter(name for names in parts for name in names)
    for text, names in zip(distinct.tolist(), parts, strict=True):
        if len(names) > 1 and any(labels_with[name] > 1 for name in names):
            records.joined[records.code(text)] = tuple(map(records.code, names))


def read_appraise_rankings(records: Records, rows: Rows) -> None:
    """Takes the table that `appraise_xml_table` makes."""
    rows = records.leave_out(rows, ~rows.filled("system"), "rankings", _BLANK)
    rows = records.leave_out(rows, ~(rows.numbers("rank") > 0), "ranks", _BLANK)
    screen = group_codes(records.codes(rows, "screen"))
    twice = pd.Series(group_codes(screen, records.system_keys(rows, "system"))).duplicated()
    rows = records.leave_out(rows, twice.to_numpy(), "ranks", _TWICE)
    screen = records.new_screens(screen[~twice.to_numpy()])
    # WMT joins names with commas, and other campaigns with spaces.
    sign = next((s for s in ", +" if rows.matching("system", re.escape(s)).any()), ",")
    _find_joined(records, [rows], [screen], lambda label: label.split(sign.strip() or None))
    records.add_ranks(rows, screen)
