"""Seeded damage to the files of a study: each is read or refused, and nothing else is raised."""

import io
import random
import shutil
from pathlib import Path

import openpyxl
import pytest

from mtqe.errors import MtqeError
from mtqe.human import study
from mtqe.human.reading import read_judgments

ROUNDS = 40
SCRAPS = [*(bytes([x]) for x in b'<>/",;\t\n\r+- \0\xff'), b"", b"-1", b"1e999", b"9" * 30, b"H"]
STUDY = Path(__file__).parent.parent / "human/study/fixtures/study-v1"
JUDGMENTS = {
    "table": "sentence,judge,system,correct,versus,winner\n1,j,a,1,,\n1,j,b,0,,\n2,k,a,,b,tie\n",
    "pairs": "srclang,trglang,srcIndex,judgeID,system1Id,system1rank,system2Id,system2rank\n"
    "en,de,1,j,a+b,1,c,2\nen,de,2,j,a,3,c,2\nen,de,3,j,a,1,b,1\n",
    "five-way": "en,de,1,-1,1,j,1,a,2,b,3,c,4,d,5,e,1,2,3,4,5\n" * 2,
    "appraise": '<r><ranking-item src-id="1" user="j"><translation rank="1" system="a,b"/>\n'
    '<translation rank="2" system="c"/>\n<translation rank="3" system="d"/></ranking-item></r>',
    "mqm": "system\tdoc\tseg_id\trater\tcategory\tseverity\n"
    "a\td\t1\tr\tAccuracy\tMajor\nb\td\t1\tr\tNo-error\tNo-error\n",
    "scores": "sentence;judge;system;score\n1;j;a;70,5\n1;j;b;20\n2;k;a;55\n2;k;b;90\n",
}


def damaged(content, rng):
    for _ in range(rng.randint(1, 2)):
        at = rng.randrange(len(content))
        content = content[:at] + rng.choice(SCRAPS) + content[at + rng.choice([0, 1, 1, 2, 9]) :]
    return content


def refusals(path, read):
    rng, original, count = random.Random(path.name), path.read_bytes(), 0
    read()
    for _ in range(ROUNDS):
        path.write_bytes(damaged(original, rng))
        try:
            read()
        except MtqeError:
            count += 1
    return count


@pytest.mark.parametrize("name", JUDGMENTS)
def test_judgments(tmp_path, name):
    (tmp_path / name).write_text(JUDGMENTS[name])
    assert refusals(tmp_path / name, lambda: read_judgments(tmp_path / name))


def test_a_workbook(tmp_path):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in JUDGMENTS["table"].split():
        book.active.append(row.split(","))
    book.save(content)
    (tmp_path / "a.xlsx").write_bytes(content.getvalue())
    assert refusals(tmp_path / "a.xlsx", lambda: read_judgments(tmp_path / "a.xlsx"))


@pytest.mark.parametrize(
    "name",
    ["returned/evaluator1-analysis.csv", "returned/panel1-panel-answers.csv", "keys/panel.json"],
)
def test_sheets_and_keys(tmp_path, name):
    folder = shutil.copytree(STUDY, tmp_path / "study", ignore=shutil.ignore_patterns("*.xlsx"))
    assert refusals(folder / name, lambda: study.collect(study=folder))
