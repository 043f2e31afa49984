"""Which sentences each system got right, by the majority rule of `index`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from ...errors import DataError, quoted
from ...io.tables import first_bytes
from ..names import name_key
from ..reading import Source, read_judgments, source_name
from .blinding import ID_PATTERN
from .key import Key

_COLLECT_FIRST = "Give the file that `mtqe human collect -o FILE` makes of the evaluators' sheets."
_NAME_THE_STUDY = "Name the study that it belongs to with --study."


@dataclass(frozen=True)
class Verdicts:
    """For each system, the ids of the sentences that were `judged`, and judged `right`."""

    judged: Mapping[str, set[str]]
    right: Mapping[str, set[str]]

    def all_right(self, systems: Sequence[str]) -> set[str]:
        return set.intersection(*(self.right[system] for system in systems))

    def pending(self, systems: Sequence[str], sentences: Sequence[str]) -> int:
        """How many sentences could still turn out right for all, once their verdicts are in."""
        wrong = set().union(*(self.judged[system] - self.right[system] for system in systems))
        return len(set(sentences) - wrong - self.all_right(systems))


def read_verdicts(sources: Sequence[Source], analysis: Key) -> Verdicts:
    for source in sources:
        _refuse_other_study(source, analysis)
    names = ", ".join(map(source_name, sources))
    known = {name_key(system): system for system in analysis.systems}
    verdicts = Verdicts(*({system: set() for system in analysis.systems} for _ in range(2)))
    try:
        judgments, *others = read_judgments(sources)
    except DataError as error:
        if error.line is not None:
            raise
        # Most likely these are the filled sheets themselves.
        raise DataError(str(error).rpartition(". ")[0] or str(error), _COLLECT_FIRST) from None
    if others or not len(judgments.verdicts):
        raise DataError(
            "holds several language pairs" if others else "holds no verdicts",
            _COLLECT_FIRST,
            file=names,
        )
    for sentence_code, system_code, correct in judgments.majority().itertuples(index=False):
        if system_code in judgments.anchors.values():
            continue
        id, name = judgments.sentences[sentence_code], judgments.systems[system_code]
        system = known.get(name_key(name))
        if system is None or id not in analysis.sentences:
            raise DataError(
                f"the verdict on {quoted(name)} for sentence {quoted(id)} is from another study",
                _NAME_THE_STUDY,
                file=names,
            )
        verdicts.judged[system].add(id)
        if correct == 1:
            verdicts.right[system].add(id)
    return verdicts


def _refuse_other_study(source: Source, analysis: Key) -> None:
    """Two studies may share line numbers and system names, but `collect` notes each item's id."""
    if isinstance(source, pd.DataFrame):
        return
    first_id = ID_PATTERN.search(first_bytes(source).decode(errors="ignore"))
    if first_id and not first_id[0].startswith(analysis.code):
        raise DataError("holds another study's verdicts, or none", _NAME_THE_STUDY, file=source)
