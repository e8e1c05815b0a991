"""A position as a person describes it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from seqsim.games.display.board_picture import COLOURS, Cell
from seqsim.games.sequence.position.drawing import read_drawing
from seqsim.games.sequence.rules import SequenceRules
from seqsim.games.spec import Drawn
from seqsim.rules.cards import card_reader
from seqsim.rules.cells import parse_cell

_SEPARATORS = re.compile(r"[\s,;|]+")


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
    goals: dict[int, int] = field(default_factory=dict)  # By side, in place of the rules'.


def drawn_spec(drawn: Drawn, rules: SequenceRules) -> PositionSpec:
    """The position that a drawing and its cards describe."""
    chips, locked, *_ = read_drawing(drawn.drawing, rules)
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
    sides = min(len(spec.colours), players)
    hands = rules.hands_for(players, sides) * (players // sides)
    has_reshuffled = (unseen - played).total() < sum(hands) - hands[spec.seat]
    return [] if has_reshuffled else list(played.elements())
