"""Replacing a file that a reader has open, as Windows treats it."""

import os
import sys
from itertools import count
from pathlib import Path

import pytest

from seqsim import files
from seqsim.files import clear_partials, whole_file


def hold_open(monkeypatch, tries):
    """Makes so many renames fail as they do on Windows."""
    replace, tried = Path.replace, count()

    def refusing(path, target):
        if next(tried) < tries:
            raise PermissionError("Access is denied")
        return replace(path, target)

    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(Path, "replace", refusing)


@pytest.fixture
def rows(tmp_path):
    (tmp_path / "rows").write_bytes(b"old")
    return tmp_path / "rows"


def test_a_reader_is_waited_for(rows, monkeypatch):
    hold_open(monkeypatch, tries=3)
    files.write_whole(rows, b"new")
    assert rows.read_bytes() == b"new"


def test_a_reader_who_stays_leaves_the_old_file_and_nothing_else(rows, monkeypatch):
    hold_open(monkeypatch, tries=float("inf"))
    monkeypatch.setattr(files, "_LONGEST_READ", 0.1)
    with pytest.raises(PermissionError):
        files.write_whole(rows, b"new")
    assert [each.read_bytes() for each in rows.parent.iterdir()] == [b"old"]


def test_what_a_killed_command_was_writing_is_removed_but_not_what_a_live_one_is():
    left = Path(f".{'a' * 16}.partial")
    left.touch()
    with whole_file(Path("live")) as file:
        for path in (left, file.name):
            os.utime(path, (0, 0))
        clear_partials(Path())
    assert [path.name for path in Path().iterdir()] == ["live"]
