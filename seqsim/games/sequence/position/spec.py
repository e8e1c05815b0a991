"""A position as a person describes it, and how to read one from a drawing."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from seqsim.errors import InputError
from seqsim.games.display.board_picture import COLOURS, Cell, read_picture
from seqsim.games.sequence.rules import SequenceRules
from seqsim.games.spec import Drawn
from seqsim.rules.cards import card_reader
from seqsim.rules.cells import cell_name, column_name, parse_cell
from seqsim.wording import counted

_LETTERS = "".join(colour[0] for colour in COLOURS)
_NO_CHIP = ".·-_*#"
_SEPARATORS = re.compile(r"[\s,;|]+")
_LONGEST_DRAWING = 100_000


@dataclass(frozen=True)
class PositionSpec:
    """What the seat to move can see."""

    chips: dict[Cell, int]  # The side on each covered cell.
    hand: list[str]
    seat: int = 0
    # Finished Sequences are always locked. These say which five, where a run leaves a choice.
    locked: frozenset[Cell] = frozenset()
    discards: list[str] = field(default_factory=list)
    colours: Sequence[str] = COLOURS  # What messages call each side.


def drawn_spec(drawn: Drawn, rules: SequenceRules) -> PositionSpec:
    """The position that a drawing and its cards describe."""
    chips, locked = read_drawing(drawn.drawing, rules)
    hand, discards = parse_cards(drawn.hand, rules), parse_cards(drawn.discards, rules)
    return PositionSpec(chips, hand, drawn.seat, locked, discards)


def parse_cards(cards: str | Iterable[str], rules: SequenceRules) -> list[str]:
    """Cards from text such as '7H JD 2♠'. Names with spaces in them need commas between."""
    read = card_reader(rules.deck)
    if not isinstance(cards, str):
        return [read(card) for card in cards]
    has_long_names = any(" " in name for name in rules.deck)
    typed = re.split(r"[,;]", cards) if has_long_names else _SEPARATORS.split(cards)
    return [read(card) for card in typed if card.strip()]


def parse_cells(cells: str, rules: SequenceRules) -> list[Cell]:
    """Cells from text such as 'C5 D5, e5'."""
    height, width = len(rules.board), len(rules.board[0])
    return [parse_cell(cell, height, width) for cell in _SEPARATORS.split(cells) if cell]


def likely_discards(spec: PositionSpec, rules: SequenceRules, players: int) -> list[str]:
    """A guess at the discards: the card under each chip, and Jacks in proportion to those."""
    unseen = Counter(rules.deck) - Counter(spec.hand)
    played = Counter(rules.board[row][column] for row, column in spec.chips) & unseen
    ordinary = unseen.total() - sum(unseen[jack] for jack in (*rules.wild, *rules.remove))
    share = played.total() / max(ordinary, 1)
    for jacks in (rules.wild, rules.remove):
        copies = [jack for jack in jacks for _ in range(unseen[jack])]
        played.update(copies[: round(share * len(copies))])
    # If the other hands could not be dealt from the rest, there has been a reshuffle.
    has_reshuffled = (unseen - played).total() < rules.hand_size(players) * (players - 1)
    return [] if has_reshuffled else list(played.elements())


def read_drawing(drawing: str, rules: SequenceRules) -> tuple[dict[Cell, int], frozenset[Cell]]:
    """The chips and locks of a drawing: `.` is empty, `b` a blue chip, `B` a locked one.

    Row numbers, column letters, a title and any separators may be there or not. A board that
    seqsim has printed will do too, with any text around it.
    """
    if len(drawing) > _LONGEST_DRAWING:
        raise InputError("That is too long to be a drawing of a board.")
    height, width = len(rules.board), len(rules.board[0])
    rows = read_picture(drawing, rules.faces()) or _rows(drawing, width)
    if len(rows) != height:
        raise InputError(
            f"The drawing has {counted(len(rows), 'row')}, and the board {height}. Draw each row "
            f"as {width} marks: . for no chip, b, g or r for a chip, and a capital for a locked "
            "one. Or paste a board that seqsim printed under the same rules."
        )
    chips, locked = {}, set()
    for row, marks in enumerate(rows):
        if len(marks) != width:
            raise InputError(f"Row {row + 1} of the drawing has {len(marks)} spaces, not {width}.")
        for column, mark in enumerate(marks):
            if mark.lower() in _LETTERS:
                chips[row, column] = _LETTERS.index(mark.lower())
                locked.update([(row, column)] * mark.isupper())
            elif mark not in _NO_CHIP:
                raise InputError(
                    f"The drawing has '{mark}' at {cell_name(row, column)}. Write . for no chip, "
                    "b, g or r for a chip, and a capital for a locked one."
                )
    return chips, frozenset(locked)


def _rows(drawing: str, width: int) -> list[str]:
    heading = "".join(map(column_name, range(width)))
    lines = [_marks(line) for line in drawing.splitlines() if not line.startswith("```")]
    rows = [marks for marks in lines if marks and marks.upper() != heading]
    while rows and sum(mark in _NO_CHIP + _LETTERS for mark in rows[0].lower()) < len(rows[0]) / 2:
        del rows[0]  # A title.
    return rows


def _marks(line: str) -> str:
    tokens = _SEPARATORS.split(line.replace('"', "").strip())
    marks = "".join("*" if token == "**" else token for token in tokens)
    return marks.lstrip("0123456789")
