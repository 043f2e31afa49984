"""Appraise's XML export of rankings, as a table."""

from collections.abc import Iterable, Sequence
from xml.parsers import expat

from ..errors import DataError, quoted
from ..io.tables import MAX_ROWS, MAX_TABLE_CHARACTERS, Table, table_from_rows
from .rows import title_key

MAX_XML_DEPTH = 50
_XML_COLUMNS = (
    "source_language",
    "target_language",
    "sentence",
    "judge",
    "screen",
    "system",
    "rank",
)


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
            limits = f"{MAX_XML_DEPTH} levels and {MAX_TABLE_CHARACTERS:,} bytes"
            refuse(
                f"the XML is nested too deeply or is too large: the limits are {limits}",
                "Give an export of Appraise.",
            )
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
