"""The result in a sentence, worded so that it claims no more than the tests show."""

from collections.abc import Collection
from typing import cast

from .ability import IndexResult
from .display import measure_name, with_interval
from .ranking import RankResult
from .reliability import AgreementResult
from .results import listing

_LOW_ALPHA = 0.2
_MARK = (
    "The method calls a system usable if its index is over 300 when it is compared only with a"
    " human and an ideal translation."
)
_MARK_WORDS = {
    (True, True): "Clearly over",
    (True, False): "Over, but too close to be sure",
    (False, False): "Under, but too close to be sure",
    (False, True): "Clearly under",
}
_BASIS = {
    "ma": "the share of correct sentences (MA) alone",
    "mg": "the panel's comparisons (MG) alone",
    "index": "the translation ability index",
    "expected_wins": "expected wins",
    "bradley_terry": "Bradley-Terry score",
    "mean": "mean score",
    "z": "standardised score",
}


def answer(result: IndexResult | RankResult, yardsticks: Collection[str] = ()) -> str:
    """Which system is best. `yardsticks` are ranked, but are not systems to choose from."""
    ranked = [row for row in result["systems"] if row["rank"] and row["system"] not in yardsticks]
    if not ranked:
        return "No system can be ranked from these judgments."
    if len({row["group"] for row in ranked}) > 1:
        return "No system can be called the best, because some groups of systems never met."
    best = min(ranked, key=lambda row: row["rank"] or 0)["system"]
    measure = result["ranked_by"]
    basis = "MQM score" if measure_name(measure, result) == "MQM score" else _BASIS[measure]
    if len(ranked) == 1:
        figure = with_interval(measure, cast(float, ranked[0].get(measure)), None)
        return (
            f"{best} scores {figure} by {basis}, and there is no other system to rank it against."
        )
    # Of two systems that tie, either may be written as the one ahead.
    verdicts = {
        other: row["verdict"]
        for row in result["differences"]
        for own, other in ((row["system"], row["versus"]), (row["versus"], row["system"]))
        if own == best and other not in yardsticks
    }
    if level := [other for other, verdict in verdicts.items() if verdict == "not shown"]:
        return (
            f"There is no clear winner by {basis}: these judgments do not separate"
            f" {best} from {listing(level)}."
        )
    others = next(iter(verdicts)) if len(verdicts) == 1 else "every other"
    field = f"the {'better' if len(verdicts) == 1 else 'best'} of the {len(ranked)} systems"
    if set(verdicts.values()) == {"real"}:
        return f"{best} is {field} by {basis}, and its lead over {others} is real."
    return f"{best} is probably {field} by {basis}; more sentences would settle it."


def caveats(result: IndexResult) -> list[str]:
    """What must be said in the same breath as the answer."""
    systems = [row for row in result["systems"] if not row["anchor"]]
    said = []
    for (usable, certain), words in _MARK_WORDS.items():
        if names := [
            f"{row['system']} ({mark['index']:.0f})"
            for row in systems
            if (mark := row["mark"]) and (mark["usable"], mark["certain"]) == (usable, certain)
        ]:
            said.append(f"{words}: {listing(names)}.")
    if said:
        said = [" ".join([_MARK, *said])]
    if estimated := [row["system"] for row in systems if row["estimated"]]:
        said.append(f"Estimated, not measured against the anchors: {listing(estimated)}.")
    if unranked := [row["system"] for row in systems if not row["rank"]]:
        said.append(f"Not ranked, for want of judgments: {listing(unranked)}.")
    return said


def agreement_words(result: AgreementResult) -> list[str]:
    """A warning where the judges agree little more than chance would have them."""
    return [
        f"The judges agree little on single {task['task']} (alpha {alpha:.2f}). The intervals"
        " allow for that noise, but other judges might see these systems differently."
        for task in result["tasks"]
        if (alpha := task["alpha"]) is not None and alpha < _LOW_ALPHA
    ]
