import shutil
from collections import Counter
from itertools import combinations

import pytest

from mtqe import DataError, UsageError
from mtqe.human import agreement, index
from mtqe.human.study import pairs
from mtqe.human.study.design import domain_quota, round_robin, schedule


def panel(bench, is_right=lambda text: True, **settings):
    return pairs(
        bench.judge(is_right=is_right), **{"study": bench.study, "formats": "csv"} | settings
    )


def mg(judgments):
    return {row["system"]: row["mg"] for row in index(judgments)["results"][0]["systems"]}


def shown(bench, sheet):
    """The line and the two writers of each item."""
    return [
        (
            bench.line(row["source"]),
            row["translation 1"].split()[0],
            row["translation 2"].split()[0],
        )
        for row in bench.read(sheet)
    ]


def test_the_papers_design(bench):
    """Five domains, of which one has too few; 20 sentences, 3 pairs and 5 members."""
    domains = [
        name for name in ("airplane", "tool", "software", "printer", "net") for _ in range(30)
    ]
    bench.plan(lines=150, systems=2, domains=domains)

    def is_right(text):
        return bench.is_right(text) and not 4 < bench.line(text) <= 30

    summary = panel(bench, is_right, systems="engine0")
    assert (summary.comparison, summary.dropped_domains) == ("anchored", ["airplane"])
    assert (summary.sentences, summary.judgments) == (20, 300)
    assert set(Counter(domains[line - 1] for line in summary.lines).values()) == {5}
    assert all(is_right(f"t0 line {line}") for line in summary.lines)
    for sheet in bench.sheets("panel"):
        assert {(line, *sorted(both)) for line, *both in shown(bench, sheet)} == {
            (line, *both) for line in summary.lines for both in combinations(["t0", "tH", "tI"], 2)
        }
    assert mg(bench.judge("panel")) == {"engine0": 10, "H": 5, "I": 0, "engine1": None}


def test_only_sentences_that_every_compared_system_got_right_are_drawn(bench):
    bench.plan()
    summary = panel(bench, bench.is_right, anchored=False, sentences=40)
    assert summary.lines == [
        line for line in range(1, 41) if all(bench.is_right(f"t{n} line {line}") for n in range(3))
    ]
    assert summary.field == ["engine0", "engine1", "engine2"]
    assert any(note.startswith("Too few sentences are left") for note in summary.notes)


def test_a_split_or_missing_verdict_keeps_a_sentence_from_the_panel(bench):
    bench.plan(lines=4, systems=2)
    rows = [f"{line},{system},a,1" for line in (1, 2, 3) for system in ("engine0", "ENGINE1")]
    rows += ["1,engine0,b,0", "2,engine0,b,0", "2,engine0,c,1", "4,engine0,a,1"]
    verdicts = bench.file("verdicts", ["sentence,system,judge,correct", *rows])
    summary = pairs(verdicts, study=bench.study, dry_run=True)
    assert summary.lines == [2, 3]
    assert "not in yet: 1." in summary.notes[0]


def test_no_sentence_left_is_an_error_that_names_the_system_to_drop(bench):
    bench.plan()
    with pytest.raises(DataError, match=r"too few sentences.*without engine1, the others got 40"):
        panel(bench, lambda text: not text.startswith("t1"))
    assert not (bench.study / "send/panel").exists()


@pytest.mark.parametrize(
    ("sizes", "wanted", "quota"),
    [
        ([2, 9, 9, 9, 9], None, 5),
        ([9, 9, 9, 9, 9], None, 5),
        ([9, 9, 9, 9, 9], 20, 4),
        ([30, 30], None, 10),
        ([80], None, 20),
        ([3], None, 3),
        ([6, 7, 5, 1], None, 5),
        ([5] + [2] * 29, None, 1),
        ([5, 30, 30, 30], 100, 30),
    ],
)
def test_each_domains_quota(sizes, wanted, quota):
    assert domain_quota(dict(enumerate(sizes)), wanted) == quota


@pytest.mark.parametrize("size", range(2, 14))
def test_any_subset_of_pairs_is_balanced(size):
    field = [f"s{number}" for number in range(size)]
    everything = set(map(frozenset, combinations(field, 2)))
    assert sorted(map(sorted, round_robin(field))) == sorted(map(sorted, everything))
    for per_sentence in range(1, len(everything) + 1):
        plans = schedule(field, 20, per_sentence)
        assert all(len(set(each)) == per_sentence for each in plans)
        met = Counter(frozenset(pair) for each in plans for pair in each)
        played = Counter(system for each in plans for pair in each for system in pair)
        for counts, keys in ((met, everything), (played, field)):
            assert max(counts.values()) - min(counts[key] for key in keys) <= 1 + (keys is field)


def test_many_systems_get_a_balanced_subset_that_still_ranks_them(bench):
    bench.plan(systems=9)
    summary = panel(bench, anchored=False, panel=2)
    assert (summary.pairs, summary.pairs_per_sentence, summary.judgments) == (36, 15, 600)
    assert any("balanced subset" in note for note in summary.notes)
    met = Counter(frozenset(both) for _, *both in shown(bench, bench.sheets("panel")[0]))
    assert len(met) == 36
    assert set(met.values()) == {8, 9}
    assert mg(bench.judge("panel")) == {f"engine{n}": 10 * (8 - n) / 8 for n in range(9)}
    assert panel(bench, pairs_per_sentence="all", dry_run=True).pairs_per_sentence == 55
    with pytest.raises(UsageError, match="--pairs-per-sentence 3 or more"):
        panel(bench, pairs_per_sentence=2)


