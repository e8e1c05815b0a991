"""The rules of ten-card sequence, as people give them."""

from pathlib import Path

import pytest

from seqsim.errors import InputError
from seqsim.games.rulebook import load_rules, rules_from_json
from tests.support import assert_refused, cli


def test_a_board_is_refused():
    Path("box.csv").write_text("2,3\n4,5\n")
    assert_refused(cli("tournament", "--rules", "ten-card", "--board", "box.csv"), "has no board")


def test_one_number_of_decks_can_be_changed():
    rules = load_rules("ten-card", changes={"decks": "3", "decks.2": "2"})
    assert [rules.decks_for(players) for players in (2, 3, 6)] == [2, 3, 3]


@pytest.mark.parametrize(
    ("changes", "table", "cause"),
    [
        ({}, (7, None), "not 7"),
        ({}, (4, 2), "form 4 sides, not 2"),
        ({"teams": "true"}, (), "no teams"),
        ({"slots": "11"}, (), "at most 10"),
        ({"decks": "9"}, (), "at most 8"),
        ({"decks": "1"}, (6, None), "too few cards"),
        ({"decks": "{2=1}"}, (3, None), r"Set decks\.3"),
        ({"player_counts": "2,8"}, (), "at most 6 players"),
    ],
)
def test_impossible_rules_are_refused(changes, table, cause):
    with pytest.raises(InputError, match=cause):
        load_rules("ten-card", changes=changes).table(*table)


@pytest.mark.parametrize("key", type(load_rules("ten-card")).model_fields)
def test_no_value_of_any_key_crashes(key):
    for value in ["", "-1", "1.5", "[[1]]", "[]", "{}", "{a=1}", "9" * 5000, None, [None]]:
        try:
            rules = load_rules("ten-card", changes={key: value})
        except InputError:
            continue
        assert rules_from_json(rules.model_dump(mode="json")) == rules
