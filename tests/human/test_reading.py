"""The judgments file as people type it, and other tables mapped onto it."""

from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from mtqe.errors import DataError, UsageError
from mtqe.human import ReadOptions, index, rank, read_judgments, report

HEADER = "sentence,judge,system,correct,versus,winner,rank"
CLEAN = [
    HEADER,
    "007,e,NA,1",
    "7,e,NA,0",
    "007,e,Big One,1",
    "007,p,NA,,Big One,NA",
    "8,p,NA,,Big One,tie",
]


def test_a_file_of_the_first_release_always_loads(column):
    found = index(Path(__file__).with_name("fixtures") / "judgments-1.csv")
    assert column(found, "index") == {"H": 1100, "I": 350, "A": 175}


def test_names_stay_as_typed(file):
    (judgments,) = read_judgments(file(*CLEAN, "'=1,e,'-x,1"))
    assert judgments.systems == ["-x", "Big One", "NA"]
    assert judgments.sentences == ["007", "7", "8", "=1"]


def test_a_typed_file_gives_the_same(file):
    typed = [
        "Spring evaluation;;",
        "",
        " Winner ;SENTENCE;Judge;System;Correct;Versus;Score;Comment",
        ";007;e;NA; Yes ;;31.5;fine",
        ";;;;;",
        ";7;E;NA;FALSE",
        ";007;e;Big One;1,0",
        "na;007;p;NA;;big  one",
        "TIE;8;p;Ｎａ;;Big One",
    ]
    assert index(file(*typed, name="typed.csv")) == index(file(*CLEAN))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1,p,A,,B,Bb", "the winner 'Bb' is neither 'A' nor 'B'"),
        ("1,p,A,,a,A", "'A' is compared with itself"),
        ("1,p,H,,human,tie", "'H' is compared with itself"),
        ("1,e,A,maybe", "the verdict 'maybe' is unknown"),
        ("1,e,A,0.5", "the verdict '0.5' is unknown"),
        (",e,A,1", "sentence is empty"),
        ("1,e,,1", "system is empty"),
        ("1,p,A,,,A", "versus is empty"),
        ("1,p,A,,B,A,1", "the row has both a winner and a rank"),
        ("1,p,A,,,,best", "rank is 'best', not a number"),
        ("1,p,A,,,,0", "the rank is '0'"),
        ("9,p,A,,,,3", "'A' is ranked twice"),
    ],
)
def test_a_faulty_row_is_an_error_with_its_line(file, row, message):
    with pytest.raises(DataError, match=f"judgments.csv, line 5: {message}"):
        read_judgments(file(HEADER, "9,p,A,,,,1", "9,p,B,,,,2", "", row))


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["a,b", "1,2"], "no header row"),
        (["system,correct", "A,1"], "no sentence column"),
        (["sentence,system", "1,A"], "no column of judgments"),
        (["sentence,system,correct,versus", "1,A,1,", "1,A,,B"], "no winner column"),
        (["sentence,system,score", "1,A,1e308"], "line 2: the score '1e308' is over the limit"),
        ([HEADER, "1,p,A,,B"], "no judgments; rows left out"),
        ([HEADER, *(f"1,e,system{n},1" for n in range(10_000))], "10,000 systems, over the limit"),
    ],
)
def test_a_faulty_file_is_refused_with_the_cause(file, lines, message):
    with pytest.raises(DataError, match=message):
        read_judgments(file(*lines))


def test_unanswered_rows_are_counted(file):
    (judgments,) = read_judgments(file(*CLEAN, "9,e,NA", "9,p,NA,,Big One"))
    assert [entry["count"] for entry in judgments.left_out] == [2]


def test_a_rank_with_no_other_beside_it_is_counted(file):
    path = file("sentence,judge,system,rank", "1,p,A,1", "1,q,B,2")
    (left_out,) = index(path)["results"][0]["left_out"]
    assert (left_out["count"], left_out["what"]) == (2, "ranks")
    assert "No system can be ranked" in report(path)


def test_rows_in_two_outputs_of_collect_count_once(file, column):
    early = [HEADER + ",sheet_item", "1,e,A,1,,,,a", "1,p,A,,B,A,,b"]
    unmarked = ["2,p,A,,B,B,,"] * 2
    found = index([file(*early, name="early.csv"), file(*early, "1,q,A,,B,B,,c", *unmarked)])
    assert column(found, "mg") == {"A": 2.5, "B": 7.5}
    assert [entry["count"] for entry in found["results"][0]["left_out"]] == [1, 1]


