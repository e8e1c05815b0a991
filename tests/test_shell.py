"""Commands in hints can be pasted."""

import shlex
import sys
from pathlib import PureWindowsPath

import pytest

from seqsim.wording import command


def test_a_posix_shell_reads_the_words_back(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    words = ["resume", "my runs/it's", "a&b", "$HOME", ""]
    assert shlex.split(command(*words)) == ["seqsim", *words]


@pytest.mark.parametrize(
    ("word", "written"),
    [
        (PureWindowsPath("C:/runs/first"), r"C:\runs\first"),
        (PureWindowsPath("my runs/it's"), r'''"my runs\it's"'''),
        ("böt.py", "böt.py"),
        (1000, "1000"),
        ("greedy:a=1,b=2", '"greedy:a=1,b=2"'),
        ("R&D(2)", '"R&D(2)"'),
        ("my runs\\", r'"my runs\\"'),
        ('name="a b"', '"name=""a b"""'),
        ("", '""'),
    ],
)
def test_windows_gets_its_own_quoting(monkeypatch, word, written):
    monkeypatch.setattr(sys, "platform", "win32")
    assert command("resume", word) == f"seqsim resume {written}"
