"""Labelled segments, from a table, a localisation file, or files in WMT's layout."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np
from rapidfuzz import fuzz

from ..errors import DataError, UsageError, quoted
from ..io.aligned import read_aligned
from ..io.lines import STDIN, FilePath, display_name
from ..io.tables import Table, table_from_rows
from ..stats.arrays import Floats
from .columns import table_of, texts
from .edit_rate import Tokenize, choose_tokeniser, hter, wrong_words
from .formats.inline import as_words
from .formats.options import InputOptions
from .formats.post_edits import with_post_edits
from .formats.reading import LOCALISATION_FORMATS
from .inputs import SegmentFiles
from .progress import SILENT, Progress
from .scale import HTER, Label, Scale
from .segments import Segment, Span, token_spans

MIN_SEGMENTS = 10  # to learn from, and for equal labels to be no chance
_COMPRESSIONS = ("", ".gz", ".xz")
_TABLE_SUFFIXES = (".tsv", ".csv", ".xlsx", ".jsonl", ".xlf", ".xliff")
# HTER passes 1 when a post-edit is much the shorter, but not by this much.
_UNCAPPED_HTER = 5.0


@dataclass(frozen=True)
class Labelled:
    """`post_edits` is empty, or has one for each segment, which is empty where there is none.

    `left_out` counts a localisation file's segments that lack a translation or a post-edit.
    """

    name: str
    segments: list[Segment]
    scale: Scale
    values: Floats
    post_edits: list[str]
    left_out: int = 0

    @property
    def sources(self) -> list[str]:
        return [segment.source for segment in self.segments]

    @property
    def translations(self) -> list[str]:
        return [segment.translation for segment in self.segments]

    def subset(self, rows: Sequence[int]) -> "Labelled":
        post_edits = [self.post_edits[row] for row in rows] if self.post_edits else []
        segments = [self.segments[row] for row in rows]
        return replace(
            self, segments=segments, values=self.values[list(rows)], post_edits=post_edits
        )


def data_files(data: FilePath, label: str = HTER.name) -> dict[str, Path]:
    """The files that `data` names: one under `table`, or those of a prefix by their suffix."""
    if data == STDIN or (Path(data).exists() and not Path(data).is_dir()):
        return {"table": Path(data)}

    def present(suffix: str) -> list[Path]:
        paths = (Path(f"{data}{suffix}{end}") for end in _COMPRESSIONS)
        return [path for path in paths if path.is_file()]

    tables = [path for suffix in _TABLE_SUFFIXES for path in present(suffix)]
    found = tables + present(".src")
    if len(found) > 1:
        raise DataError(
            f"both {found[0].name} and {found[1].name} could be meant",
            "Name a table in full, or move one of them away.",
            file=data,
        )
    if tables:
        return {"table": tables[0]}
    roles = ("src", "mt", "pe", "tags", label)
    return {role: paths[0] for role in roles if found and (paths := present(f".{role}"))}


def read_labelled(
    data: FilePath,
    label: Label | None = None,
    *,
    tokenize: Tokenize = "auto",
    encoding: str = "utf-8",
    input_options: InputOptions | None = None,
    post_edits_file: FilePath | None = None,
    progress: Progress = SILENT,
) -> Labelled:
    """Where `hter` or `tags` are missing, they are worked out from the post-edits.

    Those of XLIFF, TMX or PO are in `post_edits_file`. Without one, an XLIFF file's targets are
    the post-edits of its `alt-trans` or `match` elements.
    """
    label = (label or Label()).completed()
    options = input_options or InputOptions()
    table, left_out = _read(data, label.name, encoding, options, post_edits_file)
    if table.frame.empty:
        raise DataError("holds no segments", file=table.name)
    sources, translations = texts(table, "src"), texts(table, "mt")
    post_edits = texts(table, "pe") if "pe" in table.frame else []
    _refuse_swapped(table, sources, translations, post_edits)
    tokenize = choose_tokeniser(tokenize, translations)
    edits = [translations, post_edits]
    if left_out is not None:  # a localisation file
        edits = [list(map(as_words, side)) for side in edits]
    values, scale = label_values(table, label, _computed(table, label, edits, tokenize))
    if len(values) >= MIN_SEGMENTS and not np.ptp(values):
        raise DataError(
            f"every {scale.name} is {values[0]:g}, so there is nothing to learn or measure",
            "Check that the labels or post-edits are the right ones.",
            file=table.name,
        )
    errors = _tagged_errors(table, translations)
    for row, post_edit in enumerate(post_edits):
        if errors[row] is None and post_edit:
            errors[row] = wrong_words(translations[row], post_edit, tokenize)
    badness = [(value,) for value in scale.badness(values).tolist()]
    segments = list(map(Segment, sources, translations, badness, errors))
    if left_out:
        progress.say(
            f"{table.name}: {left_out} segments lack a translation or a post-edit, and are left out"
        )
    return Labelled(table.name, segments, scale, values, post_edits, left_out or 0)


def label_values(table: Table, label: Label, values: Floats) -> tuple[Floats, Scale]:
    """Check that every label is there and on its scale."""
    lines = table.frame.index.to_numpy()
    if (missing := np.isnan(values)).any():
        raise table.error(
            lines[missing.argmax()],
            f"{label.name} is missing, here and in {missing.sum() - 1} more rows",
            "Fill it in, or delete those rows.",
        )
    scale = label.scale(values)
    low, high = scale.bounds
    uncapped = scale == HTER and np.median(values) <= 1
    outside = (values < low) | (values > (_UNCAPPED_HTER if uncapped else high))
    if outside.any():
        raise table.error(
            lines[outside.argmax()],
            f"{label.name} is {values[outside.argmax()]:g}, outside {low:g} to {high:g}",
            "If the labels are on another scale, state it, as in --label-range 0 100.",
        )
    if label.bounds is None and label.name == "da" and values.max() <= 1:
        raise DataError(
            "da is never above 1", "State its scale: --label-range 0 1.", file=table.name
        )
    return values.clip(low, high), scale


def _read(
    data: FilePath, label: str, encoding: str, options: InputOptions, edited: FilePath | None
) -> tuple[Table, int | None]:
    """The table and, for a localisation file, the number of segments that were left out."""
    files = data_files(data, label)
    if "table" in files:
        path = data if data == STDIN else files["table"]
        with SegmentFiles([path], encoding, options).rereadable() as one:
            if one.format in LOCALISATION_FORMATS:
                return _joined(one, edited)
            if not edited:
                return table_of(one.names[0], one.records()), None
    elif "mt" not in files:
        raise DataError(
            f"there is no such table, and no {data}.src with {data}.mt",
            f"Name a table with src, mt and {label} or pe, or the prefix of such files.",
            file=display_name(data),
        )
    if edited:
        raise UsageError(
            "--post-edits goes with XLIFF, TMX or PO",
            "Give a table a pe column, and a prefix a .pe file.",
            file=display_name(data),
        )
    options.refuse_all_but("files in WMT's layout")
    rows = enumerate(read_aligned(list(files.values()), encoding), 1)
    return table_from_rows(f"{data}.*", list(files), rows), None


def _joined(files: SegmentFiles, edited: FilePath | None) -> tuple[Table, int]:
    targets = replace(files.options, mt_column=None)
    if edited:
        edits = SegmentFiles([edited], files.encoding, targets)
    elif files.format == "xliff":
        edits = replace(files, options=targets)
        files = replace(files, options=replace(targets, mt_column="alt-trans"))
    else:
        raise UsageError(
            "holds one translation of each segment, and no post-edit",
            "Name the edited file with --post-edits.",
            file=files.names[0],
        )
    records = list(with_post_edits(files.records(), edits.records(), edits.names[0]))
    whole = [record for record in records if record.translation and record.post_edit]
    if records and not whole:
        raise DataError(
            f"no post-edit has the id of a machine translation in {files.names[0]}",
            "Give two exports of the same document.",
            file=edits.names[0],
        )
    return table_of(files.names[0], whole), len(records) - len(whole)


def _computed(table: Table, label: Label, edits: list[list[str]], tokenize: Tokenize) -> Floats:
    """The label's column, with the gaps in HTER filled from the post-edits."""
    translations, post_edits = edits
    from_edits = label.name == HTER.name and label.bounds is None and bool(post_edits)
    if label.name not in table.frame and not from_edits:
        raise DataError(
            f"there is no {label.name}{' and no pe' if label.name == HTER.name else ''}",
            f"Add it, or pick one of these with --label: {', '.join(table.frame.columns)}.",
            file=table.name,
        )
    size = len(table.frame)
    values = table.numbers(label.name) if label.name in table.frame else np.full(size, np.nan)
    if from_edits:
        # An empty post-edit may mean unchanged, deleted or not done, so it gives no label.
        rows = [row for row in np.flatnonzero(np.isnan(values)) if post_edits[row]]
        values[rows] = hter(
            [translations[r] for r in rows], [post_edits[r] for r in rows], tokenize
        )
    return values


