"""The rules and boards of Sequence Dice, as people give them."""

from pathlib import Path

import pytest

from seqsim.errors import InputError
from seqsim.games.rulebook import load_rules, rules_from_json
from tests.referee.dice import BOARD

ROWS = [",".join(map(str, row)) for row in BOARD]


def with_board(lines):
    Path("box.csv").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    return load_rules("dice", "box.csv")


def test_the_tables():
    rules = load_rules("dice")
    assert [rules.table(players) for players in (2, 3, 4)] == [(2, 2), (3, 3), (4, 2)]
    with pytest.raises(InputError, match="2, 3 or 4 players, not 6"):
        rules.table(6)


@pytest.mark.parametrize(
    "lines",
    [
        ["My board", "", *(row.replace(",", "; ") for row in ROWS)],
        [",A,B,C,D,E,F", *(f"{number},{row}" for number, row in enumerate(ROWS, 1))],
        ["1,2,3,4,5,6", *ROWS],
        [f"{row},".replace(",", ".0\t") for row in ROWS],
    ],
)
def test_a_board_reads_as_people_save_it(lines):
    assert with_board(lines) == load_rules("dice")


@pytest.mark.parametrize("text", ["10", "11", "1", "7H", "**"])
def test_a_space_that_no_roll_names_is_refused(text):
    with pytest.raises(InputError, match=r"Cell A3: .* not a space of Sequence Dice"):
        with_board([*ROWS[:2], text + ROWS[2][1:], *ROWS[3:]])


def test_a_missing_number_is_pointed_out():
    assert "no 12" in with_board([row.replace("12", "7") for row in ROWS]).notices()[0]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"line": 7}, "no line of 7 fits"),
        ({"line": 2}, "at least 3"),
        ({"hand": 5}, "no rule 'hand'"),
        ({"side_counts": [2, 5]}, "at most 4 sides"),
        ({"board": [[2, 3, 4], [5, 6]]}, "C2 is missing"),
        ({"board": [[2] * 17]}, "at most 16"),
    ],
)
def test_impossible_rules_are_refused(changes, cause):
    with pytest.raises(InputError, match=cause):
        load_rules("dice", changes=changes)


@pytest.mark.parametrize("key", type(load_rules("dice")).model_fields)
def test_no_value_of_any_key_crashes(key):
    for value in ["", "-1", "1.5", "[[1]]", "[[]]", "[]", "{a=1}", "9" * 5000, None, [[None]]]:
        try:
            rules = load_rules("dice", changes={key: value})
        except InputError:
            continue
        assert rules_from_json(rules.model_dump(mode="json")) == rules
