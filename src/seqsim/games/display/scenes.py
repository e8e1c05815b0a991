"""A game turn by turn, as plain data: what was done, and how the table then looked."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from seqsim.games.display.board_picture import BoardPicture, Cell


class Card(NamedTuple):
    """A card in a hand or a slot."""

    face: str  # Empty if it is face down.
    note: str = ""  # What it can do, or which slot it lies in.
    is_new: bool = False


class Deed(NamedTuple):
    """Something that a seat did, in words that follow its name."""

    seat: int
    words: str
    printed: str = ""  # By its strategy.
    drawn: str = ""  # A card that the other seats did not see.


class Tabletop(NamedTuple):
    """All that lies on the table. A game fills in the parts that it has."""

    board: BoardPicture | None = None
    hands: Sequence[tuple[Card, ...]] = ()  # By seat, as are the slots.
    slots: Sequence[tuple[Card, ...]] = ()
    discard: Card | None = None
    face_up: tuple[Card, ...] = ()
    heart: frozenset[Cell] = frozenset()  # Spaces that win together.
    dice: tuple[int, ...] = ()
    used_corners: Mapping[Cell, tuple[str, ...]] = {}  # The colours whose Sequences run through.


class Scene(NamedTuple):
    """The deal, a turn, or the part of a turn in which the game ended."""

    deeds: Sequence[Deed]
    table: Tabletop
    before: Tabletop | None = None  # As it was when the move was chosen.
    stage: str = ""  # Such as "Round 2".
