"""Positions on the classic board, from the names of their cells."""

from seqsim import Position, card_count, card_name
from seqsim.rules.cards import parse_cell


def cell(name):
    row, column = parse_cell(name, 10, 10)
    return row * 10 + column


def card(position, name):
    cards = range(card_count(position.view))
    return next(each for each in cards if card_name(position.view, each) == name)


def drawing(**marks):
    """`drawing(b="A5 B5", B="C5")`: each keyword is the mark on those cells."""
    grid = ["."] * 100
    for mark, names in marks.items():
        for name in names.split():
            grid[cell(name)] = mark
    return "\n".join("".join(grid[row : row + 10]) for row in range(0, 100, 10))


def position(hand="JD", options=None, **marks):
    return Position.from_drawing(drawing(**marks), hand, **options or {})


def move(position, words):
    """The legal move that is described as, say, 'place 7H at I5'."""
    return next(each for each in position.legal_moves() if position.describe(each) == words)