def test_identical_outputs_tie_unseen_and_share_their_other_comparisons(bench):
    twin = bench.texts("t0", 20)
    planned = bench.plan(lines=20, systems=[twin, twin, bench.texts("t2", 20)], anchors=False)
    summary = panel(bench, panel=3)
    assert (summary.judgments, summary.identical) == (60, 40)
    assert not [row for row in bench.judgments() if row["versus"]]
    assert mg(bench.judge("panel")) == {"engine0": 7.5, "engine1": 7.5, "engine2": 0}
    verdicts, choices = agreement(bench.folder / "judgments.csv")["results"][0]["tasks"]
    assert (verdicts["judgments"], choices["judgments"]) == (planned.judgments, summary.judgments)
    assert (choices["items"], choices["observed"]) == (20, 1)

    half = bench.write("half.csv", bench.filled(bench.sheets("panel")[0])[:7])
    assert Counter(row["winner"] for row in bench.judgments(half)) == {
        "engine0": 7,
        "engine1": 7,
        "tie": 7,
    }


def test_a_sentence_that_all_wrote_alike_still_counts(bench):
    first = bench.texts("t0", 20)
    bench.plan(lines=20, systems=[first, first[:10] + bench.texts("t1", 20)[10:]], anchors=False)
    assert panel(bench, panel=2).judgments == 20
    assert mg(bench.judge("panel")) == {"engine0": 7.5, "engine1": 2.5}


def test_systems_that_never_differ_are_refused(bench):
    bench.plan(systems=[bench.texts("t0", 40)] * 2, anchors=False)
    with pytest.raises(DataError, match="same text"):
        panel(bench)


def test_the_worst_case_forecast_is_the_interval_that_index_then_gives(bench):
    first, second = ([f"t{(line + n) % 2} line {line}" for line in range(1, 21)] for n in (0, 1))
    bench.plan(lines=20, systems=[first, second], anchors=False)
    independent, worst = panel(bench).mg_margins
    low, high = index(bench.judge("panel"))["results"][0]["systems"][0]["mg_interval"]
    assert worst == pytest.approx((high - low) / 2, rel=0.07)
    assert independent == pytest.approx(1.0, abs=0.1)  # 10 * 1.96 * sqrt(.25 / 100 choices)


def test_an_ideal_translation_can_come_late_and_for_some_lines_only(bench):
    bench.plan(anchors=False)
    with pytest.raises(UsageError, match="needs a human or an ideal"):
        panel(bench, anchored=True)
    with pytest.raises(DataError, match="has 2 lines, but the study's source has 40"):
        panel(bench, ideal=bench.file("short", "ab"))
    summary = panel(bench, ideal=bench.file("late", bench.texts("tI", 8) + [""] * 32))
    assert (summary.field[-1], summary.lines) == ("I", [*range(1, 9)])


def test_a_second_round_is_added_and_a_repeat_is_refused(bench):
    bench.plan(systems=2)
    panel(bench, systems="engine0")
    before = bench.contents()
    with pytest.raises(DataError, match="written before"):
        panel(bench, systems="engine0")
    assert panel(bench, anchored=False).sheets_folder.endswith("panel-2")
    assert before.items() <= bench.contents().items()
    bench.judge("panel")
    assert sum(bool(row["versus"]) for row in bench.read(bench.judge("panel-2"))) == 300 + 100


def test_sheets_that_were_lost_are_written_again_for_the_same_key(bench):
    bench.plan()
    panel(bench)
    before = bench.contents()
    shutil.rmtree(bench.study / "send/panel")
    panel(bench)
    assert bench.contents() == before


def test_verdicts_of_another_study_and_unknown_systems_are_refused(bench):
    bench.plan()
    foreign = bench.file("foreign", ["sentence,system,correct", "1,stranger,1"])
    with pytest.raises(DataError, match="another study"):
        pairs(foreign, study=bench.study)
    bench.plan(seed=2, study=bench.folder / "twin")
    with pytest.raises(DataError, match="another study"):
        pairs(bench.judge(is_right=bool), study=bench.folder / "twin")
    with pytest.raises(UsageError, match="Choose from engine0, engine1, engine2"):
        panel(bench, systems="engine0,engine9")
    with pytest.raises(UsageError, match="nothing to be compared with"):
        panel(bench, systems="engine0", anchored=False)


def test_the_encoding_of_an_anchor_is_not_that_of_the_judgments(bench):
    bench.plan(anchors=False)
    ideal = bench.folder / "ideal.txt"
    ideal.write_text("Größe\n" * 40, encoding="utf-16")
    pairs(bench.judge(), study=bench.study, ideal=ideal, encoding="utf-16", formats="csv")
    assert "Größe" in {row["translation 1"] for row in bench.read(bench.sheets("panel")[0])}
