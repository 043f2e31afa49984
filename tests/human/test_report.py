import shutil

import numpy as np
import pandas as pd
import pytest
from lxml import html

from mtqe.errors import DataError
from mtqe.human import agreement, index, rank, report

HEADER = "sentence,domain,judge,system,correct,versus,winner"


def first_sentence(page):
    return html.fromstring(page).find_class("answer")[0][0].text


def duel(wins, losses, system="A", versus="B"):
    return [
        f"{n},,p,{system},,{versus},{w}" for n, w in enumerate([system] * wins + [versus] * losses)
    ]


@pytest.fixture(scope="module")
def page(examples):
    return report(examples / "judgments.csv")


def test_the_page_has_the_answer_first_and_every_part(page, examples):
    tree = html.fromstring(page)
    assert first_sentence(page).startswith("aurora is the best of the 3 systems")
    assert [heading.text for heading in tree.iter("h2")] == [
        "Translation ability",
        "Is it usable?",
        "Correctness against readability",
        "Which differences are real?",
        "Each domain",
        "Head to head",
        "How far the judges agree",
        "What was left out",
        "Method",
    ]
    for row in index(examples / "judgments.csv")["results"][0]["systems"]:
        assert f"{row['index']:.1f} [{row['index_interval'][0]:.0f}, " in page
    assert not tree.xpath("//script | //link | //*[@src]")


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (duel(12, 8), "There is no clear winner"),
        (duel(2, 28), "B is the better of the 2 systems"),
        (duel(20, 0) + duel(20, 0, "C", "D"), "never met"),
        (duel(30, 0) + duel(30, 0, "H", "A") + duel(30, 0, "H", "B"), "A is the better"),
        ([f"{n},,e,{s},{int(s == 'A')},," for n in range(30) for s in "AB"], "(MA) alone"),
    ],
)
def test_the_answer_claims_what_the_tests_show(file, rows, words):
    assert words in first_sentence(report(file(HEADER, *rows)))


@pytest.mark.parametrize("names", ["AB", "BA"])
def test_a_tie_in_the_index_is_no_lead(file, names):
    """MA 70 with MG 4, and MA 50 with MG 6, both give 350."""
    verdicts = [
        f"{n},,e,{system},{int(n < right)},,"
        for system, right in zip(names, (14, 10), strict=True)
        for n in range(20)
    ]
    page = report(file(HEADER, *verdicts, *duel(4, 6, *names)))
    assert first_sentence(page).endswith(f"do not separate {names[1]} from {names[0]}.")


def test_names_stay_text(file):
    name = "</svg><script>alert(1)</script>\u202e"
    rows = [f"1,{name},{name},{name},1,B,B", f"1,{name},{name},B,1,,"]
    page = report(file(HEADER, *rows), title=name[:-1])
    assert "<script" not in page
    assert "\u202e" not in page
    assert name[:-1] in html.fromstring(page).text_content()


@pytest.mark.parametrize("seed", range(40))
def test_any_small_study_gives_sound_results(seed):
    """Sparse designs meet every missing value and every division by zero."""
    random = np.random.default_rng(seed)
    names = random.choice(["A", "B", "C", "D", "H", "I"], random.integers(2, 7), replace=False)
    kinds = random.choice(["correct", "winner", "score"], random.integers(1, 4), replace=False)
    frames = []
    for kind in kinds:
        rows = []
        for _ in range(random.integers(1, 30)):
            (a, b), sentence = random.choice(names, 2, replace=False), random.integers(1 + seed % 7)
            row = {
                "sentence": sentence,
                "domain": sentence % 2,
                "judge": random.choice(["", "p", "q"]),
            }
            answer = {"correct": random.random() < 0.8, "winner": random.choice([a, a, b, "tie"])}
            row |= {"system": a, kind: answer.get(kind, random.integers(3))}
            rows.append(row | ({"versus": b} if kind == "winner" else {}))
        frames.append(pd.DataFrame(rows))
    assert "nan" not in html.fromstring(report(frames, resamples=100)).text_content().split()
    assert len(agreement(frames)["results"][0]["tasks"]) == len(kinds)
    for command, lacks in ((index, "score"), (rank, "correct")):
        if list(kinds) == [lacks]:
            with pytest.raises(DataError):
                command(frames)
            continue
        for row in command(frames, resamples=100)["results"][0]["systems"]:
            for key in (key for key in row if row.get(f"{key}_interval")):
                assert row[f"{key}_interval"][0] <= row[key] <= row[f"{key}_interval"][1]
            assert not row["rank"] or row["rank_range"][0] <= row["rank"] <= row["rank_range"][1]


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_in_a_browser_nothing_is_fetched_or_cut_off(page):
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        tab = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        requests = []
        tab.on("request", requests.append)
        tab.set_content(page)
        cut_off = """[...document.querySelectorAll('svg text')].filter(text => {
            const [own, svg] = [text, text.ownerSVGElement].map(e => e.getBoundingClientRect())
            return own.left < svg.left - 2 || own.right > svg.right + 2 || own.top < svg.top - 4
        }).map(text => text.textContent)"""
        assert (requests, tab.evaluate(cut_off)) == ([], [])
        tab.set_viewport_size({"width": 375, "height": 700})
        assert tab.evaluate("document.documentElement.scrollWidth") == 375
