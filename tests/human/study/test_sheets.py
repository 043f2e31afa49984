"""What judges receive: blind, and with users' text as text."""

import zipfile
from collections import Counter

import openpyxl
import pytest
from scipy.stats import kruskal

from mtqe.human.study import pairs
from mtqe.human.study.writing_systems import directions, glyph_language


def everything_in(path):
    if path.suffix != ".xlsx":
        return path.read_text(encoding="utf-8")
    with zipfile.ZipFile(path) as archive:
        return "".join(name + archive.read(name).decode() for name in archive.namelist())


def test_nothing_that_is_sent_names_a_system_a_path_or_the_secret(bench):
    bench.plan(formats="html,xlsx,csv")
    pairs(bench.judge(), study=bench.study, panel=1)
    secret = (bench.study / "keys/analysis.json").read_text().split('"secret": "')[1][:64]
    sent = [path for path in (bench.study / "send").rglob("*") if path.is_file()]
    assert len(sent) == 3 * 3 + 2
    for path in sent:
        content = path.name + everything_in(path)
        for giveaway in ("engine", bench.folder.name, secret, "anchor", "ideal", '"H"', "seed"):
            assert giveaway not in content, (path, giveaway)
    book = openpyxl.load_workbook(bench.sheets("panel", "xlsx")[0])
    assert [(page.title, page.sheet_state) for page in book] == [
        ("Items", "visible"),
        ("Instructions", "visible"),
    ]
    assert "reference" not in bench.read(bench.sheets("panel")[0])[0]


def test_place_on_the_sheet_tells_nothing_of_the_system_and_differs_by_judge(bench):
    bench.plan(lines=150, overlap=1)
    orders = [[row["translation"] for row in bench.read(sheet)] for sheet in bench.sheets()]
    assert sorted(orders[0]) == sorted(orders[1])
    assert sum(one == other for one, other in zip(*orders, strict=True)) < 10
    for order in orders:
        places = [[at for at, text in enumerate(order) if text[1] == n] for n in "012"]
        assert kruskal(*places).pvalue > 0.001
        earliest = {bench.line(text): text[1] for text in reversed(order)}
        assert all(30 < count < 70 for count in Counter(earliest.values()).values())
    ids = [row["id"] for sheet in bench.sheets() for row in bench.read(sheet)]
    assert len(set(ids)) == 900
    assert not set("".join(ids)) & set("aeiou0123456789")


def test_sides_are_even_for_each_member_and_differ_between_members(bench):
    bench.plan(systems=2)
    pairs(bench.judge(is_right=bool), study=bench.study, anchored=False, formats="csv")
    firsts = [{row["translation 1"] for row in bench.read(s)} for s in bench.sheets("panel")]
    assert [sum(text.startswith("t0") for text in each) for each in firsts] == [10] * 5
    assert len(set(map(frozenset, firsts))) == 5


def test_the_public_seed_does_not_give_the_order_away(bench):
    """A line that no judge sees changes every id and the order, though not the sample."""
    bench.plan(sentences=20, evaluators=1, systems=2)
    before = bench.read(bench.sheets()[0])
    unseen = min(set(range(1, 41)) - {bench.line(row["source"]) for row in before})
    changed = bench.texts("t1", 40)
    changed[unseen - 1] = "something else"
    bench.study = bench.folder / "other"
    bench.plan(sentences=20, evaluators=1, systems=[bench.texts("t0", 40), changed])
    after = bench.read(bench.sheets()[0])
    one, other = ([row["translation"] for row in rows] for rows in (before, after))
    assert sorted(one) == sorted(other)
    assert sum(a == b for a, b in zip(one, other, strict=True)) < 6
    assert not {row["id"] for row in before} & {row["id"] for row in after}


def test_text_stays_text_in_spreadsheets_and_the_judgments_file(bench, hostile):
    bench.plan(
        lines=10,
        source=hostile,
        systems=[[*hostile[:-1], "a bell\a and \uffff"]],
        domains=["=domain"] * 10,
        evaluators=1,
        formats="csv,xlsx",
        instructions=bench.file("instructions", ["=1+1"]),
    )
    sources = {row["source"] for row in bench.read(bench.sheets()[0])}
    assert sources == {f"'{text}" for text in hostile[:4]} | set(hostile[4:])
    book = openpyxl.load_workbook(bench.sheets(suffix="xlsx")[0])
    assert {cell.value for cell in book["Items"]["A"][1:]} == set(hostile)
    assert {c.data_type for page in book for row in page for c in row if c.value} == {"s"}
    for _ in range(2):  # the second time, it reads its own output
        assert {row["domain"] for row in bench.read(bench.judge())} == {"'=domain"}


def test_workbooks_have_a_drop_down_for_every_answer(bench):
    bench.plan(lines=20, formats="csv,xlsx", evaluators=1)
    pairs(bench.judge(is_right=bool), study=bench.study, anchored=False, panel=1)
    for round, choices in (("analysis", '"yes,no"'), ("panel", '"1,2,tie"')):
        page = openpyxl.load_workbook(bench.sheets(round, "xlsx")[0]).active
        (rule,) = (rule for rule in page.data_validations.dataValidation if rule.type == "list")
        assert (rule.formula1, str(rule.sqref), page.max_row) == (choices, "D2:D61", 61)
        assert not rule.showDropDown  # in this format, true hides the arrow


def test_a_workbooks_rows_are_high_enough_for_their_text(bench):
    source = ["short", "word " * 40, "字" * 100]
    bench.plan(lines=3, source=source, systems=1, evaluators=1, formats="xlsx")
    page = openpyxl.load_workbook(bench.sheets(suffix="xlsx")[0]).active
    lines = {cell.value[0]: page.row_dimensions[cell.row].height // 17 for cell in page["A"][1:]}
    assert lines == {"s": 1, "w": 6, "字": 6}


def test_direction_goes_by_the_language_and_not_the_first_letter():
    arabic = ["USB Type-C هو", "مرحبا", "Left in English."]
    assert directions(arabic) == ["rtl", "rtl", "ltr"]
    assert directions(["שלום means peace in Hebrew", "One.", "Two.", "Three."]) == ["ltr"] * 4


@pytest.mark.parametrize(
    ("text", "language"), [("電源を切る", "ja"), ("关闭电源", "zh"), ("전원", "ko"), ("off", "")]
)
def test_cjk_text_gets_its_own_glyphs(text, language):
    assert glyph_language([text]) == language
