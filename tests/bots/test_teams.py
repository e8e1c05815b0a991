from pathlib import Path

import pytest

from seqsim import InputError, Position
from seqsim.bots.entrants import parse_team, read_alone, renamed_apart


@pytest.fixture(autouse=True)
def _files():
    for name in ("mine.py", "c++/bot.py", "a+greedy.py"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).touch()


def parts(typed):
    team = parse_team(typed)
    return team.name, [(member.target, member.parameters) for member in team.members]


@pytest.mark.parametrize(
    ("typed", "name", "members"),
    [
        ("expert+beginner", None, [("expert", {}), ("beginner", {})]),
        ("greedy + greedy+random", None, [("greedy", {}), ("greedy", {}), ("random", {})]),
        ("a+b=greedy+random", "a+b", [("greedy", {}), ("random", {})]),
        (
            "us=./mine.py:pull=3+greedy:slip.forget_draw=0.02",
            "us",
            [("./mine.py", {"pull": "3"}), ("greedy", {"slip.forget_draw": "0.02"})],
        ),
        (
            "line-value:attack=1e+3+greedy",
            None,
            [("line-value", {"attack": "1e+3"}), ("greedy", {})],
        ),
        ("c++/bot.py+c++/bot.py:x=+1", None, [("c++/bot.py", {}), ("c++/bot.py", {"x": "+1"})]),
        ("mine.py:style=bold,+greedy", None, [("mine.py", {"style": "bold"}), ("greedy", {})]),
        ("expert+begginer", None, [("expert", {}), ("begginer", {})]),
        ("c++/bot.py", None, [("c++/bot.py", {})]),
        ("a+greedy.py", None, [("a+greedy.py", {})]),
        ("line-value:attack=1e+3", None, [("line-value", {"attack": "1e+3"})]),
        ("a+b=greedy", "a+b", [("greedy", {})]),
        ("greedy+random=blocking", "greedy+random", [("blocking", {})]),
        ("mine.py:style=a+b", None, [("mine.py", {"style": "a+b"})]),
    ],
)
def test_a_plus_parts_members_only_where_it_can_mean_nothing_else(typed, name, members):
    assert parts(typed) == (name or typed, members)


@pytest.mark.parametrize("typed", ["mine.py:style=bold,+greedy", "a=b=greedy+line-value:attack=2"])
def test_a_team_can_be_typed_again(typed):
    assert parts(parse_team(typed).typed) == parts(typed)
    assert read_alone(parse_team(typed).typed) is None
    assert parts(renamed_apart(typed, typed))[1] == parts(typed)[1]


def test_a_team_can_meet_itself():
    assert renamed_apart("greedy+random", "greedy+random") == "copy=greedy+random"


def test_one_seat_takes_no_team():
    with pytest.raises(InputError, match="is a team"):
        Position(players=4).choose("greedy+random")
