"""Step 2: sentences that every compared system got right, as pairs for the panel."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import count
from typing import Literal

from ...errors import DataError, UsageError
from ...io.atomic import is_occupied
from ...io.lines import FilePath
from ...signature import signature
from ..names import name_key
from ..reading import Sources, as_list, source_name
from .blinding import Blinder, lot
from .design import PAPER_PANEL_SENTENCES, default_pairs_per_sentence, domain_quota, schedule
from .field import Field, choose_field, with_anchor_files
from .forecast import mg_margins
from .key import HUMAN, PANEL, Key, Sentence, find_study, key_path, read_keys
from .names import Judges, named_judges
from .panel_sheets import member_sheet
from .rounds import FORMATS, refuse_too_many, sheet_options, sheets_folder, write_round
from .sampling import DomainDraw, sample_size
from .verdicts import Verdicts, read_verdicts


@dataclass(frozen=True)
class PanelPlan:
    """What the panel is asked for.

    `field` lists the systems and anchors. `eligible` counts the sentences that all got right, and
    `lines` are those drawn. `identical` counts the pairs on each sheet that need no answer of
    their own. `mg_margins` are the half-widths of MG's 95% interval at MG 5: if choices are
    independent, and at worst.
    """

    comparison: Literal["anchored", "systems-only"]
    field: list[str]
    eligible: int
    sentences: int
    lines: list[int]
    domains: list[DomainDraw]
    dropped_domains: list[str]
    pairs: int
    pairs_per_sentence: int
    judgments: int
    sheets: dict[str, int]
    identical: int
    mg_margins: tuple[float, float]
    notes: list[str]
    study: str
    key_file: str
    sheets_folder: str
    signature: str


def pairs(
    verdicts: Sources,
    *,
    study: FilePath | None = None,
    panel: Judges = 5,
    systems: str | Sequence[str] = (),
    anchored: bool | None = None,
    reference: FilePath | None = None,
    ideal: FilePath | None = None,
    sentences: int | None = None,
    per_domain: int | None = None,
    pairs_per_sentence: int | Literal["all"] | None = None,
    formats: str | Sequence[str] = FORMATS,
    instructions: FilePath | None = None,
    seed: int = 1,
    encoding: str = "utf-8",
    dry_run: bool = False,
) -> PanelPlan:
    """Add a round to a study: a key, and a blind sheet of pairs for each member of the panel.

    `verdicts` is what `collect` gave. By default all the study's `systems` are compared, with
    its anchors if it has any; `reference` and `ideal` add anchors that `plan` was not given.
    With `dry_run`, nothing is written.
    """
    sample_size(sentences, per_domain)
    members = named_judges(panel, "panel")
    options = sheet_options(PANEL, formats, instructions, encoding)
    sources = as_list(verdicts)
    folder = find_study(study, [*map(source_name, sources)])
    keys = read_keys(folder)
    analysis = with_anchor_files(keys[0], reference, ideal, encoding)
    field = choose_field(analysis, systems, anchored)
    judged = read_verdicts(sources, analysis)

    right = judged.all_right(field.systems)
    eligible = [s for s in analysis.sentences.values() if s.id in right and field.covers(s)]
    notes = _losses(analysis, field, judged, len(right) - len(eligible))
    drawn, domains = _draw(analysis, eligible, sentences, per_domain, seed)
    if not drawn:
        raise DataError(
            f"too few sentences are left: {len(eligible):,} that every compared system got right"
            + (f", and no domain has {per_domain:,}" if eligible else ""),
            " ".join([*notes, _remedy(field, judged, per_domain)]),
        )
    if len(drawn) < (wanted := sentences or (0 if per_domain else PAPER_PANEL_SENTENCES)):
        notes.append(
            f"Too few sentences are left: an even draw gives {len(drawn):,}, not {wanted:,}. "
            + _remedy(field, judged, None)
        )

    all_pairs = math.comb(len(field.members), 2)
    per_sentence = _pairs_per_sentence(pairs_per_sentence, all_pairs, len(drawn))
    refuse_too_many(
        len(drawn) * per_sentence * len(members), "Lower --pairs-per-sentence or --sentences."
    )
    blinder = Blinder(
        analysis.secret, seed, field.members, members, per_sentence, [*map(asdict, drawn)]
    )
    pairings = schedule(blinder.shuffled(field.members, "field"), len(drawn), per_sentence)
    key = replace(
        analysis,
        name=_round_name(folder, keys, blinder.code),
        step=PANEL,
        code=blinder.code,
        secret=blinder.secret,
        signature=signature(
            "pairs",
            field=",".join(field.members),
            sentences=len(drawn),
            pairs=per_sentence,
            panel=len(members),
            seed=seed,
        ),
        sentences={sentence.id: sentence for sentence in drawn},
        sheets={member: member_sheet(member, drawn, pairings, blinder) for member in members},
    )
    if not dry_run:
        _refuse_repeat(folder, key)
        write_round(folder, key, options)
    sheets = {member: len(items) for member, items in key.sheets.items()}
    per_system = len(members) * 2 * per_sentence / len(field.members)
    return PanelPlan(
        comparison="anchored" if field.anchors else "systems-only",
        field=field.members,
        eligible=len(eligible),
        sentences=len(drawn),
        lines=sorted(int(sentence.id) for sentence in drawn),
        domains=domains,
        dropped_domains=[domain.domain for domain in domains if not domain.drawn],
        pairs=all_pairs,
        pairs_per_sentence=per_sentence,
        judgments=sum(sheets.values()),
        sheets=sheets,
        identical=len(drawn) * per_sentence - sheets[members[0]],
        mg_margins=mg_margins(len(drawn), per_system),
        notes=notes + _design_notes(keys, key, field, per_sentence),
        study=str(folder),
        key_file=str(key_path(folder, key.name)),
        sheets_folder=str(sheets_folder(folder, key.name)),
        signature=key.signature,
    )


def _draw(
    analysis: Key,
    eligible: Sequence[Sentence],
    sentences: int | None,
    per_domain: int | None,
    seed: int,
) -> tuple[list[Sentence], list[DomainDraw]]:
    pools: dict[str, list[Sentence]] = {s.domain: [] for s in analysis.sentences.values()}
    for sentence in sorted(eligible, key=lambda sentence: lot(seed, f"{PANEL}:{sentence.source}")):
        pools[sentence.domain].append(sentence)
    sizes = {domain: len(pool) for domain, pool in pools.items()}
    quota = per_domain or (domain_quota(sizes, sentences) if eligible else 1)
    drawn = [sentence for pool in pools.values() if len(pool) >= quota for sentence in pool[:quota]]
    return drawn, [DomainDraw(name, n, quota if n >= quota else 0) for name, n in sizes.items()]


def _pairs_per_sentence(asked: int | str | None, pairs: int, sentences: int) -> int:
    if asked is None:
        return default_pairs_per_sentence(pairs, sentences)
    if asked == "all":
        return pairs
    least = math.ceil(pairs / sentences)
    if not isinstance(asked, int) or asked < least:
        raise UsageError(
            f"{asked} pairs on each of {sentences:,} sentences would not let all {pairs:,} "
            "pairs of systems meet",
            f"Give --pairs-per-sentence {least} or more, or draw more sentences.",
        )
    return min(asked, pairs)


def _round_name(study: FilePath, keys: Sequence[Key], code: str) -> str:
    """`panel`, `panel-2`..., or the name that this very round already has."""
    names = (PANEL if number == 1 else f"{PANEL}-{number}" for number in count(1))
    free = (
        n for n in names if not (key_path(study, n).exists() or sheets_folder(study, n).exists())
    )
    return next((key.name for key in keys if key.code == code), None) or next(free)


def _refuse_repeat(study: FilePath, key: Key) -> None:
    if is_occupied(folder := sheets_folder(study, key.name)):
        raise DataError(
            "these sheets were written before, and are left as they are",
            "Send them out, or change the panel, the systems or --seed to add another round.",
            file=folder,
        )


def _losses(analysis: Key, field: Field, verdicts: Verdicts, uncovered: int) -> list[str]:
    notes = []
    if pending := verdicts.pending(field.systems, list(analysis.sentences)):
        notes.append(f"Sentences left out because a verdict on them is not in yet: {pending:,}.")
    if uncovered:
        notes.append(f"Sentences left out because an anchor's line is empty: {uncovered:,}.")
    return notes


def _remedy(field: Field, verdicts: Verdicts, per_domain: int | None) -> str:
    if per_domain is not None and verdicts.all_right(field.systems):
        return "Lower --per-domain, or leave it out."
    remedy = "Plan a larger sample, or compare fewer systems with --systems"
    if len(field.systems) < (2 if field.anchors else 3):
        return "Plan a larger sample."
    without = {
        system: len(verdicts.all_right([other for other in field.systems if other != system]))
        for system in field.systems
    }
    weakest = max(without, key=without.__getitem__)
    if without[weakest] == len(verdicts.all_right(field.systems)):
        return f"{remedy}."
    return f"{remedy}: without {weakest}, the others got {without[weakest]:,} right."


def _design_notes(earlier: Sequence[Key], key: Key, field: Field, per_sentence: int) -> list[str]:
    notes, pairs = [], math.comb(len(field.members), 2)
    if per_sentence < pairs:
        notes.append(
            f"Each sentence gets a balanced subset of {per_sentence:,} of the {pairs:,} pairs. "
            "--pairs-per-sentence takes another number, or all."
        )
    elif pairs > 6:
        notes.append("For shorter sheets, --pairs-per-sentence N takes a balanced subset of pairs.")
    if len(field.anchors) == 1:
        missing = "--ideal" if HUMAN in field.anchors else "--reference"
        notes.append(f"The paper's mark of 300 needs both anchors: add the other with {missing}.")
    evaluators = set(map(name_key, earlier[0].sheets))
    if HUMAN in field.anchors and (both := [m for m in key.sheets if name_key(m) in evaluators]):
        notes.append(f"Evaluators may remember the reference and know it as H: {', '.join(both)}.")
    if others := [other.name for other in earlier[1:] if other.code != key.code]:
        notes.append(f"This round, {key.name}, adds to the earlier {', '.join(others)}.")
    return notes
