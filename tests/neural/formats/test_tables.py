import csv
import datetime
import gzip
import io
import json
import lzma
import random
import subprocess
import sys
import tracemalloc

import openpyxl
import pytest

from mtqe import DataError, UsageError
from mtqe.neural.inputs import SegmentFiles

PAIRS = [("Yes, now", 'Ja, "jetzt"'), ("NA", "007")]


def workbook(*sheets):
    book, content = openpyxl.Workbook(write_only=True), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        'src\tmt\nYes, now\tJa, "jetzt"\nNA\t007',
        '\ufeffSource\tTarget\r\nYes, now\t"Ja, ""jetzt"""\r\n\r\nNA\t007\r\n',
        'Batch 4\n\nID;MT;Source\n1;"Ja, ""jetzt""";Yes, now\n;;\nID;MT;Source\n2;007;NA\n',
        'src,mt\r"Yes, now","Ja, ""jetzt"""\rNA,007\r',
        'Yes, now\tJa, "jetzt"\t\nNA\t007\n',
        '{"Source": "Yes, now", "mt": "Ja, \\"jetzt\\""}\n\n{"mt": "007", "Source": "NA"}',
        workbook([["Notes"]], [["Batch 4"], ["Source", "MT"], PAIRS[0], [], PAIRS[1]]),
        workbook(PAIRS),
    ],
    ids=["tsv", "excel", "title", "mac", "corpus", "jsonl", "xlsx", "bare xlsx"],
)
def test_every_form_is_known_by_its_content(content, saved, piped, pairs):
    content = content.encode() if isinstance(content, str) else content
    assert pairs(saved("data", content)) == PAIRS
    assert pairs(saved("data.xz", lzma.compress(content))) == PAIRS
    assert pairs(piped(content)) == PAIRS
    assert pairs(piped(gzip.compress(content))) == PAIRS


def test_cells_are_carried_under_their_own_titles(saved, carried):
    files = saved("a.csv", ",Seg ID,Source,Target\n0,a-1,Yes,Ja\n")
    assert carried(files) == [{"column_1": "0", "Seg ID": "a-1", "Source": "Yes", "Target": "Ja"}]


def test_json_keeps_its_types_and_the_first_order_of_keys(saved, carried):
    files = saved("a.jsonl", '{"id": 7, "src": "a", "mt": "b"}\n{"mt": null, "src": "\\ud83d"}')
    assert [list(cells.items()) for cells in carried(files)] == [
        [("id", 7), ("src", "a"), ("mt", "b")],
        [("id", None), ("src", "?"), ("mt", None)],
    ]


