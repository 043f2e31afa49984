"""Other tools' formats, on made-up rows in their layouts."""

import pytest
from pytest import approx

from mtqe.errors import DataError
from mtqe.human import ReadOptions, agreement, index, rank

PAIRWISE = (
    "srclang,trglang,srcIndex,segmentId,judgeID,"
    "system1Id,system1rank,system2Id,system2rank,rankingID"
)
FIVE_WAY = [
    "deu,eng,1,-1,1,j,1,A,2,B,3,C,4,D,5,E,1,1,2,3,-1",
    "deu,eng,2,-1,2,j,3,C,1,A,4,D,2,B,5,E,1,2,-1,-1,-1",
]
FIVE_WAY_HEADER = (
    "srclang,trglang,srcIndex,documentId,segmentId,judgeId,"
    + "".join(f"system{n}Number,system{n}Id," for n in range(1, 6))
    + ",".join(f"system{n}rank" for n in range(1, 6))
)
# The same two rankings, A = B > C > D and C > A, in every format.
RANKINGS = {
    "five-way": [FIVE_WAY_HEADER, *FIVE_WAY],
    "five-way with no header": FIVE_WAY,
    "five-way, columns reversed": [
        ";".join(r.upper().split(",")[::-1]) for r in [FIVE_WAY_HEADER, *FIVE_WAY]
    ],
    "collapsed": [
        PAIRWISE,
        "deu,eng,1,1,j,A+B,1,C,2,7",
        "deu,eng,1,1,j,A+B,1,D,3,7",
        "deu,eng,1,1,j,C,2,D,3,7",
        "deu,eng,2,2,j,C,1,A,2,8",
        "deu,eng,2,2,j,C,-1,D,-1,8",
    ],
    "WMT09": [
        "TASK\tTYPE\tITEM_ID\tANNOTATOR_ID\t"
        + "\t".join(f"SYSTEM_{n}\tSCORE_{n}_A" for n in range(4)),
        "deu-eng\tRANK\t1\tj\tA\t1\tB\t1\tC\t2\tD\t3",
        "deu-eng\tEDIT_ACCEPT\t1\tj\tA\tYES",
        "deu-eng\tRANK\t2\tj\tC\t1\tA\t2",
    ],
    "Appraise XML": [
        '<?xml version="1.0"?><appraise-results><r source-language="deu" target-language="eng">',
        '<ranking-item id="0" src-id="1" user="j"><translation system="A B" rank="1"/>',
        '<translation rank="2" system="C"/><translation rank="3" system="D"/></ranking-item>',
        '<ranking-item id="1" src-id="2" user="j" skipped="true"/>',
        '<ranking-item id="2" src-id="2" user="j"><translation rank="1" system="C"/>',
        '<translation rank="2" system="A"/></ranking-item></r></appraise-results>',
    ],
    "WMT's XML": [
        '<WMT15-results><HIT source-language="deu" target-language="eng"><ranking-task id="1">',
        '<ranking-result user="j"><translation system="A,B" rank="1"/>',
        '<translation rank="2" system="C"/><translation rank="3" system="D"/></ranking-result>',
        '</ranking-task><ranking-task id="2"><ranking-result user="j">',
        '<translation rank="1" system="C"/><translation rank="2" system="A"/>',
        '<translation rank="-1" system="D"/></ranking-result></ranking-task></HIT></WMT15-results>',
    ],
}
MQM = "system\tdoc\tdocSegId\tglobalSegId\trater\tsource\ttarget\tcategory\tseverity\tmetadata"


def counts(result):
    return {
        "".join(sorted([row["system"], row["versus"]])): (row["wins"], row["ties"], row["losses"])
        for row in result["head_to_head"]
    }


def errors(*rows):
    """MQM rows from (system, segment, rater, category, severity)."""
    return ['{0}\td\t{1}\t{1}\t{2}\t"Hi\tHo\t{3}\t{4}\t{{}}'.format(*row) for row in rows]


@pytest.mark.parametrize("layout", RANKINGS)
def test_rankings(file, layout):
    (result,) = rank(file(*RANKINGS[layout], name="export"))["results"]
    assert (result["language_pair"].lower(), result["sentences"]) == ("deu-eng", 2)
    assert counts(result) == {
        "AB": (0, 1, 0),
        "AC": (1, 0, 1),
        **dict.fromkeys(["AD", "BC", "BD", "CD"], (1, 0, 0)),
    }
    assert result["left_out"]


