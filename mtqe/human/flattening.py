"""Results as rows of plain values, for CSV and the like."""

from collections.abc import Iterable, Mapping
from typing import Any


def flat_rows(results: Iterable[Any], table: str) -> list[dict[str, Any]]:
    """One of the results' lists as rows with the same plain columns."""
    rows = []
    for result in results:
        lead = {"language_pair": result["language_pair"]} | result["subset"]
        if table == "domains":
            found = [{"domain": d["domain"], **row} for d in result[table] for row in d["systems"]]
        elif table == "tasks":
            wmt = ("wmt_kappa_inter", "wmt_kappa_intra")
            found = [
                row | {key: result[key] if row["task"] == "comparisons" else None for key in wmt}
                for row in result[table]
            ]
        else:
            found = result[table]
        rows += [lead | _flattened(row) for row in found]
    columns = dict.fromkeys(key for row in rows for key in row)
    return [{column: row.get(column) for column in columns} for row in rows]


def _flattened(row: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat = {}
    for key, value in row.items():
        if key.endswith(("interval", "_range")):
            stem = prefix + key.removesuffix("interval").removesuffix("range")
            flat[stem + "low"], flat[stem + "high"] = value or (None, None)
        elif key in ("mark", "indirect"):
            flat |= _flattened(value or {}, f"{key}_")
        else:
            flat[prefix + key] = value
    return flat
