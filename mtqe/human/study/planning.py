"""Step 1: a sample of sentences, shared out among evaluators for their verdicts."""

import heapq
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...errors import DataError, UsageError
from ...io.atomic import atomic_folder, is_occupied
from ...io.lines import FilePath
from ...signature import signature
from .blinding import Blinder
from .forecast import ma_margin
from .key import ANALYSIS, HUMAN, IDEAL, RETURNED_FOLDER, Item, Key, Sentence, key_path
from .names import Judges, Systems, named_judges, named_systems
from .rounds import FORMATS, refuse_too_many, sheet_options, sheets_folder, write_round
from .sampling import DomainDraw, Sample, draw_sample, sample_size
from .writing_systems import is_unspaced, word_count

PAPER_SENTENCES = 150
LENGTH_BINS = ("1-10", "11-20", "21-30", "31-40", "41-50", "51+")


@dataclass(frozen=True)
class Plan:
    """What the evaluators are asked for.

    `lengths` counts source sentences by words. `sheets` counts each evaluator's items.
    `identical` counts the outputs that repeat another system's, and so need no verdict of their
    own. `ma_margin` is the half-width of MA's 95% interval where that is widest, at MA 50.
    """

    systems: list[str]
    sentences: int
    domains: list[DomainDraw]
    lengths: dict[str, int]
    judgments: int
    sheets: dict[str, int]
    identical: int
    overlap_sentences: int
    ma_margin: float
    notes: list[str]
    study: str
    key_file: str
    sheets_folder: str
    signature: str


def plan(
    source: FilePath,
    systems: Systems,
    *,
    reference: FilePath | None = None,
    ideal: FilePath | None = None,
    domains: FilePath | None = None,
    evaluators: Judges = 4,
    sentences: int | None = None,
    per_domain: int | None = None,
    overlap: float = 0.2,
    study: FilePath = "study",
    formats: str | Sequence[str] = FORMATS,
    instructions: FilePath | None = None,
    seed: int = 1,
    encoding: str = "utf-8",
    dry_run: bool = False,
) -> Plan:
    """Draw sentences, and write a key and each evaluator's blind sheet in the new folder `study`.

    All files have one line for each line of `source`. The sample has `sentences` in all (150 by
    default) or `per_domain` from each domain, and the share `overlap` of it goes to a second
    evaluator. With `dry_run`, nothing is written.
    """
    size = sample_size(sentences, per_domain) or PAPER_SENTENCES
    if not 0 <= overlap <= 1:
        raise UsageError(f"the overlap is {overlap}", "Give a share from 0 to 1, such as 0.2.")
    outputs, judges = named_systems(systems), named_judges(evaluators, "evaluator")
    options = sheet_options(ANALYSIS, formats, instructions, encoding)
    if not dry_run and is_occupied(Path(study)):
        raise DataError(
            "already exists, and a new study must not overwrite anything",
            "Name a new folder with -o.",
            file=study,
        )
    anchors = {name: path for name, path in ((HUMAN, reference), (IDEAL, ideal)) if path}
    sample = draw_sample(
        source,
        outputs | anchors,
        domains,
        size=size,
        per_domain=per_domain is not None,
        seed=seed,
        encoding=encoding,
    )
    drawn = sample.sentences
    if len(drawn) < len(judges):
        raise UsageError(
            f"there are more evaluators ({len(judges)}) than sentences ({len(drawn)})",
            "Ask for fewer with --evaluators, or draw more sentences.",
        )
    shared = math.ceil(round(overlap * len(drawn), 6)) if len(judges) > 1 else 0
    refuse_too_many((len(drawn) + shared) * len(outputs), "Draw fewer sentences.")

    names = list(outputs)
    blinder = Blinder(sample.digest, seed, names, list(anchors), judges, _ids(drawn), shared)
    items = {sentence.id: _verdict_items(sentence, names) for sentence in drawn}
    dealt = _deal(drawn, items, judges, shared, blinder)
    key = Key(
        name=ANALYSIS,
        step=ANALYSIS,
        code=blinder.code,
        secret=blinder.secret,
        signature=signature(
            "plan", sentences=len(drawn), evaluators=len(judges), overlap=overlap, seed=seed
        ),
        lines=sample.lines,
        systems=tuple(names),
        sentences={sentence.id: sentence for sentence in drawn},
        sheets={judge: blinder.sheet(judge, dealt[judge]) for judge in judges},
    )
    if not dry_run:
        with atomic_folder(study) as folder:
            write_round(folder, key, options)
            (folder / RETURNED_FOLDER).mkdir()
    return Plan(
        systems=names,
        sentences=len(drawn),
        domains=sample.domains,
        lengths=length_bins([sentence.source for sentence in drawn]),
        judgments=sum(map(len, dealt.values())),
        sheets={judge: len(dealt[judge]) for judge in judges},
        identical=len(drawn) * len(names) - sum(map(len, items.values())),
        overlap_sentences=shared,
        ma_margin=ma_margin(len(drawn)),
        notes=_notes(sample, key, sentences, per_domain),
        study=str(study),
        key_file=str(key_path(study, ANALYSIS)),
        sheets_folder=str(sheets_folder(study, ANALYSIS)),
        signature=key.signature,
    )


