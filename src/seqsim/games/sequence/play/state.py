"""A game of Sequence in memory, and the tables that its rules become."""

from typing import Final, NamedTuple

import numpy as np

from seqsim.engine.board.helpers import BoardView
from seqsim.engine.board.state import CELL_WORDS, MAX_CELLS, MAX_RAYS, Board, Grid
from seqsim.engine.limits import BOARD_SIDES, MAX_SEATS
from seqsim.games.sequence.constants import (
    CHANCE_TERMS,
    MAX_CARD_KINDS,
    MAX_CARDS,
    MAX_GOAL,
    MAX_SPECIAL_KINDS,
)
from seqsim.kernels.instructions import WORD, cast_to, word_of
from seqsim.kernels.jit import kernel
from seqsim.kernels.records import Array, Shape, array, record

# Kinds of move.
PLACE: Final = 1
REMOVE: Final = 2
CLAIM: Final = 3
PASS: Final = 4
EXCHANGE: Final = 5
DISCARD: Final = 6  # The penalty for table talk.
# Kinds of event that are nobody's move.
FORGET_DRAW: Final = 7
TABLE_TALK: Final = 8
FORGET_ANNOUNCE: Final = 9
ANNOUNCE: Final = 10
# These two come just before the event that caused them.
LOCK: Final = 11
UNLOCK: Final = 12
TAKE: Final = 13  # A move. Stored games depend on these numbers.

# When in its turn a seat is to take a face-up card.
AFTER_MOVE: Final = 1
AFTER_EXCHANGE: Final = 2

HEART_SPACES: Final = 4

# Kinds of card.
ORDINARY: Final = 0
WILD: Final = 1
REMOVER: Final = 2