def _tagged_errors(table: Table, translations: list[str]) -> list[tuple[Span, ...] | None]:
    """The spans that WMT's tags call BAD. The tags count the words of `mt_tok`, or of `mt`."""
    errors: list[tuple[Span, ...] | None] = [None] * len(translations)
    if "tags" not in table.frame:
        return errors
    tokenised = table.frame.get("mt_tok", translations)
    for row, (cell, text) in enumerate(zip(table.frame["tags"], tokenised, strict=True)):
        tags, words = cell.upper().split(), text.split()
        if not tags or not set(tags) <= {"OK", "BAD"}:
            continue  # a column of that name may well hold something else
        if len(tags) == 2 * len(words) + 1:  # since 2018, the gaps between words have tags too
            tags = tags[1::2]
        if len(tags) != len(words):
            raise table.error(
                table.frame.index[row],
                f"there are {len(tags)} tags for the {len(words)} words of {quoted(text)}",
                "Give one OK or BAD for each word, or leave the tags out.",
            )
        spans = token_spans(translations[row], words)
        errors[row] = tuple(span for span, tag in zip(spans, tags, strict=True) if tag == "BAD")
    return errors


def _refuse_swapped(table: Table, *sides: list[str]) -> None:
    edited = (row for row in zip(*sides, strict=False) if all(row))
    sample = [[text[:1000] for text in row] for row in islice(edited, 500)]
    nearer_source = sum(fuzz.ratio(pe, src) > fuzz.ratio(pe, mt) for src, mt, pe in sample)
    if nearer_source > 0.7 * len(sample) > 2:
        raise DataError(
            "the post-edits are closer to src than to mt, so those two seem swapped",
            "Swap them back.",
            file=table.name,
        )