def length_bins(sources: Sequence[str]) -> dict[str, int]:
    last = len(LENGTH_BINS) - 1
    counts = Counter(min((word_count(source) - 1) // 10, last) for source in sources)
    return {label: counts[position] for position, label in enumerate(LENGTH_BINS)}


def _ids(sentences: Sequence[Sentence]) -> list[str]:
    return [sentence.id for sentence in sentences]


def _verdict_items(sentence: Sentence, systems: Sequence[str]) -> list[Item]:
    writers: dict[str, list[tuple[str]]] = {}
    for system in systems:
        writers.setdefault(sentence.translations[system], []).append((system,))
    return [Item("", sentence.id, tuple(group)) for group in writers.values()]


def _deal(
    sentences: Sequence[Sentence],
    items: dict[str, list[Item]],
    judges: Sequence[str],
    shared: int,
    blinder: Blinder,
) -> dict[str, list[Item]]:
    """Deal whole sentences, so that a strict evaluator is as strict with every system."""
    order = _ids(sorted(blinder.shuffled(sentences, "deal"), key=lambda s: s.domain))
    dealt: dict[str, list[Item]] = {judge: [] for judge in judges}
    own: dict[str, list[str]] = {judge: [] for judge in judges}
    loads = [(0, position, judge) for position, judge in enumerate(judges)]
    for id in order:
        load, position, judge = loads[0]
        heapq.heapreplace(loads, (load + len(items[id]), position, judge))
        dealt[judge] += items[id]
        own[judge].append(id)

    # Each evaluator in turn passes a sentence on, to a neighbour one further away each time
    # round, so that all of them can be compared with the rest.
    turns = sorted(
        (turn, position, id)
        for position, judge in enumerate(judges)
        for turn, id in enumerate(blinder.shuffled(own[judge], "overlap", judge))
    )
    for turn, position, id in turns[:shared]:
        dealt[judges[(position + 1 + turn % (len(judges) - 1)) % len(judges)]] += items[id]
    return dealt


def _notes(sample: Sample, key: Key, sentences: int | None, per_domain: int | None) -> list[str]:
    drawn, notes = sample.sentences, []
    if sample.blank or sample.repeated:
        notes.append(
            f"Not drawn from: {sample.blank:,} empty and {sample.repeated:,} repeated source lines."
        )
    if per_domain is None and len(drawn) < (wanted := sentences or PAPER_SENTENCES):
        notes.append(f"The source has fewer than {wanted:,} sentences, so all are used.")
    share = per_domain or max(domain.drawn for domain in sample.domains) - 1
    if small := [domain for domain in sample.domains if domain.drawn < share]:
        named = ", ".join(f"{domain.domain or 'the source'} ({domain.drawn})" for domain in small)
        notes.append(f"Too small for an even share, and drawn whole: {named}.")
    if is_unspaced(sentence.source for sentence in drawn):
        notes.append("Lengths are estimates where the source has no spaces between words.")
    for system in key.systems:
        if empty := sum(not sentence.translations[system] for sentence in drawn):
            notes.append(f"{system} left {empty:,} of the sentences empty; they are judged too.")
    if len(key.sheets) == 1:
        notes.append("With one evaluator, agreement cannot be measured.")
    if HUMAN not in key.anchors:
        notes.append("With no --reference, evaluators have only the source to go by.")
    return notes
