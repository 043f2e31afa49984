"""From the records of all the files to the `Judgments` of each language pair."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from ..errors import DataError, UsageError, quoted
from ..stats.arrays import Bools, Ints
from ..stats.groups import first_rows, group_codes, rows_by_group
from .judgments import NO_DOMAIN, NO_SCREEN, Judgments, LeftOut, arrays
from .names import HUMAN, IDEAL, name_key, unguarded
from .records import Records
from .sheet_answers import seen_rows, without_repeats

MAX_SYSTEMS = 200
MAX_COMPARISONS = 30_000_000
MAX_RESULTS = 500
_COLUMNS = {
    "verdicts": ["system", "correct"],
    "choices": ["first", "second", "outcome", "screen"],
    "ranks": ["system", "rank", "screen"],
    "scores": ["system", "score"],
}
_PLACE = ["domain", "sheet_item", "part", "file", "line"]
_SYSTEM_COLUMNS = ("system", "first", "second")

Frames = dict[str, pd.DataFrame]


def assemble(records: Records) -> list[Judgments]:
    whole = {
        kind: pd.concat(records.frames.pop(kind), ignore_index=True)
        if kind in records.frames
        else pd.DataFrame(
            {name: np.zeros(0, dtype=np.int32) for name in ["sentence", "judge", *_PLACE, *columns]}
        )
        for kind, columns in _COLUMNS.items()
    }
    parts = np.unique(_gather(whole, "part")).tolist()
    if len(parts) > MAX_RESULTS:
        raise DataError(
            f"there are {len(parts):,} language pairs or subsets, over the limit of {MAX_RESULTS}",
            "Check the language columns and --by, or split the file.",
        )
    texts = list(records.texts)
    rows = {
        kind: rows_by_group(frame["part"].to_numpy(), len(records.parts))
        for kind, frame in whole.items()
    }
    results = []
    for part in sorted(parts, key=lambda part: [*map(name_key, records.parts[part])]):
        frames = {kind: frame.iloc[rows[kind][part]] for kind, frame in whole.items()}
        results.append(_Assembly(records, texts, frames).judgments(part))
    for anchor, name in ((HUMAN, records.options.human), (IDEAL, records.options.ideal)):
        if name and not any(anchor in result.anchors for result in results):
            raise UsageError(
                f"--{anchor} names {quoted(name)}, which is not among the systems",
                f"Choose from {', '.join(map(quoted, results[0].systems[:20]))}.",
            )
    return results


def _gather(frames: Frames, *columns: str) -> Ints:
    """The columns of all the frames that have them, end to end."""
    found = [
        frame[name].to_numpy() for frame in frames.values() for name in columns if name in frame
    ]
    return np.concatenate(found)


class _Assembly:
    """The rows of one language pair, while their names are being replaced by codes."""

    def __init__(self, records: Records, texts: list[str], frames: Frames) -> None:
        self.records, self.texts, self.frames = records, texts, frames
        self.notes: list[str] = []
        self.left_out: list[LeftOut] = []

    def judgments(self, part: int) -> Judgments:
        records = self.records
        systems, joined = self._systems()
        judges = self._recode("judge")
        domains = self._recode("domain")
        sentences, domain_of = self._sentences(self._recode("sentence"), domains)
        if domains[0] == "":
            domains, domain_of = domains[1:], domain_of + NO_DOMAIN
        self._sort_ranks_into_screens(systems)
        self._count_lone_ranks(len(systems))
        self._mark_answers()
        self._check_size(len(systems), joined)
        pair, *subset = records.parts[part]
        kind = records.score_kinds.get(part, "scores")
        return Judgments(
            language_pair=pair or None,
            subset=dict(zip(records.options.by, subset, strict=True)),
            systems=systems,
            sentences=sentences,
            judges=judges,
            domains=domains,
            domain_of=domain_of,
            anchors={
                a: code for code, name in enumerate(systems) if (a := records.names.anchor(name))
            },
            joined=joined,
            **{kind: frame.drop(columns=_PLACE) for kind, frame in self.frames.items()},
            score_kind=kind,
            lower_is_better=kind == "mqm" or records.options.lower_is_better,
            left_out=[
                LeftOut(count=count, what=what, reason=reason)
                for (what, reason), count in records.left_out[part].items()
            ]
            + [entry for entry in self.left_out if entry["count"]],
            notes=[*records.notes[part], *self.notes],
        )

    def _fold(self, used: Ints, key: Callable[[str], str]) -> tuple[list[str], "pd.Series[int]"]:
        """The distinct names in their commonest spellings, and the new code for each old one.

        They are sorted, so that the order of the rows does not change any resample.
        """
        old, counts = np.unique(used, return_counts=True)
        old = old[np.argsort(-counts, kind="stable")]
        spellings = [self.texts[code] for code in old.tolist()]
        keys = list(map(key, spellings))
        commonest = dict(zip(reversed(keys), reversed(spellings), strict=True))
        order = sorted(commonest)
        new = pd.Index(order, dtype=object).get_indexer(pd.Index(keys, dtype=object))
        return [unguarded(commonest[name]) for name in order], pd.Series(new, index=old)

    def _replace(self, columns: tuple[str, ...], new: "pd.Series[int]", dtype: type) -> None:
        for kind, frame in self.frames.items():
            self.frames[kind] = frame.assign(
                **{
                    name: new.to_numpy(dtype)[new.index.get_indexer(pd.Index(frame[name]))]
                    for name in columns
                    if name in frame
                }
            )

    def _recode(self, column: str) -> list[str]:
        names, new = self._fold(_gather(self.frames, column), name_key)
        self._replace((column,), new, np.int32)
        return names

    def _systems(self) -> tuple[list[str], list[tuple[int, ...]]]:
        used = _gather(self.frames, *_SYSTEM_COLUMNS)
        ranked = _gather({k: self.frames[k] for k in ("choices", "ranks")}, *_SYSTEM_COLUMNS)
        labels = sorted(self.records.joined.keys() & set(pd.unique(ranked).tolist()))
        unranked = _gather({k: self.frames[k] for k in ("verdicts", "scores")}, "system")
        if labels and (both := np.intersect1d(unranked, labels)).size:
            raise self._error(
                f"{quoted(self.texts[both[0]])} is one system in one file, and several in another",
                "Rename the single system.",
            )
        members = [self.records.joined[label] for label in labels]
        alone = np.concatenate([used[~np.isin(used, labels)], *members])
        systems, new = self._fold(alone, self.records.names.key)
        if len(systems) > MAX_SYSTEMS:
            raise self._error(
                f"there are {len(systems):,} systems, over the limit of {MAX_SYSTEMS}",
                "Check that the system column holds the systems' names, or split the file.",
            )
        code_of = new.to_dict()
        joined = [tuple(code_of[member] for member in names) for names in members]
        new = pd.concat([new, pd.Series(len(systems) + np.arange(len(labels)), index=labels)])
        self._replace(_SYSTEM_COLUMNS, new, np.int32 if joined else np.int16)
        return systems, joined

    def _sentences(self, names: list[str], domains: list[str]) -> tuple[list[str], Ints]:
        """Give each sentence its domain. Numbers that restart in each domain are told apart."""
        sentence, domain = _gather(self.frames, "sentence"), _gather(self.frames, "domain")
        stated = domain > 0 if domains[0] == "" else np.ones(len(domain), dtype=bool)
        width = len(domains)
        placed = np.unique(sentence[stated].astype(np.int64) * width + domain[stated])
        owner, home = np.divmod(placed, width)
        homes = np.bincount(owner, minlength=len(names))
        domain_of = np.zeros(len(names), dtype=np.int64)
        domain_of[owner] = home
        if homes.max() < 2:
            return names, domain_of
        # A restart repeats many numbers. One alone is a slip, and a row with no domain is unclear.
        repeats = np.bincount(home[homes[owner] > 1], minlength=width)
        unclear = (homes[sentence] > 1) & (~stated | (repeats[domain] < 2))
        if unclear.any():
            row = int(np.flatnonzero(unclear)[np.argmin(np.bincount(domain)[domain[unclear]])])
            found = " and ".join(quoted(domains[d]) for d in home[owner == sentence[row]][:2])
            raise self._error(
                f"the sentence {quoted(names[sentence[row]])} is in the domains {found}",
                "Give it one domain, or give each sentence an id of its own.",
                row,
            )
        self.notes.append(
            "Sentence ids repeat across domains, and are taken as different sentences."
        )
        domain = np.where(stated, domain, domain_of[sentence])
        placed, sentence = np.unique(
            sentence.astype(np.int64) * width + domain, return_inverse=True
        )
        ends = np.cumsum([len(frame) for frame in self.frames.values()])
        for kind, rows in zip(self.frames, np.split(sentence, ends[:-1]), strict=True):
            self.frames[kind] = self.frames[kind].assign(sentence=rows.astype(np.int32))
        return [names[code] for code in (placed // width).tolist()], placed % width

    def _sort_ranks_into_screens(self, systems: list[str]) -> None:
        """A judge's ranks on one sentence are one ranking, or several if every system recurs."""
        ranks = self.frames["ranks"]
        sentence, judge, system, screen = arrays(ranks, "sentence", "judge", "system", "screen")
        sitting = group_codes(sentence, judge, screen)
        item = group_codes(sitting, system)
        turn = pd.Series(item).groupby(item).cumcount().to_numpy()
        times = np.bincount(item)[item]
        uneven: Bools = np.bincount(sitting, times != times[first_rows(sitting)][sitting]) > 0
        if (faulty := uneven[sitting] & (turn > 0)).any():
            row = int(faulty.argmax())
            raise DataError(
                f"{quoted(systems[system[row]])} is ranked twice on this sentence by one judge",
                "Delete one of the rows, or name the judge of each ranking.",
                file=self.texts[ranks["file"].iloc[row]],
                line=int(ranks["line"].iloc[row]),
            )
        in_order = screen != NO_SCREEN
        ranks = ranks.assign(screen=group_codes(sitting, turn), in_order=in_order)
        if not in_order.all():
            # WMT's kappa takes pairs as written, and rows typed best first would always agree.
            ranks = ranks.iloc[np.argsort(np.where(in_order, 0, system), kind="stable")]
        self.frames["ranks"] = ranks

    def _count_lone_ranks(self, systems: int) -> None:
        screen, label = arrays(self.frames["ranks"], "screen", "system")
        # Joined systems tie with each other even on a screen of their own.
        alone = (np.bincount(screen)[screen] == 1) & (label < systems)
        reason = "the judge ranked no other system on the sentence"
        self.left_out.append(LeftOut(count=int(alone.sum()), what="ranks", reason=reason))

    def _mark_answers(self) -> None:
        for kind, what in (("verdicts", "verdicts"), ("choices", "comparisons")):
            frame = without_repeats(self.frames[kind], self.texts)
            repeats = len(self.frames[kind]) - len(frame)
            reason = "they repeat an earlier row from the same item of a sheet"
            self.left_out.append(LeftOut(count=repeats, what=what, reason=reason))
            self.frames[kind] = frame.assign(seen=seen_rows(frame, self.texts))

    def _check_size(self, systems: int, joined: list[tuple[int, ...]]) -> None:
        size = np.array([1.0] * systems + [len(members) for members in joined])
        screen, system = arrays(self.frames["ranks"], "screen", "system")
        first, second = arrays(self.frames["choices"], "first", "second")
        ranked = np.bincount(screen, size[system])
        total = int(ranked @ (ranked - 1) / 2 + size[first] @ size[second])
        if total > MAX_COMPARISONS:
            raise self._error(
                f"the judgments make {total:,} comparisons, over the limit of {MAX_COMPARISONS:,}",
                "Split the file.",
            )

    def _error(self, cause: str, remedy: str, row: int | None = None) -> DataError:
        file, line = _gather(self.frames, "file"), _gather(self.frames, "line")
        at_line = None if row is None else int(line[row])
        return DataError(cause, remedy, file=self.texts[file[row or 0]], line=at_line)