@pytest.mark.parametrize("other", ["base", "base+lm", "smt"])
def test_a_plus_in_one_systems_name_is_not_a_join(file, column, other):
    found = rank(file(PAIRWISE, f"de,en,1,1,j,base+bt,1,{other},2,1"))
    assert column(found, "expected_wins") == {"base+bt": 1, other: 0}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<a>\n<b></a>", "line 2: the XML is broken"),
        ("<a>" * 1000, "nested too deeply"),
        ('<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>', "declares an entity"),
        ("<a/>", "holds no ranking"),
        (
            '<ranking-item id="1">\n<translation system="A" rank="x"/></ranking-item>',
            "line 2: rank is",
        ),
    ],
)
def test_faulty_xml(file, text, message):
    with pytest.raises(DataError, match=message):
        rank(file(text))


ESA = [
    "u1,ende-tutorial1,1000001,TGT,eng,deu,0,ende-tutorial1,False,[],1724100000.1,1724100000.2",
    "u1,A,1,TGT,eng,deu,80,d1,False,[],1724100001.1,1724100009.2",
    'u1,A,1,TGT,eng,deu,10,d1,False,"[{""start_i"":1,""end_i"":2}]",1724100001.1,1724100002.2',
    "u2,A,1,TGT,eng,deu,60,d1#A,False,[],1724100003.1,1724100003.2",
    "u1,A,1,TGT,eng,deu,40,d2,False,[],1724100004.1,1724100004.2",
    "u1,A,1,BAD,eng,deu,5,d1#bad,False,[],1724100005.1,1724100005.2",
    "u1,A,2,TGT,eng,deu,1,d1,True,[],1724100006.1,1724100006.2",
    "u1,A,3,TGT,eng,deu,2,d3#incomplete,False,[],1724100007.1,1724100007.2",
    "u1,B,1,TGT,eng,deu,90,d1,False,[],1724100008.1,1724100008.2",
]
ESA_HEADER = (
    "user_id,system_id,segment_id,kind,source,target,overall,"
    "doc_id,is_doc,error_spans,start_time,end_time"
)


@pytest.mark.parametrize("top", [[], ["Export of May"], [ESA_HEADER]])
def test_esa_keeps_each_judges_last_real_score(file, column, top):
    found = rank(file(*top, *ESA))
    assert column(found, "mean") == {"B": 90, "A": (70 + 40) / 2}
    (result,) = found["results"]
    assert (result["kind"], result["ranked_by"], result["language_pair"]) == (
        "esa",
        "mean",
        "eng-deu",
    )
    assert [entry["count"] for entry in result["left_out"]] == [1] * 5


DA = [("u1", "A", 1, 0, 90), ("u1", "A", 1, 1, 70), ("u1", "B", 1, 0, 50), ("u1", "B", 1, 2, 3),
      ("u1", "B", 1, 3, 99), ("u2", "A", 2, 0, 20), ("u2", "B", 2, 0, 10)]  # fmt: skip


@pytest.mark.parametrize(
    ("header", "layout", "types"),
    [
        ("", "{0},{1},{2},{3},eng,deu,{4},1511470503.2,1511470509.2", "TGT CHK BAD REF"),
        ("", "{0},{1},{2},{3},eng,deu,{4},doc,False,1511470503.2,1511470509.2", "TGT TGT BAD REF"),
        (
            "HITId WorkerId Input.src Input.trg sys_id type sid score",
            'NA\t{0}\ten de "{1}" {3}\t{2}\t{4}',
            "SYSTEM REPEAT BAD_REF REF",
        ),
        ("score,sid,type,sys_id,WorkerId", "{4},{2},{3},{1},{0}", "SYSTEM REPEAT BAD_REF REF"),
    ],
)
def test_direct_assessment(file, column, header, layout, types):
    rows = [layout.format(*row[:3], types.split()[row[3]], row[4]) for row in DA]
    found = rank(file(header, *rows))
    assert column(found, "mean") == {"A": 50, "B": 30}
    assert column(found, "z") == approx({"A": (0.5 + 0.5**0.5) / 2, "B": (-1 - 0.5**0.5) / 2})
    assert found["results"][0]["ranked_by"] == "z"


