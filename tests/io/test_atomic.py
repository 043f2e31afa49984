import gzip
import sys
from pathlib import Path

import pytest

from mtqe import DataError, UsageError
from mtqe.io.atomic import atomic_file, atomic_folder, refuse_input_as_output, write_file


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    target = tmp_path / "out"
    target.write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_file(target) as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_replaced_file_keeps_its_mode_and_its_links(tmp_path):
    target, link = tmp_path / "out", tmp_path / "link"
    target.touch(0o600)
    link.symlink_to(target)
    write_file(link, "new")
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o600)


def test_the_suffix_chooses_compression(tmp_path):
    write_file(tmp_path / "out.gz", "text")
    assert gzip.decompress((tmp_path / "out.gz").read_bytes()) == b"text"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_a_clear_error():
    with pytest.raises(DataError, match="No space left"):
        write_file("/dev/full", "text")


def test_an_input_is_never_the_output(tmp_path):
    (tmp_path / "in").touch()
    (tmp_path / "alias").symlink_to(tmp_path / "in")
    with pytest.raises(UsageError):
        refuse_input_as_output(tmp_path / "alias", [tmp_path / "in"])


def test_a_folder_is_replaced_only_when_asked_and_only_by_a_whole_one(tmp_path):
    target = tmp_path / "out"
    with atomic_folder(target) as folder:
        (folder / "first").touch()
    with pytest.raises(DataError, match="already exists"), atomic_folder(target):
        pass
    with pytest.raises(ZeroDivisionError), atomic_folder(target, overwrite=True) as folder:
        (folder / "half").write_text(str(1 / 0))
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["first", "out"]
    with atomic_folder(target, overwrite=True) as folder:
        (folder / "second").touch()
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["out", "second"]


@pytest.mark.parametrize("failing", [1, 2])
def test_a_folder_that_cannot_be_swapped_stays(tmp_path, monkeypatch, failing):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/old").touch()
    calls, rename = [], Path.rename

    def interrupted(path, target):
        calls.append([found.parent.name[0] for found in tmp_path.glob("*/old")])
        if len(calls) == failing:
            raise KeyboardInterrupt
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt), atomic_folder(tmp_path / "out", overwrite=True):
        pass
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["old", "out"]
    assert all(initials == ["o"] for initials in calls)  # a kill would not have left it hidden


@pytest.mark.skipif(sys.platform == "win32", reason="needs flock")
def test_what_a_killed_run_left_is_removed_but_not_a_live_runs_work(tmp_path):
    (tmp_path / ".out.0123abcd.partial").mkdir()
    (tmp_path / ".out.notes").touch()
    with atomic_file(tmp_path / "out") as slow:
        write_file(tmp_path / "out", "quick")
        slow.write(b"slow")
    assert sorted(path.name for path in tmp_path.iterdir()) == [".out.notes", "out"]
    assert (tmp_path / "out").read_text() == "slow"
    with atomic_folder(tmp_path / "model", overwrite=True) as slow:
        with atomic_folder(tmp_path / "model"):
            pass
        (slow / "weights").touch()


def test_the_longest_name_can_be_written(tmp_path):
    write_file(tmp_path / ("語" * 85), "text")
    assert (tmp_path / ("語" * 85)).read_text() == "text"