@pytest.mark.parametrize(
    ("content", "src", "mt"),
    [
        ("English\tGerman\nYes\tJa\n", "english", "GERMAN"),
        ("en\tde\nYes\tJa\n", "1", "2"),
        ("http://a\thttp://b\tYes\tJa\n", "3", "4"),
        ("1;Ja;Yes\n", "3", "2"),
        ("src,deepl,mt\nYes,Ja,Nein\n", None, "deepl"),
        ('{"translation": {"en": "Yes", "de": "Ja"}}', "translation.en", "translation.de"),
    ],
)
def test_columns_can_be_chosen(content, src, mt, saved, pairs):
    assert pairs(saved("data", content, src_column=src, mt_column=mt)) == [("Yes", "Ja")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("English\tGerman\nYes\tJa\n", "first row has 'English', 'German'.*--src-column"),
        ("1\tYes\n2\tNo\n", "--src-column"),
        ("menu.open\tOpen\nmenu.close\tClose\n", "--src-column"),
        ("a\tb\tc\n", "--src-column"),
        ("Yes, now\nNo, later\n", "--src-column"),
        ("Just one side\n", "or two files"),
        ("src,translation,target\na,b,c\n", "both translation and target.*--mt-column"),
        ("src,mt,MT\na,b,c\n", "two columns are called 'mt'"),
        ("src,mt\na,b\nc,d,e\n", "line 3: the row has 3 cells"),
        ("a\tb\n" * 200 + "a\tb\tc\n", "line 201: .* first rows have 2"),
        ('src,mt\na,"b\nc,d\n', "line 2: .*quotation marks"),
        ('{"src": "a", "mt": "b"}\n{"src": "a",\n', "line 2: .*not a JSON object"),
        ('[{"src": "a", "mt": "b"}]', "line 1: .*not a JSON object"),
        ('{"src": "a", "mt": "b"}\n{"src": "a"}\n', "line 2: .*needs the keys src and mt"),
        ('{"src": "a", "mt": ["b"]}', "mt is .*not text"),
        (b"src\tmt\na\tb\nc\t\xe4\n", "line 3: this is not UTF-8"),
        (b"\xd0\xcf\x11\xe0 old", "old xls"),
        (b"PK\x03\x04 cut off", "data: this is not a readable xlsx"),
        (workbook([["src", "mt"]], [["src", "mt"]]), "several sheets"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_what_is_unclear_or_broken_is_refused(content, message, saved, pairs):
    with pytest.raises(DataError, match=message):
        pairs(saved("data", content))


def test_options_that_would_do_nothing_are_refused(saved, pairs):
    with pytest.raises(UsageError, match="--mt-lang does not apply to TSV"):
        pairs(saved("a.tsv", "a\tb\n", mt_lang="de"))
    with pytest.raises(UsageError, match="not a line file"):
        SegmentFiles(["a.xlf", "b.xlf"])


def test_a_corpus_has_a_segment_for_every_line(saved, pairs):
    lines = ["source, target, and more\tQuelle", "", "No side", *["a\tb"] * 5, "Source\tTarget"]
    found = pairs(saved("corpus.tsv", "\n".join(lines)))
    assert found == [tuple([*line.split("\t"), ""][:2]) for line in lines]


def test_quotes_are_judged_where_they_first_turn_up(saved, pairs):
    start = "src\tmt\n" + "a\tb\n" * 8191
    assert pairs(saved("a.tsv", start + 'c\t"d\ne"\nf\tg\n'))[-2:] == [("c", "d\ne"), ("f", "g")]
    plain = pairs(saved("a.tsv", start + 'a\tb\n"c\td\ne\tf"\n'))
    assert plain[-2:] == [('"c', "d"), ("e", 'f"')]


@pytest.mark.parametrize("seed", range(40))
def test_written_rows_are_read_back_and_split_byte_for_byte(seed, saved, pairs, halves):
    rng = random.Random(seed)
    letters = ["a", "ü", "b c", '"', ",", ";", "\t", "\n", "\\", "{", *("語\u2028ਊ" * (seed % 2))]
    rows = [["x" + "".join(rng.choices(letters, k=4)) + "y" for _ in "12"] for _ in range(8)]
    end, separator = rng.choice(["\n", "\r\n"]), rng.choice(["\t", ",", ";", "json"])
    codec = rng.choice(["utf-8", "utf-16-le", "utf-16-be", "gb18030" if seed % 2 else "cp1252"])

    def written(row):
        if separator == "json":
            return json.dumps({"src": row[0], "mt": row[1]}, ensure_ascii=False) + end
        text = io.StringIO()
        csv.writer(text, delimiter=separator, lineterminator="\r\n").writerow(row)
        return text.getvalue().removesuffix("\r\n") + end

    mark = "\ufeff" if "utf" in codec and rng.random() < 0.7 else ""
    top = mark + ("" if separator == "json" else written(["src", "mt"]))
    lines = [written(row) for row in rows]
    lines[-1] = lines[-1].removesuffix(rng.choice(["", end]))
    name = "a.jsonl" if separator == "json" else "a.txt"
    files = saved(name, (top + "".join(lines)).encode(codec), codec)
    assert pairs(files) == list(map(tuple, rows))
    keep = [rng.random() < 0.5 for _ in rows]
    assert halves(files, keep) == tuple(
        (top + "".join(x for x, k in zip(lines, keep, strict=True) if k == half)).encode(codec)
        for half in (True, False)
    )


def test_line_files_are_split_byte_for_byte(saved):
    source = saved("src", b"\xef\xbb\xbfa\r\n\r\nc\rd\r\ne").paths[0]
    translation = saved("mt.gz", gzip.compress(b"A\nB\nC\nE\n\xef\xbb\xbf")).paths[0]
    files, streams = SegmentFiles([source, translation]), [io.BytesIO() for _ in range(4)]
    assert files.split([False, True, False, True], streams[:2], streams[2:]) == (2, 2)
    assert [stream.getvalue() for stream in streams] == [
        *(b"\xef\xbb\xbf\r\ne", b"B\nE\n"),
        *(b"\xef\xbb\xbfa\r\nc\rd\r\n", b"A\nC\n"),
    ]
    for count, message in [(3, "fewer decisions"), (5, "more decisions")]:
        with pytest.raises(DataError, match=message):
            files.split([True] * count, streams[:2])


def test_a_workbook_is_split_with_its_types_and_other_sheets(saved, halves):
    formula = openpyxl.cell.WriteOnlyCell(openpyxl.Workbook().active, "=1+1")
    formula.data_type = "s"
    top, day = [("Batch", None, None), ("id", "src", "mt")], datetime.datetime(2020, 1, 2)
    content = workbook([["Notes"]], [*top, [1.5, formula, "b"], [day, "c", "d"]])
    books = [openpyxl.load_workbook(io.BytesIO(x)) for x in halves(saved("a", content), [1, 0])]
    assert [list(book.worksheets[1].values) for book in books] == [
        [*top, (1.5, "=1+1", "b")],
        [*top, (day, "c", "d")],
    ]
    assert books[0].worksheets[1]["B3"].data_type == "s"
    assert [list(book.worksheets[0].values) for book in books] == [[("Notes",)]] * 2


def test_a_sheet_may_not_claim_endless_rows(saved, pairs, monkeypatch):
    monkeypatch.setattr("mtqe.io.workbooks.MAX_SHEET_ROWS", 5)
    with pytest.raises(DataError, match="limit of 5 rows"):
        pairs(saved("a.xlsx", workbook([["src", "mt"], *[[]] * 5, ["a", "b"]])))


def test_a_pipe_is_spooled_privately_under_its_own_name(piped, saved, pairs, halves):
    with piped(b"a\tb\nc\td\n").rereadable() as files:
        assert (files.names, files.format) == (("standard input",) * 2, "tsv")
        assert files.paths[0].stat().st_mode & 0o077 == 0
        keep = (source == "c" for source, _ in pairs(files))
        assert halves(files, keep) == (b"c\td\n", b"a\tb\n")
    assert not files.paths[0].parent.exists()
    piped(b"a\nb\n")
    with (
        SegmentFiles(["-", saved("mt", "A\n").paths[0]]).rereadable() as files,
        pytest.raises(DataError, match="standard input has 2"),
    ):
        pairs(files)
    with pytest.raises(UsageError, match="rereadable"):
        halves(piped(b"a\tb\n"), [True])


@pytest.mark.parametrize(
    ("top", "row", "end"),
    [
        ("src\tmt\n", "Yes\t" + "Ja " * 300 + "\n", ""),
        ("", 'msgid "Yes"\nmsgstr "' + "Ja " * 300 + '"\n\n', ""),
        (
            "<xliff><file><body>",
            f"<trans-unit><source>Yes</source><target>{'Ja ' * 300}</target></trans-unit>",
            "</body></file></xliff>",
        ),
    ],
    ids=["tsv", "po", "xliff"],
)
def test_memory_does_not_grow_with_the_file(top, row, end, saved, monkeypatch):
    monkeypatch.setattr("mtqe.neural.formats.delimited.block_is_full", lambda rows, _: rows > 100)
    peaks = []
    for count in (300, 3000):
        files = saved("data", top + row * count + end)
        tracemalloc.start()
        assert sum(1 for _ in files.records()) == count
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < peaks[0] + 1_200_000  # the file grows by twice that


def test_reading_text_imports_no_heavy_library(examples, formats):
    inputs = [[str(examples / "src.txt"), str(examples / "mt.txt")], [str(formats / "corpus.tsv")]]
    program = (
        "import sys; from mtqe.neural.inputs import SegmentFiles\n"
        f"for paths in {inputs}: assert list(SegmentFiles(paths).blocks())\n"
        "assert not {'pandas', 'lxml', 'openpyxl', 'torch'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
