"""What the readers of all formats add to, file after file."""

from collections import Counter, defaultdict

import numpy as np
import pandas as pd

from ..errors import DataError
from ..stats.arrays import Bools, Ints
from ..stats.groups import first_rows, group_codes
from .judgments import NO_SCREEN, ScoreKind
from .names import SystemNames, name_key
from .read_options import ReadOptions
from .rows import Rows, each

Part = tuple[str, ...]  # a language pair, then the value of each `by` column


class Records:
    """Frames like those of `Judgments`, with every name as its position in `texts`.

    They also have the columns part, domain, sheet_item, file and line, and lack `seen`.
    """

    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self.names = SystemNames(options)
        self.texts: dict[str, int] = {}
        self.parts: list[Part] = []
        self.frames: dict[str, list[pd.DataFrame]] = defaultdict(list)
        self.joined: dict[int, tuple[int, ...]] = {}
        self.score_kinds: dict[int, ScoreKind] = {}
        self.left_out: dict[int, Counter[tuple[str, str]]] = defaultdict(Counter)
        self.notes: dict[int, dict[str, None]] = defaultdict(dict)
        self._part_codes: dict[Part, int] = {}
        self._screens = NO_SCREEN + 1

    def code(self, text: str) -> int:
        return self.texts.setdefault(text, len(self.texts))

    def codes(self, rows: Rows, role: str) -> Ints:
        if role not in rows:
            return np.full(len(rows), self.code(""), dtype=np.int32)
        return each(rows[role], self.code, np.int32)

    def system_keys(self, rows: Rows, role: str) -> Ints:
        """Codes that are equal for two spellings of one system."""
        return each(rows[role], lambda text: self.code(self.names.key(text)), np.int32)

    def part_of(self, rows: Rows) -> Ints:
        languages = ["source_language", "target_language"]
        pair = [role for role in languages if role in rows and "language_pair" not in rows]
        roles = [*(pair or ["language_pair"]), *(f"by {title}" for title in self.options.by)]
        part = group_codes(*(self.codes(rows, role) for role in roles))
        width, firsts = len(pair) or 1, first_rows(part)
        distinct = zip(*(rows[role].to_numpy()[firsts] for role in roles), strict=True)
        found = [
            self._part(("-".join(filter(None, row[:width])), *row[width:])) for row in distinct
        ]
        return np.array(found, dtype=np.int32)[part]

    def add_choices(self, rows: Rows, outcome: Ints, screen: Ints) -> None:
        first, second = self.codes(rows, "system"), self.codes(rows, "versus")
        self._add("choices", rows, first=first, second=second, outcome=outcome, screen=screen)

    def add_ranks(self, rows: Rows, screen: Ints) -> None:
        system, rank = self.codes(rows, "system"), rows.numbers("rank")
        self._add("ranks", rows, system=system, rank=rank, screen=screen)

    def add_verdicts(self, rows: Rows, correct: Ints) -> None:
        self._add("verdicts", rows, system=self.codes(rows, "system"), correct=correct)

    def add_scores(self, rows: Rows, score: np.ndarray, kind: ScoreKind) -> None:
        for part in np.unique(self.part_of(rows)).tolist():
            if self.score_kinds.setdefault(part, kind) != kind:
                raise DataError(
                    f"its scores ({kind}) are on another scale than those of an earlier file"
                    f" ({self.score_kinds[part]})",
                    "Give the files in separate runs.",
                    file=rows.table.name,
                )
        self._add("scores", rows, system=self.codes(rows, "system"), score=score)

    def new_screens(self, screen: Ints) -> Ints:
        """Codes from 0 moved past those of earlier files."""
        start, self._screens = self._screens, self._screens + int(screen.max(initial=0)) + 1
        return screen + start

    def leave_out(self, rows: Rows, dropped: Bools, what: str, reason: str) -> Rows:
        """Count the dropped rows, and return the rest."""
        if dropped.any():
            parts, counts = np.unique(self.part_of(rows.only(dropped)), return_counts=True)
            for part, count in zip(parts.tolist(), counts.tolist(), strict=True):
                self.left_out[part][what, reason] += count
        return rows.only(~dropped)

    def note(self, rows: Rows, message: str) -> None:
        for part in np.unique(self.part_of(rows)).tolist():
            self.notes[part][message] = None

    def _add(self, kind: str, rows: Rows, **columns: np.ndarray) -> None:
        """`columns` are those that only this kind of judgment has."""
        if not len(rows):
            return
        rows.require("sentence")
        roles = ("sentence", "judge", "domain", "sheet_item")
        common = {role: self.codes(rows, role) for role in roles}
        place = {
            "part": self.part_of(rows),
            "file": np.full(len(rows), self.code(rows.table.name), dtype=np.int32),
            "line": rows.table.frame.index.to_numpy(dtype=np.int32),
        }
        self.frames[kind].append(pd.DataFrame(common | place | columns))

    def _part(self, part: Part) -> int:
        code = self._part_codes.setdefault(tuple(map(name_key, part)), len(self.parts))
        if code == len(self.parts):
            self.parts.append(part)
        return code
