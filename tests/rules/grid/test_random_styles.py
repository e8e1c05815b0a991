"""Random boards and positions, written in random styles, read back as they were."""

import json
import random
from pathlib import Path
from string import ascii_uppercase

import pytest

from seqsim.errors import InputError
from seqsim.games.rulebook import load_rules
from seqsim.games.sequence.position import read_drawing

EDITIONS = {
    name: load_rules(name) for name in ("classic", "kids", "states", "numbers", "travel", "dice")
}
WORDS = ["The", "board", "from", "our", "old", "box,", "typed", "by", "Zoë", "(spare)", "it’s"]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"]
HEADINGS = [
    (lambda row: f"{row + 1}", lambda column: ascii_uppercase[column]),
    (lambda row: f"{row}", lambda column: f"{column}"),
    (lambda row: f"r{row}", lambda column: f"c{column}"),
    (lambda row: f"Row {row + 1}", lambda column: f"Col {column + 1}"),
    (lambda row: f"{row + 1:02}:", lambda column: f"V{column + 1}"),
    (lambda row: ascii_uppercase[row], lambda column: f"{column + 1}"),
]
SEEDS = range(4)
FILES_FOR_A_SEED = 40


def prose(chance):
    return " ".join(["Our", *chance.choices(WORDS, k=chance.randrange(14))])


def as_table(rows, chance):
    has_blanks = not all(map(all, rows))
    separator = chance.choice([",", "; ", "\t", " | ", *[" ", "   "] * (not has_blanks)])
    if chance.random() < 0.5:
        row_heading, column_heading = chance.choice(HEADINGS)
        letters = ["", *map(column_heading, range(len(rows[0])))]
        rows = [letters, *([row_heading(number), *row] for number, row in enumerate(rows))]
    quote = chance.choice(["", "", '"']) if separator == "," else ""
    lines = [separator.join(quote + cell + quote for cell in row) for row in rows]
    if chance.random() < 0.2:
        lines.insert(1, chance.choice("-=") * 30)
    return lines


def as_list(rows, chance):
    if chance.random() < 0.5:
        return json.dumps(rows, indent=chance.choice([None, 2])).split("\n")
    return ["board = [", *(f"    {row}," for row in rows), "]"]


def saved(rows, chance):
    lines = (as_table if chance.random() < 0.75 else as_list)(rows, chance)
    above, below = ([prose(chance), ""][: chance.randrange(3)] for _ in range(2))
    text = chance.choice(["\n", "\r\n", "\r"]).join([*above, *lines, *reversed(below)])
    Path("grid.txt").write_bytes(text.encode(chance.choice(ENCODINGS)))
    return Path("grid.txt")


def random_board(chance):
    """An edition, a board of its cards, and the cells as they are typed."""
    name = chance.choice(list(EDITIONS))
    cards = [card for row in EDITIONS[name].board for card in row if card != "**"]
    height, width = chance.randint(5, 12), chance.randint(5, 12)
    board = [chance.choices(cards, k=width) for _ in range(height)]
    spelt = chance.choice([str, lambda card: str(card).lower()])
    rows = [list(map(spelt, row)) for row in board]
    if name != "dice":
        mark = chance.choice(["**", "", "FREE", "##", "#", "XX", "Joker", "__"])
        for row, column in ((0, 0), (0, -1), (-1, 0), (-1, -1)):
            board[row][column], rows[row][column] = "**", mark
    return name, tuple(map(tuple, board)), rows


@pytest.mark.parametrize("seed", SEEDS)
def test_a_board_reads_back(seed):
    chance = random.Random(seed)
    for _ in range(FILES_FOR_A_SEED):
        name, board, rows = random_board(chance)
        assert load_rules(name, saved(rows, chance)).board == board


@pytest.mark.parametrize("seed", SEEDS)
def test_a_board_with_a_mistyped_card_is_refused_and_not_cut_short(seed):
    chance = random.Random(seed)
    for _ in range(FILES_FOR_A_SEED):
        name, _, rows = random_board(chance)
        row, column = chance.choice([0, len(rows) - 1]), chance.randrange(1, len(rows[0]) - 1)
        rows[row][column] = "Oops"
        with pytest.raises(InputError, match=r"'Oops'|no card"):
            load_rules(name, saved(rows, chance))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_position_reads_back(seed):
    chance = random.Random(seed)
    for _ in range(FILES_FOR_A_SEED):
        rules = EDITIONS[chance.choice(["classic", "kids", "numbers", "travel"])]
        no_chip, share = chance.choice([".", "", "0", "-", "_", "·"]), chance.random() ** 2
        rows = [
            [chance.choice("bgryBGRY") if chance.random() < share else no_chip for _ in row]
            for row in rules.board
        ]
        marks = {(r, c): mark for r, row in enumerate(rows) for c, mark in enumerate(row)}
        drawn = read_drawing(saved(rows, chance), rules)
        assert drawn.sides == {
            cell: "bgry".index(mark.lower()) for cell, mark in marks.items() if mark != no_chip
        }
        assert drawn.locked == {cell for cell, mark in marks.items() if mark.isupper()}
