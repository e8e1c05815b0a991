"""Boards as spreadsheets save them and people type them."""

import pytest

from seqsim.errors import InputError
from seqsim.games.rulebook import load_rules
from seqsim.rules.board_file import parse_grid
from seqsim.rules.cards import card_face

CLASSIC = load_rules()
READ_CELL = CLASSIC.cell_reader(CLASSIC.model_dump())
SPELLINGS = {
    "plain": str,
    "lower": str.lower,
    "symbols": card_face,
    "suit first": lambda card: card[-1] + card[:-1].replace("10", "T"),
    "FREE": lambda card: card.replace("**", "FREE"),
    "star": lambda card: card.replace("**", "*"),
    "blank": lambda card: card.replace("**", ""),
}
FRAMES = {
    "bare": lambda rows: rows,
    "title": lambda rows: [["The board from our old box"], [], *rows, [""] * 10, ["By Zoë"]],
    "padded title": lambda rows: [["Board", *[""] * 9], *rows],
    "margins": lambda rows: [["", *row, "", ""] for row in rows],
    "letters": lambda rows: [list("ABCDEFGHIJ"), *rows],
    "headings": lambda rows: [
        ["Mine"],
        ["", *"ABCDEFGHIJ"],
        *([str(number), *row] for number, row in enumerate(rows, 1)),
    ],
    "headings from 0": lambda rows: [
        ["row", *"0123456789"],
        *([str(number), *row] for number, row in enumerate(rows)),
    ],
}


def typed(rows, separator=","):
    return "\n".join(separator.join(row) for row in rows)


def classic_with(row, column, *cells):
    rows = [list(row) for row in CLASSIC.board]
    rows[row][column : column + 1] = cells
    return typed(rows)


def read_roll(text):
    if text not in map(str, range(2, 13)):
        raise InputError("Not a roll.")
    return int(text)


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_way_of_typing_a_board_gives_the_same_board(spelling, frame):
    rows = FRAMES[frame]([list(map(SPELLINGS[spelling], row)) for row in CLASSIC.board])
    for separator in (",", "; ", "\t", " | ", "  "):
        assert parse_grid(typed(rows, separator), READ_CELL) == CLASSIC.board


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (classic_with(3, 9), "J4 is missing"),
        (classic_with(0, 4), "J1 is missing"),
        (classic_with(3, 9, ""), "J4 is empty"),
        (classic_with(3, 2, ""), "C4 is empty"),
        (classic_with(3, 2, "7H", "8H"), "K4 is one too many"),
        (classic_with(3, 2, "jd"), "C4: JD is a Jack"),
        (classic_with(9, 1, "11H"), "B10: The deck has no card '11H'"),
        (typed([*CLASSIC.board[:9], ["Ant"] * 10]), "A10: The deck has no card 'Ant'"),
        (typed([*CLASSIC.board[:9], ["**", "AD"]]), "C10 is missing"),
        (typed([["Ant"] * 5] * 5), "A1: The deck has no card 'Ant'"),
        (typed([["7H"] * 17] * 5), "at most 16"),
        (typed([["7H"] * 500] * 5), "at most 16"),
        (typed([["7H"] * 5] * 500), "at most 16"),
        (" \n,,,\n", "no board"),
    ],
    ids=lambda text: text[:20],
)
def test_a_faulty_board_is_refused_by_cell(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_grid(text, READ_CELL)


@pytest.mark.parametrize(
    "text",
    [
        "2,3,4\n3,4,5\n4,5,6",
        ",1,2,3\n1,2,3,4\n2,3,4,5\n3,4,5,6",
        "| |A|B|C|\n|--|--|--|--|\n|1|2|3|4|\n|2|3|4|5|\n|3|4|5|6|",
    ],
)
def test_a_board_of_numbers_is_told_from_its_headings(text):
    assert parse_grid(text, read_roll) == ((2, 3, 4), (3, 4, 5), (4, 5, 6))


def test_headings_that_could_be_cards_are_refused():
    with pytest.raises(InputError, match="could be headings"):
        parse_grid(",1,2\n1,5,6\n2,7,8", str)
