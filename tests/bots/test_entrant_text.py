from pathlib import Path

import pytest

from seqsim import InputError
from seqsim.bots.entrants import parse_entrant, renamed_apart


@pytest.mark.parametrize(
    ("typed", "name", "target", "parameters", "is_path"),
    [
        ("blocking", "blocking", "blocking", {}, False),
        ("./mine.py", "./mine.py", "./mine.py", {}, True),
        ("bots/mine", "bots/mine", "bots/mine", {}, True),
        ("lv:a=0.2, b=1", "lv:a=0.2, b=1", "lv", {"a": "0.2", "b": "1"}, False),
        ("rash=greedy:slip.x=0.02", "rash", "greedy", {"slip.x": "0.02"}, False),
        (r"C:\bots\a.py:x=1", r"C:\bots\a.py:x=1", r"C:\bots\a.py", {"x": "1"}, True),
        (r"me=C:\bots\a.py", "me", r"C:\bots\a.py", {}, True),
        ("a=b=greedy", "a=b", "greedy", {}, False),
        ("x[/y]=greedy", "x[/y]", "greedy", {}, False),
    ],
)
def test_parts(typed, name, target, parameters, is_path):
    entrant = parse_entrant(typed)
    assert (entrant.name, entrant.target, entrant.parameters) == (name, target, parameters)
    assert entrant.is_path == is_path


def test_an_existing_path_is_never_split():
    Path("lr=3.py").touch()
    assert parse_entrant("lr=3.py:x=1").target == "lr=3.py"


@pytest.mark.parametrize(
    "typed", ["", "=greedy", "me=", "lv:a=1,a=2", "lv:a=0,2", "a\x1b[2J=greedy", "x" * 500]
)
def test_nonsense_is_refused(typed):
    with pytest.raises(InputError):
        parse_entrant(typed)


def test_a_copy_gets_a_name_of_its_own():
    assert renamed_apart("greedy", "random") == "greedy"
    assert renamed_apart("lv:a=1", "lv:a=1") == "copy=lv:a=1"
    assert renamed_apart("copy=lv", "copy=random") == "second=lv"