CARD_WORDS: Final = -(-MAX_CARD_KINDS // WORD)


class Move(NamedTuple):
    """Something that a player can do. A part that it lacks is -1."""

    kind: int  # PLACE, REMOVE, CLAIM, PASS, EXCHANGE or TAKE
    card: int
    cell: int  # row * width + column


class View(BoardView):
    """What the seat to move may know of a game of Sequence. Read it with the helpers."""


@record
class Layout(Grid):
    """The board and the deck."""

    judge: int  # The address of the model's `Judge`.
    announce: bool
    exchange: bool
    locks: Shape
    is_varied: Shape  # Whether any of the next four is other than in the classic game.
    draft: int
    heart: bool
    reshuffle: bool
    overlap: bool
    heart_cells: Array[int] = array(np.uint8, HEART_SPACES)
    is_heart: Array[bool] = array(np.uint8, MAX_CELLS)
    kinds: int
    deck_size: int
    card_words: Shape  # How many words a set of cards takes.
    spaces_each: Shape  # How many spaces each card on the board has, or 0 if they differ.
    claimable_corners: Shape
    special_count: int
    specials: Array[int] = array(np.uint16, 2 * MAX_SPECIAL_KINDS)
    corners: Array[int] = array(np.uint8, MAX_CELLS)
    copies: Array[int] = array(np.uint16, MAX_CARD_KINDS)
    power: Array[int] = array(np.uint8, MAX_CARD_KINDS)  # ORDINARY, WILD or REMOVER
    cards_with: Array[int] = array(np.int64, 3, CARD_WORDS)  # The set of cards of each power.
    card_at: Array[int] = array(np.int16, MAX_CELLS)  # NONE on a corner.
    # A card's spaces, as a stretch of `spaces` and as a set. A Jack's set is every cell.
    first_space: Array[int] = array(np.uint16, MAX_CARD_KINDS + 1)
    spaces: Array[int] = array(np.uint8, MAX_CELLS)
    space_moves: Array[int] = array(np.uint32, MAX_CELLS)  # The packed move onto each of those.
    # Where each card has two: the moves onto them, and for the first of the two its card's bit.
    pair_moves: Array[int] = array(np.uint32, MAX_CARD_KINDS, 2)
    first_of_pair: Array[int] = array(np.int64, MAX_CELLS)
    space_set: Array[int] = array(np.int64, MAX_CARD_KINDS, CELL_WORDS)
    corners_in: Array[int] = array(np.uint8, 4 * MAX_CELLS)  # For each line.
    open_lines: Array[int] = array(np.uint32, MAX_RAYS)  # Those with no blocked corner.


@record
class State(Board):
    """The chips and the cards."""

    sealed: Array[int] = array(np.uint32, BOARD_SIDES, MAX_RAYS)  # Spaces in counted Sequences.
    pile: Array[int] = array(np.uint16, MAX_CARDS)  # In no order: each draw picks at random.
    dealing_rounds: int
    pile_size: int
    may_exchange: bool
    playable_count: int
    has_plain_card: bool  # A playable one that is not a Jack.
    claim_count: int
    taking: int  # AFTER_MOVE, AFTER_EXCHANGE or 0.
    face_up_count: int
    passes: int  # In a row.
    # What each of a move's terms counts for at this table, by side, once that has been looked up.
    is_corrected: bool
    correction: Array[float] = array(np.float32, BOARD_SIDES, CHANCE_TERMS)
    # Sets of cells. A loose chip is one that is not locked.
    empty: Array[int] = array(np.int64, CELL_WORDS)
    loose: Array[int] = array(np.int64, CELL_WORDS)
    loose_of: Array[int] = array(np.int64, BOARD_SIDES, CELL_WORDS)
    claims: Array[int] = array(np.int64, CELL_WORDS)  # Open to the seat to move.
    # Sets of cards.
    open_cards: Array[int] = array(np.int64, CARD_WORDS)  # Those with an empty space.
    first_covered: Array[int] = array(np.int64, CARD_WORDS)  # Those whose first space is not.
    playable: Array[int] = array(np.int64, CARD_WORDS)  # By the seat to move.
    hand_set: Array[int] = array(np.int64, MAX_SEATS, CARD_WORDS)

    chips_left: Array[int] = array(np.int16, BOARD_SIDES)
    sequence_lines: Array[int] = array(np.uint16, BOARD_SIDES, MAX_GOAL)
    hand_size: Array[int] = array(np.int16, MAX_SEATS)
    opening_size: Array[int] = array(np.uint8, MAX_SEATS)  # Of each hand.
    # A move whose Sequence was not called out: its cell, and one bit for each direction.
    silent_cell: Array[int] = array(np.uint8, MAX_SEATS)
    silent_directions: Array[int] = array(np.uint8, MAX_SEATS)
    open_spaces: Array[int] = array(np.int16, MAX_CARD_KINDS)
    discarded: Array[int] = array(np.uint16, MAX_CARD_KINDS)
    in_hand: Array[int] = array(np.uint8, MAX_CARD_KINDS, MAX_SEATS)
    face_up: Array[int] = array(np.uint8, MAX_CARD_KINDS)
    known: Array[int] = array(np.uint8, MAX_CARD_KINDS, MAX_SEATS)  # Taken, and not yet played.


layout_at = cast_to(Layout)
state_at = cast_to(State)
view_of = cast_to(View)


@kernel
def card_word(game: State, card: int) -> int:
    """Which word of a set of cards holds a card. Most decks take only one."""
    return word_of(card) if layout_at(game.layout).card_words > 1 else 0


@kernel
def has_draft(game: State) -> bool:
    """Whether cards are taken from a row that lies face up."""
    return layout_at(game.layout).is_varied != 0 and layout_at(game.layout).draft > 0


@kernel
def is_taking(game: State) -> bool:
    """Whether the seat to move has to take one of those now."""
    return layout_at(game.layout).is_varied != 0 and game.taking != 0


@kernel
def is_move(kind: int) -> bool:
    """Whether an event of this kind is in the history that a strategy sees."""
    return kind <= DISCARD or kind == TAKE
