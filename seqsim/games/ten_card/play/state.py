"""A game of ten-card sequence in memory.

A card is its place in `PLAYING_CARDS`. A slot has the number of the rank that belongs in it, and a
set of slots has one bit for each.
"""

from typing import Final, NamedTuple

import numpy as np

from seqsim.engine.helpers import TableView
from seqsim.engine.limits import MAX_SIDES
from seqsim.engine.table import Table
from seqsim.games.ten_card.play.limits import DECK_SIZE, MAX_DECKS, MAX_SLOTS
from seqsim.kernels.pointers import cast_to
from seqsim.kernels.records import Array, Lookup, array, record

# Kinds of move.
DRAW: Final = 1
TAKE: Final = 2
PLACE: Final = 3
DISCARD: Final = 4
# Kinds of event that are nobody's move.
DEAL: Final = 5
RESHUFFLE: Final = 6

FACE_DOWN: Final = 0
ACE: Final = 1
JACK: Final = 11
QUEEN: Final = 12
KING: Final = 13

MAX_CARDS: Final = MAX_DECKS * DECK_SIZE


class Move(NamedTuple):
    """One step of a turn. A part that it lacks is -1."""

    kind: int  # DRAW, TAKE, PLACE or DISCARD
    rank: int  # From ACE (1) to KING (13); a DRAW has none.
    slot: int  # From 1 to 10; only a PLACE has one.


class View(TableView):
    """What the seat to move may know of a game of ten-card sequence. Read it with the helpers."""


@record
class Layout(Lookup):
    """The decks."""

    card_count: int
    cards: Array[int] = array(np.uint8, MAX_CARDS)


@record
class State(Table):
    """The players' slots, the pile and the discards."""

    rounds: int  # Those that have begun.
    round_turns: int
    first_finisher: int  # NONE until someone has filled every slot in this round.
    held: int  # The card that the seat to move has to play, or NONE at the start of a turn.
    pile_size: int
    discard_count: int
    shuffle_key: Array[np.uint64] = array(np.uint64, 1)
    slot_count: Array[int] = array(np.int64, MAX_SIDES)
    face_down: Array[int] = array(np.int64, MAX_SIDES)  # Sets of slots.
    wanting: Array[int] = array(np.int64, MAX_SIDES)  # Those that are face down or hold a King.
    card_in: Array[int] = array(np.uint8, MAX_SIDES, ACE + MAX_SLOTS)
    pile: Array[int] = array(np.uint8, MAX_CARDS)  # In no order: each draw picks at random.
    discards: Array[int] = array(np.uint8, MAX_CARDS)  # The top one last.


layout_at = cast_to(Layout)
state_at = cast_to(State)
