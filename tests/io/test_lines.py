import gzip
import lzma
import os
import random

import pytest

from mtqe import DataError, UsageError
from mtqe.io import lines
from mtqe.io.aligned import read_aligned
from mtqe.io.sources import open_source


def read(tmp_path, content, name="a.txt", **options):
    (tmp_path / name).write_bytes(content)
    return list(lines.read_lines(tmp_path / name, **options))


@pytest.mark.parametrize(
    "content",
    [b"a\n\nb\n", b"a\n\nb", b"a\r\n\r\nb\r\n", b"\xef\xbb\xbfa\r\n\r\nb", b"a\r\r\n\nb\n"],
)
def test_line_ends_and_a_bom_change_nothing(tmp_path, content):
    assert read(tmp_path, content) == ["a", "", "b"]


def test_only_lf_ends_a_line(tmp_path):
    line = "a\u2028b\u2029c\x85d\x0be\x0cf\rg\x1ch"
    assert read(tmp_path, line.encode()) == [line]


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf"])
def test_an_empty_file_has_no_lines(tmp_path, content):
    assert read(tmp_path, content) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gb18030"])
def test_any_block_size_gives_the_same_lines(tmp_path, monkeypatch, encoding):
    rng = random.Random(0)
    for _ in range(50):
        expected = ["".join(rng.choices("aß語😀 \t", k=rng.randrange(6))) for _ in range(8)]
        monkeypatch.setattr(lines, "_BLOCK_BYTES", rng.randint(1, 9))
        content = "".join(line + rng.choice(["\n", "\r\n"]) for line in expected).encode(encoding)
        assert read(tmp_path, content, encoding=encoding) == expected


@pytest.mark.parametrize(("name", "module"), [("a.gz", gzip), ("a.XZ", lzma)])
def test_compressed_files_are_read_unless_cut_short(tmp_path, name, module):
    content = module.compress(b"one\ntwo\n")
    assert read(tmp_path, content, name) == ["one", "two"]
    with pytest.raises(DataError, match="damaged"):
        read(tmp_path, content[:-6], name)


def test_a_wrong_encoding_is_named_with_its_line(tmp_path):
    content = b"plain\n" * 100_000 + "Grüße\n".encode("cp1252")
    with pytest.raises(DataError, match=r"line 100001: .*--encoding"):
        read(tmp_path, content)
    assert read(tmp_path, content, encoding="cp1252")[-1] == "Grüße"


def test_utf_16_with_no_mark_is_not_taken_for_utf_8(tmp_path):
    with pytest.raises(DataError, match="--encoding"):
        read(tmp_path, "one\ntwo\n".encode("utf-16-le"))


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("named", ["utf-8", "utf-16", "cp1252"])
def test_a_byte_order_mark_decides_the_encoding(tmp_path, codec, named):
    assert read(tmp_path, "\ufeffGrüße\r\n語".encode(codec), encoding=named) == ["Grüße", "語"]


@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be"])
def test_utf_16_with_no_mark_is_read_in_its_own_byte_order(tmp_path, codec):
    assert read(tmp_path, "一语\n言\n".encode(codec), encoding="utf-16") == ["一语", "言"]


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "gb18030"])
def test_a_source_has_the_same_lines_and_all_their_bytes(tmp_path, monkeypatch, codec):
    rng = random.Random(codec)
    for _ in range(100):
        monkeypatch.setattr(lines, "_BLOCK_BYTES", rng.randint(1, 9))
        text = "x" + "".join(rng.choices("aਊ\u0100😀\ufeff\r\n\n", k=rng.randrange(12))) + "y"
        text += rng.choice(["", "\n", "\r\n"])
        mark = "\ufeff" * ("utf" in codec)
        content, named = (mark + text).encode(codec), "utf-8" if mark else codec
        expected = [x.rstrip("\r").lstrip("\ufeff") for x in text.removesuffix("\n").split("\n")]
        packed = rng.choice([bytes, gzip.compress])(content)
        assert read(tmp_path, packed, encoding=named) == expected
        with open_source(tmp_path / "a.txt") as source:
            raws, texts = zip(*source.lines(source.codec(named), cr_ends_lines=False), strict=True)
        assert (list(texts), source.mark + b"".join(raws)) == (expected, content)


@pytest.mark.parametrize("layers", [0, 1, 2])
@pytest.mark.parametrize("name", ["a.txt", "a.gz", "a.xz"])
def test_compression_is_known_by_the_content(tmp_path, name, layers):
    content = b"one\ntwo\n"
    for module in (lzma, gzip)[:layers]:
        content = module.compress(content)
    assert read(tmp_path, content, name) == ["one", "two"]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipes_lines_are_read_as_they_come(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with (tmp_path / "pipe").open("r+b", buffering=0) as pipe:
        pipe.write(b"one\ntwo\n")
        assert next(lines.read_lines(tmp_path / "pipe")) == "one"


@pytest.mark.parametrize("encoding", ["klingon", "zip", "idna", "utf-7"])
def test_an_unknown_encoding_is_a_usage_error(tmp_path, encoding):
    with pytest.raises(UsageError):
        read(tmp_path, b"a", encoding=encoding)


def test_an_endless_line_is_refused_at_the_limit(tmp_path):
    with pytest.raises(DataError, match=r"line 2: .*1,000,000"):
        read(tmp_path, gzip.compress(b"a\n" + b"x" * 20_000_000, 1), "bomb.gz")


def test_unequal_files_are_refused_with_both_counts(lines_file):
    with pytest.raises(DataError, match=r"a has 5, .*b has 2"):
        list(read_aligned([lines_file("a", "12345"), lines_file("b", "12")]))
