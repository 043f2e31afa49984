"""A table's columns under their roles, whatever a tool or a person called them."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from ..errors import DataError
from ..io.tables import Table
from ..stats.arrays import Bools, Floats
from ..stats.groups import first_rows, group_codes
from .read_options import ReadOptions

# Titles for each role, without case or punctuation. Of two in one table, the earlier is taken.
_TITLES = {
    "sentence": "sentence sentenceid globalsegid srcindex segid segmentid segment sid itemid item"
    " lineid srcid docsegid",
    "system": "system systemid sysid systemname sysname sys",
    "judge": "judge judgeid rater raterid annotator annotatorid workerid username userid user"
    " evaluator participantid",
    "domain": "domain domainname",
    "language_pair": "languagepair langpair lp langs",
    "source_language": "srclang sourcelang sourcelanguage inputsrc",
    "target_language": "trglang tgtlang targetlang targetlanguage inputtrg",
    "correct": "correct",
    "versus": "versus vs",
    "winner": "winner",
    "rank": "rank",
    "score": "score rawscore overall",
    "document": "doc docname documentid docid document",
    "category": "category errorcategory errortype",
    "severity": "severity errorseverity",
    "screen": "rankingid",
    "sheet_item": "sheetitem",
    "item_type": "itemtype segmenttype type class",
    "document_score": "isdocumentlevelscore iscompletedocument isdocscore isdoc",
    "spans": "errorspans esaspans spans mqm",
    "end_time": "endtime timeend timestop endtimestamp",
}
# Titles that are too common to trust, with what all the cells under them must look like.
_LANGUAGE = r"[a-z]{2,3}([-_]\w{2,4})?"
_LIKELY = {
    "source_language": ("source src from", _LANGUAGE),
    "target_language": ("target tgt trg to", _LANGUAGE),
    "language_pair": (
        "direction pair languages language lang locale",
        rf"{_LANGUAGE}( ?(-|_|2|-?>|→) ?{_LANGUAGE})?",
    ),
}
_ITEM_TYPE = "tgt|chk|bad|ref"
FRAME_NAME = "the DataFrame"
_PANDAS_HINT = " pandas reads a name such as NA as missing, unless keep_default_na=False."


def title_key(title: str) -> str:
    return re.sub(r"[\W_]+", "", title.casefold()) or title.strip()


def find_roles(titles: Iterable[str], options: ReadOptions) -> dict[str, str]:
    """The title of the column in each role that the header fills."""
    columns = {title_key(title): title for title in titles}
    mapped = {role: title_key(title) for role, title in options.columns.items()}
    roles = {role: columns[key] for role, key in mapped.items() if key in columns}
    for role, known in _TITLES.items():
        free = [key for key in known.split() if key in columns and key not in mapped.values()]
        if free:
            roles.setdefault(role, columns[free[0]])
    return roles


def each(cells: "pd.Series[Any]", function: Callable[[Any], Any], dtype: Any) -> npt.NDArray[Any]:
    """A function of every cell, called once for each distinct value."""
    codes, distinct = pd.factorize(cells)
    return np.array([function(text) for text in distinct.tolist()], dtype=dtype)[codes]


@dataclass(frozen=True)
class Rows:
    table: Table
    roles: dict[str, str]

    def __len__(self) -> int:
        return len(self.table.frame)

    def __contains__(self, role: str) -> bool:
        return role in self.roles

    def __getitem__(self, role: str) -> "pd.Series[str]":
        """A role's cells, which are all empty if the table lacks it."""
        if role in self.roles:
            return self.table.frame[self.roles[role]]
        return pd.Series("", index=self.table.frame.index, dtype=object)

    def titled(self, title: str) -> str | None:
        """The column with this title, in any spelling."""
        found = (name for name in self.table.frame if title_key(str(name)) == title_key(title))
        return next(map(str, found), None)

    def with_roles(self, **roles: str) -> "Rows":
        return Rows(self.table, self.roles | roles)

    def with_roles_by_content(self) -> "Rows":
        """Find languages and control items under unusual titles, lest they be pooled unnoticed."""
        free = [str(title) for title in self.table.frame if title not in self.roles.values()]
        wanted = [
            (role, title, pattern)
            for role, (titles, pattern) in _LIKELY.items()
            for title in free
            # Beside `versus`, a pair is more likely one of systems.
            if title_key(title) in titles.split() and not (title == "pair" and "versus" in self)
        ] + [("item_type", title, _ITEM_TYPE) for title in free if "score" in self]
        found = {}
        for role, title, pattern in wanted:
            cells, fits = self.table.frame[title], re.compile(pattern, re.IGNORECASE).fullmatch
            if len(cells) and fits(cells.iloc[0]) and all(map(fits, cells.unique())):
                found[role] = title
        # Alone, or in MQM's files, a source or a target is text, however short.
        both = {"source_language", "target_language"} <= found.keys() and "severity" not in self
        if not both:
            found = {role: title for role, title in found.items() if not role.endswith("_language")}
        return Rows(self.table, found | self.roles)

    def with_cells(self, role: str, cells: Any) -> "Rows":
        frame, column = self.table.frame, f" {role}"  # no real title starts with a space
        filled = frame.assign(**{column: pd.Series(cells, index=frame.index, dtype=object)})
        return Rows(replace(self.table, frame=filled), self.roles | {role: column})

    def with_documents(self) -> "Rows":
        """Segments may be numbered afresh in each document, so its name joins the sentence's."""
        if "document" not in self:
            return self
        document = self["document"].to_numpy()
        if "item_type" in self:  # Appraise appends the system and other marks after a #
            document = each(self["document"], lambda text: text.partition("#")[0], object)
        item = group_codes(pd.factorize(document)[0], pd.factorize(self["sentence"])[0])
        first = first_rows(item)
        return self.with_cells(
            "sentence", (document[first] + ":" + self["sentence"].to_numpy()[first])[item]
        )

    def only(self, kept: Bools) -> "Rows":
        if kept.all():
            return self
        return Rows(replace(self.table, frame=self.table.frame[kept]), self.roles)

    def filled(self, role: str) -> Bools:
        if role not in self.roles:
            return np.zeros(len(self), dtype=bool)
        return np.asarray(self[role].to_numpy() != "")

    def matching(self, role: str, pattern: str) -> Bools:
        if role not in self.roles:
            return np.zeros(len(self), dtype=bool)
        search = re.compile(pattern, re.IGNORECASE).search
        return each(self[role], lambda text: search(text) is not None, bool)

    def numbers(self, role: str) -> Floats:
        return self.table.numbers(self.roles[role])

    def refuse(self, faulty: Bools, cause: Callable[[dict[str, str]], str], remedy: str) -> None:
        """Raise for the first faulty row, if any. `cause` gets its cells by role."""
        if faulty.any():
            position = int(faulty.argmax())
            row = self.table.frame.iloc[position]
            cells = {role: row[column] for role, column in self.roles.items()}
            raise self.table.error(int(self.table.frame.index[position]), cause(cells), remedy)

    def require(self, *roles: str) -> None:
        for role in roles:
            if role not in self.roles:
                raise DataError(
                    f"there is no {role} column",
                    f"Add one, or name it with --column {role}=TITLE.",
                    file=self.table.name,
                )
            self.refuse(
                ~self.filled(role),
                partial("{0} is empty".format, role),
                "Fill it in, or delete the row." + _PANDAS_HINT * (self.table.name == FRAME_NAME),
            )
