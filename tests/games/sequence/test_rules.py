"""Sequence's editions, and what makes rules playable."""

import pytest

from seqsim.errors import InputError
from seqsim.games.rulebook import load_rules
from seqsim.games.sequence.rules import FREE


@pytest.mark.parametrize(
    ("name", "size", "free", "cards", "hand", "goal", "line", "chips"),
    [
        ("classic", (10, 10), 4, 104, 7, 2, 5, 50),
        ("jumbo", (10, 10), 4, 104, 7, 2, 5, 50),
        ("deluxe", (10, 10), 4, 104, 7, 2, 5, 50),
        ("kids", (6, 7), 4, 42, 3, 1, 4, 21),
        ("states", (10, 10), 0, 108, 7, 2, 5, None),
        ("travel", (7, 7), 1, 52, 7, 2, 4, None),
        ("numbers", (8, 8), 4, 64, 5, 1, 5, None),
    ],
)
def test_what_is_in_each_box(name, size, free, cards, hand, goal, line, chips):
    rules = load_rules(name)
    spaces = [card for row in rules.board for card in row]
    assert (len(rules.board), len(rules.board[0])) == size
    assert (spaces.count(FREE), sum(rules.deck.values())) == (free, cards)
    assert (rules.hands_for(2, 2)[0], rules.goals_for(2)[0], rules.line) == (hand, goal, line)
    assert rules.chips_for(0) == chips
    assert rules.own_layout == bool(rules.notices()) == (cards != 104)
    for card, copies in rules.deck.items():
        assert len(card) <= 6
        assert spaces.count(card) == (0 if card in rules.wild + rules.remove else copies)
    for players in rules.player_counts:
        assert rules.table(players)[0] == players


def test_the_classic_tables():
    rules = load_rules()
    tables = {count: (rules.sides_for(count), rules.hands_for(count, 2)[0]) for count in rules.hand}
    assert tables == {
        2: ([2], 7),
        3: ([3], 6),
        4: ([2], 6),
        6: ([2, 3], 5),
        8: ([2], 4),
        9: ([3], 4),
        10: ([2], 3),
        12: ([2, 3], 3),
    }
    assert (rules.goals_for(3)[0], rules.chips_for(2)) == (1, 35)


def test_card_numbers_do_not_depend_on_how_the_deck_was_typed():
    deck = load_rules().deck
    retyped = {(card[-1] + card[:-1]).lower(): deck[card] for card in reversed(deck)}
    assert list(load_rules(changes={"deck": retyped}).deck) == list(deck)


@pytest.mark.parametrize(
    ("changes", "players", "cause"),
    [
        ({}, 5, "not 5"),
        ({"hand": 13}, 8, "too few cards"),
        ({"hand": {2: 5}}, 3, r"Set hand\.3"),
        ({"goal": {2: 1}}, 3, r"Set goal\.3"),
        ({"chips": [50, 50]}, 3, "chips for 2 sides"),
        ({"teams": False}, 4, "cannot form"),
    ],
)
def test_a_table_without_enough_equipment_is_refused(changes, players, cause):
    rules = load_rules(changes=changes)
    with pytest.raises(InputError, match=cause):
        rules.table(players)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"board": [["2S", "*", "*", "*"]]}, "B1 to D1"),
        ({"board": [["2S", "*", "3S"]], "corners": "blocked"}, "no line of 3"),
        ({"deck": {"7H": 9, "h7": 9}}, "7H is listed twice"),
        ({"deck": {"Free": 9}}, "means a free space"),
        ({"deck": {"Hippopotamuses": 9}}, "at most 12"),
    ],
)
def test_unplayable_equipment_is_refused(changes, cause):
    with pytest.raises(InputError, match=cause):
        load_rules(changes=changes | {"line": 3})


def test_a_likely_slip_in_a_board_is_pointed_out():
    board = [[card.replace("7H", "8H") for card in row] for row in load_rules().board]
    assert load_rules(changes={"board": board}).notices() == [
        "Always dead, for want of a space on the board: 7H.",
        "The usual card has 2 spaces, but 8H has 4.",
    ]
