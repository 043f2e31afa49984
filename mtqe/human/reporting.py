"""`report`: one HTML page for the person who decides."""

from dataclasses import dataclass
from pathlib import Path

from ..io.pages import render_page
from ..signature import signature
from ..stats.bootstrap import ALPHA, RESAMPLES
from . import display, report_charts
from .ability import IndexResult, has_index, index_of
from .conclusion import agreement_words, answer, caveats
from .judgments import Judgments
from .ranking import RankResult, has_ranking, ranking_of
from .read_options import DEFAULT_OPTIONS, ReadOptions
from .reading import Sources, as_list, read_judgments, source_name
from .reliability import AgreementResult, agreement_of
from .results import title as result_title


@dataclass(frozen=True)
class _Section:
    """One language pair. `decides` is the result from which the answer comes."""

    title: str
    answer: list[str]
    decides: IndexResult | RankResult
    index: IndexResult | None
    ranking: RankResult | None
    agreement: AgreementResult
    anchors: list[str]
    size: str
    left_out: list[str]
    notes: list[str]


def report(
    sources: Sources,
    options: ReadOptions = DEFAULT_OPTIONS,
    *,
    title: str = "Translation evaluation",
    resamples: int = RESAMPLES,
    seed: int = 1,
) -> str:
    """The page, as HTML that needs no other file and no network."""
    listed = as_list(sources)
    return render_page(
        "mtqe.human",
        "report.html",
        title=title,
        sections=[_section(part, resamples, seed) for part in read_judgments(listed, options)],
        files=[Path(source_name(source)).name for source in listed],
        resamples=resamples,
        alpha=ALPHA,
        signature=signature("report", resamples=resamples, seed=seed, **options.settings()),
        tables=display,
        charts=report_charts,
    )


def _section(judgments: Judgments, resamples: int, seed: int) -> _Section:
    anchors = [judgments.systems[system] for system in judgments.anchors.values()]
    index = index_of(judgments, resamples, seed) if has_index(judgments) else None
    ranking = (
        ranking_of(judgments, resamples=resamples, seed=seed) if has_ranking(judgments) else None
    )
    agreement = agreement_of(judgments)
    # Without verdicts the index is only MG. MQM's own score says more than an index made from it.
    has_verdicts = bool(len(judgments.verdicts))
    by_index = ranking is None or (has_verdicts and judgments.score_kind != "mqm")
    decides = index if by_index else ranking
    assert decides is not None, "judgments hold verdicts, comparisons or scores"
    said = [answer(decides, anchors), *(caveats(index) if index and by_index else [])]
    # The index has its say only where the page shows it, and a ranking only where it decides.
    shown = [each for each in (decides, index if has_verdicts else None, agreement) if each]
    left_out = [display.left_out_text(entry) for each in shown for entry in each["left_out"]]
    return _Section(
        title=result_title(decides),
        answer=said + agreement_words(agreement),
        decides=decides,
        index=index,
        ranking=ranking,
        agreement=agreement,
        anchors=anchors,
        size=_size(judgments, agreement, index if has_verdicts else None),
        left_out=list(dict.fromkeys(left_out)),
        notes=list(dict.fromkeys(note for each in shown for note in each["notes"])),
    )


def _size(judgments: Judgments, agreement: AgreementResult, index: IndexResult | None) -> str:
    tasks = [f"{task['judgments']:,} {task['task']}" for task in agreement["tasks"]]
    if judgments.score_kind == "mqm":
        tasks = [f"{len(judgments.scores):,} MQM ratings"]
    judges = sum(map(bool, judgments.judges))
    size = (
        f"Sentences: {len(judgments.sentences):,}. Judges: {judges or 'not named'}."
        f" Judgments: {' and '.join(tasks)}."
    )
    if index and index["fields"]:
        size += f" Sentences behind MG: {max(field['sentences'] for field in index['fields']):,}."
    return size