def test_one_score_for_joined_systems_goes_to_each(file, column):
    path = file(
        "WorkerId sys_id type sid score", "u A+B SYSTEM 1 90", "u A SYSTEM 2 70", "u B SYSTEM 2 10"
    )
    assert column(rank(path), "mean") == {"A": 80, "B": 50}


@pytest.mark.parametrize(
    ("category", "severity", "penalty", "ma"),
    [
        ("Accuracy/Omission", "major", 5, 0),
        ("Fluency/Punctuation", "Major", 5, 0),
        ("fluency/punctuation", "MINOR", 0.1, 100),
        ("Style/Awkward", "Minor", 1, 100),
        ("Style/Awkward", "Neutral", 0, 100),
        ("Non-translation!", "Major", 25, 0),
        ("Accuracy/Mistranslation", "Critical", 10, 0),
        ("Source issue", "major", 0, 100),
        ("No-error", "no_error", 0, 100),
        ("", "", 0, 100),
    ],
)
def test_mqm_weights(file, column, category, severity, penalty, ma):
    path = file(MQM, *errors(("A", 1, "r", category, severity)))
    assert (column(rank(path), "mean"), column(index(path), "ma")) == ({"A": penalty}, {"A": ma})


@pytest.mark.parametrize(
    ("category", "severity", "weights", "ma"),
    [
        ("Style/Awkward", "Minor", {"major": 1}, 100),
        ("Style/Awkward", "Minor", {"minor/style": 5}, 100),
        ("Non-translation!", "Minor", {"major": 30}, 0),
        ("Other", "Non-translation", {"major": 30}, 0),
        ("Other", "Blocker", {"blocker": 5}, 0),
        ("Other", "Nit", {"nit": 2}, 100),
    ],
)
def test_other_weights_leave_the_same_errors_serious(file, column, category, severity, weights, ma):
    path = file(MQM, *errors(("A", 1, "r", category, severity)))
    assert column(index(path, ReadOptions(weights=weights)), "ma") == {"A": ma}


@pytest.mark.parametrize("top", [[MQM + "\t# Documentation"], []])
def test_mqm_with_several_raters(file, column, top):
    path = file(
        *top,
        *errors(
            ("A", 1, "r1", "Found", "HOTW-test"),
            ("A", 1, "r1", "Other", "Major"),
            ("A", 1, "r1", "Other", "Minor"),
            ("A", 1, "r2", "No-error", "No-error"),
            ("A", 1, "r3", "No-error", "No-error"),
            ("B", 1, "r1", "Other", "Minor"),
            ("A", 2, "r1", "No-error", "No-error"),
            ("B", 2, "r1", "Other", "Major"),
        ),
    )
    assert list(column(rank(path), "mean").items()) == [("A", 1), ("B", 3)]
    found = index(path)
    assert (column(found, "ma"), column(found, "mg")) == ({"A": 100, "B": 50}, {"A": 0, "B": 10})
    (result,) = agreement(path)["results"]
    assert ([task["items"] for task in result["tasks"]], result["left_out"][0]["count"]) == (
        [1, 1],
        1,
    )


def test_an_unknown_severity_needs_a_weight(file, column):
    path = file(MQM, *errors(("A", 1, "r", "Style", "Minor"), ("A", 1, "r", "Other", "Blocker")))
    with pytest.raises(DataError, match=r"line 3: the severity 'Blocker' .* --weight"):
        rank(path)
    options = ReadOptions(weights={"blocker": 50, "Minor/Style": 0.5})
    assert column(rank(path, options), "mean") == {"A": 50.5}


def test_mqm_files_of_two_language_pairs_are_kept_apart(file):
    rows = [MQM, *errors(("A", 1, "r", "Other", "Minor"))]
    found = rank([file(*rows, name=f"mqm_news_{pair}.tsv") for pair in ("ende", "zhen")])
    assert [result["language_pair"] for result in found["results"]] == ["en-de", "zh-en"]


def test_scores_on_two_scales_are_not_pooled(file):
    mqm = file(MQM, *errors(("A", 1, "r", "Other", "Minor")), name="errors.tsv")
    with pytest.raises(DataError, match="another scale"):
        rank([mqm, file("sentence,system,score", "1,A,70")])
