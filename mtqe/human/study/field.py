"""Who the panel compares: systems, with or without the anchors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...errors import DataError, UsageError, quoted
from ...io.lines import FilePath, display_name, read_lines
from ..names import name_key
from .key import HUMAN, IDEAL, Key, Sentence
from .names import listed
from .segments import segment


@dataclass(frozen=True)
class Field:
    systems: list[str]
    anchors: list[str]

    @property
    def members(self) -> list[str]:
        return self.systems + self.anchors

    def covers(self, sentence: Sentence) -> bool:
        """An ideal translation is often written for only some of the lines."""
        return all(sentence.translations[anchor] for anchor in self.anchors)


def choose_field(analysis: Key, systems: str | Sequence[str], anchored: bool | None) -> Field:
    known = {name_key(system): system for system in analysis.systems}
    names = [systems] if isinstance(systems, str) else systems
    asked = [
        part for name in names for part in ([name] if name_key(name) in known else listed(name))
    ]
    if unknown := [name for name in asked if name_key(name) not in known]:
        raise UsageError(
            f"the study has no system {quoted(unknown[0])}",
            f"Choose from {', '.join(analysis.systems)}.",
        )
    wanted = set(map(name_key, asked)) or set(known)
    anchors = [] if anchored is False else analysis.anchors
    if anchored and not anchors:
        raise UsageError(
            "an anchored comparison needs a human or an ideal translation",
            "Give them with --reference and --ideal, or use --systems-only.",
        )
    field = Field([system for key, system in known.items() if key in wanted], anchors)
    if len(field.members) < 2:
        raise UsageError(
            f"{quoted(field.systems[0])} has nothing to be compared with",
            "Compare two systems or more, or anchor it with --reference or --ideal.",
        )
    return field


def with_anchor_files(
    analysis: Key, reference: FilePath | None, ideal: FilePath | None, encoding: str
) -> Key:
    """The analysis key, with the anchors' translations read from these files where given."""
    sentences = dict(analysis.sentences)
    for anchor, path in ((HUMAN, reference), (IDEAL, ideal)):
        if path is None:
            continue
        number = 0
        for number, line in enumerate(read_lines(path, encoding), 1):
            if sentence := sentences.get(str(number)):
                translations = {**sentence.translations, anchor: segment(line, path, number)}
                sentences[sentence.id] = replace(sentence, translations=translations)
        if number != analysis.lines:
            raise DataError(
                f"has {number:,} lines, but the study's source has {analysis.lines:,}",
                "Give one line for each line of the source; those not needed may be empty.",
                file=display_name(path),
            )
    return replace(analysis, sentences=sentences)
