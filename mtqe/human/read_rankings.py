"""WMT's ranking files (pairwise, five-way and collapsed) and Appraise's XML."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from xml.parsers import expat

import numpy as np
import pandas as pd

from ..errors import DataError, quoted
from ..io.tables import MAX_ROWS, MAX_TABLE_CHARACTERS, Table, table_from_rows
from ..stats.arrays import Ints
from ..stats.groups import group_codes
from ..stats.wins import TIE
from .read_judgment_table import system_keys
from .records import Records
from .rows import Rows, title_key

MAX_XML_DEPTH = 50
_BLANK = "they were left blank or skipped"
_XML_COLUMNS = (
    "source_language",
    "target_language",
    "sentence",
    "judge",
    "screen",
    "system",
    "rank",
)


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
        key, ranked = system_keys(records, side, "system"), side.numbers("rank") > 0
        named = side.filled("system")
        repeated = np.any([key == earlier for earlier in seen], axis=0) & ranked & named
        seen.append(np.where(ranked, key, -1))
        records.leave_out(side, named & ~ranked, "ranks", _BLANK)
        records.leave_out(side, repeated, "ranks", "the system is in the ranking twice")
        kept = named & ranked & ~repeated
        _add_ranks(records, side.only(kept), screen[kept])


def _read_pairs(records: Records, rows: Rows, columns: list[tuple[str, str]]) -> None:
    (system, rank), (versus, other_rank) = columns
    rows = rows.with_roles(system=system, versus=versus, rank=rank, other_rank=other_rank)
    ranked = (rows.numbers("rank") > 0) & (rows.numbers("other_rank") > 0)
    rows = records.leave_out(rows, ~ranked, "comparisons", _BLANK)
    rows.require("system", "versus")
    same = system_keys(records, rows, "system") == system_keys(records, rows, "versus")
    rows = records.leave_out(rows, same, "comparisons", "they set a system against itself")
    places = (records.codes(rows, role) for role in ("sentence", "judge", "screen"))
    screen = records.new_screens(group_codes(*places))
    row = np.arange(len(rows))
    _find_joined(records, [rows, rows.with_roles(system=versus)], [row, row], _plus_parts)
    records.add(
        "choices",
        rows,
        first=records.codes(rows, "system"),
        second=records.codes(rows, "versus"),
        outcome=(np.sign(rows.numbers("other_rank") - rows.numbers("rank")) + TIE).astype(np.int8),
        screen=screen,
    )


def _add_ranks(records: Records, rows: Rows, screen: Ints) -> None:
    system = records.codes(rows, "system")
    records.add("ranks", rows, system=system, rank=rows.numbers("rank"), screen=screen)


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
    twice = pd.Series(group_codes(screen, system_keys(records, rows, "system"))).duplicated()
    rows = records.leave_out(rows, twice.to_numpy(), "ranks", "the system is in the ranking twice")
    screen = records.new_screens(screen[~twice.to_numpy()])
    # WMT joins names with commas, and other campaigns with spaces.
    sign = next((s for s in ", +" if rows.matching("system", re.escape(s)).any()), ",")
    _find_joined(records, [rows], [screen], lambda label: label.split(sign.strip() or None))
    _add_ranks(records, rows, screen)


def appraise_xml_table(name: str, blocks: Iterable[str | bytes]) -> Table:
    """One row for each `<translation>`, and one with no system for a ranking that has none."""
    parser = expat.ParserCreate()
    stack: list[dict[str, str]] = [{}]
    found: list[tuple[int, Sequence[str]]] = []

    def refuse(cause: str, remedy: str) -> None:
        raise DataError(cause, remedy, file=name, line=parser.CurrentLineNumber)

    def add_row(context: dict[str, str]) -> None:
        found.append((parser.CurrentLineNumber, [context.get(key, "") for key in _XML_COLUMNS]))

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(stack) > MAX_XML_DEPTH or parser.CurrentByteIndex > MAX_TABLE_CHARACTERS:
            refuse("the XML is nested too deeply or is too large", "Give an export of Appraise.")
        if len(found) > MAX_ROWS:
            refuse(f"there are over {MAX_ROWS:,} ranks, which is the limit", "Split the file.")
        context = stack[-1] | _xml_context(tag, attributes, stack[-1], len(found))
        stack.append(context)
        if tag == "translation" and "screen" in context:
            if not context["system"]:
                refuse("the translation names no system", "Export it with the system attribute.")
            add_row(context)

    def end(tag: str) -> None:
        context = stack.pop()
        if tag in ("ranking-item", "ranking-result") and context["screen"] == str(len(found)):
            add_row(context)

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.EntityDeclHandler = lambda entity, *_: refuse(
        f"the XML declares an entity ({quoted(entity)})", "Give an export of Appraise."
    )
    try:
        for block in blocks:
            parser.Parse(block)
        parser.Parse(b"", True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        if isinstance(error, DataError):
            raise
        cause = expat.ErrorString(error.code) if isinstance(error, expat.ExpatError) else error
        refuse(f"the XML is broken ({cause})", "Export it again.")
    if not found:
        raise DataError(
            "the XML holds no ranking", "Give Appraise's export of a ranking task.", file=name
        )
    return table_from_rows(name, _XML_COLUMNS, found)


def _xml_context(
    tag: str, attributes: dict[str, str], outer: dict[str, str], rows: int
) -> dict[str, str]:
    """What an element settles for the translations inside it."""
    given = {title_key(key): value for key, value in attributes.items()}
    if tag == "translation":
        return {"system": given.get("system", ""), "rank": given.get("rank", "")}
    names = {"sourcelanguage": "source_language", "targetlanguage": "target_language"}
    context = {names[key]: value for key, value in given.items() if key in names}
    if tag == "ranking-task":
        context["sentence"] = given.get("id", "")
    if tag in ("ranking-item", "ranking-result"):
        own = " ".join(given[key] for key in ("docid", "id") if key in given)
        context |= {
            "sentence": given.get("srcid") or outer.get("sentence") or own,
            "judge": given.get("user", ""),
            "screen": str(rows),
        }
    return context
