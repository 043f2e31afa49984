"""What is far too large, in every command that reads it, under a cap on memory and CPU time."""

import gzip
import io
import zipfile

import openpyxl
import pytest

CAPS = {"more_memory": 500_000_000, "kill_after_seconds": 5}
LINE_READERS = [
    "neural score {} test.mt TINY",
    "neural filter test.src {} TINY --share 0.5 -o out",
    "neural compare test.src test.mt {} TINY",
    "neural hter test.mt {}",
    "neural evaluate data.tsv --scores {}",
    "neural train data.tsv PAPER --parallel {}",
    "human plan source.txt {} -o out",
    "human plan source.txt aspen.txt --instructions {} -o out",
    "human pairs verdicts.csv --ideal {}",
]
SEGMENT_READERS = [
    "neural score {} TINY",
    "neural filter {} TINY --share 0.5",
    "neural evaluate {} TINY",
    "neural calibrate {} TINY -o out",
    "neural train {} PAPER",
]
JUDGMENT_READERS = [
    *(f"human {name} {{}}" for name in ("index", "rank", "agreement", "report", "pairs")),
    "neural evaluate {} --source source.txt --system aspen.txt TINY",
]
SHEET_READER = "human collect {}"
TITLES = "id\tsrc\tmt\tsentence\tsystem\tcorrect (yes/no)\tcorrect"


def workbook(rows):
    """A workbook that every reader of tables accepts, until it comes to `rows`."""
    book, plain, packed = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    book.active.append(TITLES.split("\t"))
    book.save(plain)
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</sheetData>", rows + b"</sheetData>"))
    return packed.getvalue()


@pytest.fixture(scope="module")
def oversized(tmp_path_factory):
    top, bomb = tmp_path_factory.mktemp("oversized"), gzip.compress(b"\n" * 1_000_000) * 5000
    systems = "".join(f"{n % 40 + 1},s{n},1,{n + 1}\n" for n in range(10_000))
    cell = b'<row><c t="inlineStr"><is><t>%s</t></is></c></row>'
    for name, content in {
        "line.txt": b"a" * 100_000_000,
        "row.tsv": f"{TITLES}\n".encode() + b"a" * 100_000_000,
        "bomb.gz": bomb,
        "bomb.txt": gzip.compress(bomb),
        "deep.xml": b"<xliff>" + b"<group>" * 3_000_000,
        "systems.csv": f"sentence,system,correct,rank\n{systems}".encode(),
        "bomb.xlsx": workbook(b"<row/>" * 5_000_000),
        "deep.xlsx": workbook(b"<g>" * 100_000 + b"</g>" * 100_000),
        "endless.xlsx": workbook(b'<row r="4000000000"><c><v>1</v></c></row>'),
        "cell.xlsx": workbook(cell % (b"a" * 1_000_001)),
    }.items():
        (top / name).write_bytes(content)
    yield top
    for path in top.iterdir():
        path.unlink()


@pytest.fixture
def refusal(forked, prepared):
    def run(command, **streams):
        ending = forked(prepared, command, **streams, **CAPS)
        assert ending.code in (1, 2) and not ending.stdout, ending
        return ending.stderr

    return run


@pytest.mark.parametrize("command", LINE_READERS)
def test_a_line_of_100_mb_in_a_line_file(refusal, oversized, command):
    assert "line 1: the line is longer than the limit of 1,000,000" in refusal(
        command.format(oversized / "line.txt")
    )


@pytest.mark.parametrize("command", [*SEGMENT_READERS, *JUDGMENT_READERS, SHEET_READER])
def test_a_line_of_100_mb_in_a_table(refusal, oversized, command):
    assert "line 2: the line is longer than the limit of 1,000,000" in refusal(
        command.format(oversized / "row.tsv")
    )


@pytest.mark.parametrize(
    "command", [*LINE_READERS, *SEGMENT_READERS, *JUDGMENT_READERS, SHEET_READER]
)
def test_a_compression_bomb(refusal, oversized, command):
    assert "limit of 500,000,000 bytes" in refusal(command.format(oversized / "bomb.gz"))


@pytest.mark.parametrize("command", ["neural hter - test.pe", "human index -"])
def test_a_bomb_within_a_bomb_in_a_pipe(refusal, oversized, command):
    assert "limit of 500,000,000 bytes" in refusal(command, stdin=oversized / "bomb.txt")


@pytest.mark.parametrize("command", SEGMENT_READERS + JUDGMENT_READERS)
def test_deeply_nested_xml(refusal, oversized, command):
    assert "nested" in refusal(command.format(oversized / "deep.xml"))


@pytest.mark.parametrize("command", [SEGMENT_READERS[0], JUDGMENT_READERS[0], SHEET_READER])
@pytest.mark.parametrize(
    ("name", "limit"),
    [
        ("bomb", "200 times"),
        ("deep", "200 levels"),
        ("endless", "1,048,576"),
        ("cell", "1,000,000"),
    ],
)
def test_a_workbook(refusal, oversized, command, name, limit):
    assert f"limit of {limit}" in refusal(command.format(oversized / f"{name}.xlsx"))


@pytest.mark.parametrize("command", JUDGMENT_READERS)
def test_10_000_systems_in_a_file(refusal, oversized, command):
    message = refusal(command.format(oversized / "systems.csv"))
    assert "10,000 systems, over the limit of 200" in message


@pytest.mark.parametrize(
    ("command", "each", "limit"),
    [
        ("neural compare test.src TINY", "s{}=test.mt", "to 100"),
        ("human plan source.txt -o out", "s{}=aspen.txt", "to 100"),
        (
            "neural evaluate verdicts.csv TINY --source source.txt --system aspen.txt",
            "--system=s{}=aspen.txt",
            "limit of 250",
        ),
    ],
)
def test_10_000_systems_as_files(refusal, command, each, limit):
    assert limit in refusal(" ".join([command, *map(each.format, range(10_000))]))