def test_a_named_document_column_tells_sentences_apart(file, column):
    path = file("text,sentence,system,correct", "a,1,A,1", "a,2,A,1", "b,1,A,0", "b,2,A,1")
    assert column(index(path, ReadOptions(columns={"document": "text"})), "judged") == {"A": 4}


def test_pandas_missing_names_are_explained(file):
    with pytest.raises(DataError, match=r"line 2: system is empty.*keep_default_na"):
        read_judgments(pd.read_csv(file(*CLEAN)))


def test_numbers_that_restart_in_each_domain_are_different_sentences(file, column):
    rows = ["sentence,domain,system,correct", "1,law,A,1", "2,law,A,1", "1,news,A,0", "2,news,A,1"]
    assert column(index(file(*rows)), "judged") == {"A": 4}
    with pytest.raises(
        DataError, match="line 5: the sentence '1' is in the domains 'law' and 'lwa'"
    ):
        index(file(*rows[:3], "1,law,B,1", "1,lwa,C,1"))


@pytest.mark.parametrize(
    ("titles", "one", "other"),
    [
        ("Language pair", "en-de", "en-fr"),
        ("src,tgt", "en,de", "en,fr"),
        ("direction", "en-de", "en-fr"),
    ],
)
def test_language_pairs_are_never_pooled(file, titles, one, other):
    path = file(f"sentence,system,correct,{titles}", f"1,A,1,{one}", f"1,A,0,{other}")
    found = [(each["language_pair"], each["systems"][0]["ma"]) for each in index(path)["results"]]
    assert found == [("en-de", 100), ("en-fr", 0)]


def test_a_workbook_may_have_a_sheet_for_each_step_but_not_two_of_a_kind(file, tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "judgments.xlsx"
    for rows in (CLEAN[1:4], CLEAN[4:]):
        sheet = book.create_sheet()
        for row in (HEADER, *rows):
            sheet.append(row.split(","))
    book.save(path)
    assert index(path) == index(file(*CLEAN))
    book.copy_worksheet(sheet)
    book.save(path)
    with pytest.raises(DataError, match="several sheets"):
        index(path)


@pytest.mark.parametrize(
    ("winners", "words"),
    [
        (["X", "X", "Y", "tie"], {}),
        (["model_a", "Model A", "model_b", "draw"], {}),
        (["1", "1", "-1", "0"], {"first": "1", "second": "-1", "tie": "0"}),
    ],
)
def test_mapped_comparisons(file, winners, words):
    path = file(
        "No.,Model A,Model B,Choice", *(f"{n},X,Y,{each}" for n, each in enumerate(winners))
    )
    columns = {"sentence": "no.", "system": "model_a", "versus": "Model B", "winner": "choice"}
    (met,) = rank(path, ReadOptions(columns=columns, words=words))["results"][0]["head_to_head"]
    assert [met[key] for key in ("system", "wins", "ties", "losses")] == ["X", 2, 1, 1]


def test_a_word_for_a_side_is_not_taken_for_a_system_of_that_name(file, column):
    path = file("sentence,system,versus,winner", "1,2,1,1", "2,1,2,2", "3,2,3,1", "4,1,3,1")
    found = rank(path, ReadOptions(words={"first": "1", "second": "2"}))
    assert column(found, "expected_wins") == {"2": 1, "1": 0.5, "3": 0}


def test_mapped_scores_with_subsets_and_skipped_rows(file):
    rows = ["1,A,3,web", "1,B,1,web", "trial-1,B,99,web", "1,A,2,print", "1,B,5,print"]
    options = ReadOptions(
        columns={"sentence": "row", "system": "engine", "score": "errors"},
        by=["medium"],
        skip=[("row", "trial-*")],
        lower_is_better=True,
    )
    found = rank(file("row,engine,errors,medium", *rows), options)["results"]
    assert [(r["subset"], [(s["system"], s["mean"]) for s in r["systems"]]) for r in found] == [
        ({"medium": "print"}, [("A", 2), ("B", 5)]),
        ({"medium": "web"}, [("B", 1), ("A", 3)]),
    ]


def test_options_that_do_not_fit(file):
    with pytest.raises(UsageError, match="unknown column role 'sistem'"):
        ReadOptions(columns={"sistem": "x"})
    for columns in ({"domain": "topic"}, {"judge": "topic"}):
        with pytest.raises(DataError, match="there is no column 'topic'"):
            read_judgments(file(*CLEAN), ReadOptions(columns=columns))
