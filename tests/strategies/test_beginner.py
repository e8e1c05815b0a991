"""Each switch of the beginner changes the move that its tip is about."""

import pytest

from seqsim.games.rulebook import load_rules
from seqsim.games.sequence.play.state import CLAIM, REMOVE
from seqsim.rules.cards import cell_name
from seqsim.studies.position import Position
from strategies.beginner import beginner

BOARD = load_rules().board
CELLS = {cell_name(row, column): 10 * row + column for row in range(10) for column in range(10)}


def card(name):
    return BOARD[CELLS[name] // 10][CELLS[name] % 10]


def position(mine="", theirs="", spaces="", jacks="", played_out="", **options):
    """Side 0 is to move, with these Jacks and the cards of these spaces."""
    chips = dict.fromkeys(mine.split(), "b") | dict.fromkeys(theirs.split(), "g")
    marks = [chips.get(name, ".") for name in CELLS]
    drawing = "\n".join(" ".join(marks[start : start + 10]) for start in range(0, 100, 10))
    hand = [*map(card, spaces.split()), *jacks.split()]
    discards = [*map(card, played_out.split())] * 2
    return Position.from_drawing(drawing, hand, discards=discards, **options)


def best_moves(at, **switches):
    scores = {move: beginner(at.view, move, **switches) for move in at.legal_moves()}
    return [move for move, score in scores.items() if score == max(scores.values())]


def best(at, **switches):
    return {cell_name(*divmod(move.cell, 10)) for move in best_moves(at, **switches)}


def test_a_corner_counts_only_for_one_who_knows_tip_1():
    at = position(mine="B1 C1 D6 E6", spaces="D1 F6")
    assert best(at) == {"D1", "F6"}
    assert best(at, corners=True) == {"D1"}


def test_favouring_corners_decides_between_lines_of_one_length():
    at = position(mine="B1 D6 E6", spaces="D1 F6")
    assert best(at, corners=True) == {"D1", "F6"}
    assert best(at, corners=True, favour_corners=True) == {"D1"}


def test_a_saved_jack_waits_for_the_last_chip():
    three = position(mine="C6 D6 E6", spaces="H2", jacks="JD")
    assert best(three) == {"A6", "B6", "F6", "G6"}
    assert "H2" in best(three, save_two_eyed=True)
    four = position(mine="C6 D6 E6 F6", spaces="H2", jacks="JD")
    assert best(four, save_two_eyed=True) == {"B6", "G6"}


def test_a_saved_jack_blocks_only_in_the_second_reading():
    at = position(theirs="C6 D6 E6 F6", spaces="H2", jacks="JD")
    assert "H2" in best(at, save_two_eyed=True)
    assert best(at, save_two_eyed=True, block_fours=True) == {"B6", "G6"}


def test_a_four_is_broken_only_by_one_who_knows_tip_3():
    at = position(mine="G2", theirs="C6 D6 E6 F6 B9", spaces="H2", jacks="JS")
    assert best(at) == {"H2"}
    assert {move.kind for move in best_moves(at, break_fours=True)} == {REMOVE}
    assert best(at, break_fours=True) <= {"C6", "D6", "E6", "F6"}


def test_only_lines_in_different_directions_cross():
    at = position(mine="C3 D3 E4 E5 F9 G9", theirs="G7 I7 H6", spaces="E3 H9")
    assert best(at) >= {"E3", "H9"}
    assert best(at, crossings=True) == {"E3"}


def test_a_played_out_gap_makes_a_line_worth_less():
    at = position(mine="B3 C3 B8 C8", theirs="A3 G3 A8 G8", spaces="D3 D8", played_out="E3")
    assert best(at) == {"D3", "D8"}
    assert best(at, watch_discards=True) == {"D8"}


def test_a_four_is_broken_where_it_cannot_be_mended():
    at = position(theirs="C6 D6 E6 F6", jacks="JS", played_out="E6")
    assert best(at, break_fours=True) == {"C6", "D6", "E6", "F6"}
    assert best(at, break_fours=True, watch_discards=True) == {"E6"}


@pytest.mark.parametrize("switch", ["save_two_eyed", "block_fours", "break_fours"])
def test_a_win_comes_before_any_tip(switch):
    at = position("B1 C1 D1", "C6 D6 E6 F6", jacks="JD JS", settings={"goal": 1})
    assert best(at, **{switch: True}) == {"E1"}


def test_it_claims_a_corner():
    at = position(mine="B1 C1 D1 E1", spaces="H5", settings={"corners": "claimed"})
    assert [move.kind for move in best_moves(at)] == [CLAIM]
