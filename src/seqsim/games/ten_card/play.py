"""A game of ten-card sequence: its memory, its cards, its legal moves, and the course of play.

A card is its place in `PLAYING_CARDS`. A slot has the number of the rank that belongs in it, and a
set of slots has one bit for each.
"""

from typing import Final, NamedTuple

import numpy as np

from seqsim.engine.chance import CARDS, below, random_bits, scramble
from seqsim.engine.choosing import is_listed
from seqsim.engine.helpers import TableView
from seqsim.engine.limits import MAX_SIDES
from seqsim.engine.outcome import FIRST_MEASURE, KIND, TIE, TURN, WON
from seqsim.engine.table import (
    EVENTS_KEPT,
    NONE,
    Table,
    declare_draw,
    next_seat,
    note_event,
    pack_move,
    unpack_move,
)
from seqsim.games.ten_card.constants import DECK_SIZE, MAX_DECKS, MAX_SLOTS, ROUNDS, SLOTS_LEFT
from seqsim.kernels.instructions import cast_to, count_bits, lowest_bit, without_lowest
from seqsim.kernels.jit import entry, kernel
from seqsim.kernels.numba_types import Matrix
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

ROUND: Final = FIRST_MEASURE
FACE_DOWN_ROW: Final = ROUND + 1  # One row a side.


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


@kernel
def rank_of(card: int) -> int:
    """A card's rank, from ACE to KING."""
    return ACE + card % KING


@kernel
def top_card(game: State) -> int:
    """The card on top of the discards, or NONE."""
    return game.discards[game.discard_count - 1] if game.discard_count else NONE


@entry
def _rebuild_pile(game: State) -> None:
    game.pile_size = game.discard_count - 1
    for index in range(game.pile_size):
        game.pile[index] = game.discards[index]
    game.discards[0] = top_card(game)
    game.discard_count = 1
    note_event(game, game.seat, pack_move(RESHUFFLE, NONE, NONE), NONE)


@kernel
def draw_card(game: State) -> int:
    """Takes a card from the pile, which is first rebuilt if it is empty."""
    if game.pile_size == 0:
        _rebuild_pile(game)
    index = below(game, CARDS, game.pile_size)
    card = game.pile[index]
    game.pile_size -= 1
    game.pile[index] = game.pile[game.pile_size]
    return card


@kernel
def _gather_cards(game: State) -> None:
    layout = layout_at(game.layout)
    game.pile_size, game.discard_count = layout.card_count, 0
    for index in range(layout.card_count):
        game.pile[index] = layout.cards[index]
    # Each round has a shuffle of its own, so that no choice in one changes the cards of the next.
    game.streams[CARDS] = scramble(game.shuffle_key[0] + np.uint64(game.rounds))


@entry
def deal_slots(game: State) -> None:
    """Shuffles all the cards, and lays one face down in each slot."""
    _gather_cards(game)
    for seat in range(game.players):
        game.face_down[seat] = game.wanting[seat] = ((1 << game.slot_count[seat]) - 1) << ACE
        for slot in range(ACE, ACE + game.slot_count[seat]):
            card = draw_card(game)
            game.card_in[seat, slot] = card
            note_event(game, seat, pack_move(DEAL, card, slot), NONE)


@entry
def hide_cards(game: State) -> None:
    """Wipes the pile, the face-down cards, and the events that dealt them."""
    game.shuffle_key[0] = 0
    for index in range(MAX_CARDS):
        game.pile[index] = 0
    for event in range(EVENTS_KEPT):
        game.events[event] = 0
    for seat in range(game.players):
        for slot in range(ACE, ACE + MAX_SLOTS):
            game.card_in[seat, slot] *= not game.face_down[seat] >> slot & 1


@kernel
def slots_for(game: State, seat: int, rank: int) -> int:
    """The set of a seat's slots that a rank can go into."""
    face_down = game.face_down[seat]
    # A King gives way only if it has somewhere to go.
    if rank == KING or not face_down:
        return face_down
    return game.wanting[seat] & (1 << rank)


@kernel
def _list_sources(game: State) -> int:
    game.moves[0] = pack_move(DRAW, NONE, NONE)
    top = top_card(game)
    if top == NONE:
        return 1
    game.moves[1] = pack_move(TAKE, rank_of(top), NONE)
    return 1 + (slots_for(game, game.seat, rank_of(top)) != 0)


@kernel
def _list_uses(game: State) -> int:
    rank = rank_of(game.held)
    slots, count = slots_for(game, game.seat, rank), 0
    game.moves[0] = pack_move(DISCARD, rank, NONE)
    while slots:
        game.moves[count] = pack_move(PLACE, rank, lowest_bit(slots))
        count += 1
        slots = without_lowest(slots)
    return max(count, 1)


@kernel
def find_options(game: State) -> None:
    """Lists the moves of the seat to move. A single one is forced."""
    game.move_count = _list_sources(game) if game.held == NONE else _list_uses(game)
    game.forced = game.moves[0] * (game.move_count == 1)


@kernel
def move_of(code: int) -> Move:
    """A packed move, as strategies see it."""
    kind, rank, slot = unpack_move(code)
    return Move(kind, rank, slot)


@entry
def is_legal(game: State, move: Move) -> bool:
    """Whether the seat to move may make a move, whatever numbers it holds."""
    return is_listed(game, move.kind, move.rank, move.slot)


@kernel
def _begin_round(game: State) -> None:
    game.seat = game.side = game.rounds % game.players
    game.rounds += 1
    game.extras[ROUNDS] = game.rounds
    game.round_turns, game.first_finisher, game.held = 0, NONE, NONE
    for seat in range(game.players):
        game.slot_count[seat] = game.extras[SLOTS_LEFT + seat]
    deal_slots(game)


@entry
def deal(game: State) -> None:
    """Deals the first round."""
    game.shuffle_key[0] = random_bits(game, CARDS)
    _begin_round(game)


@entry
def start(game: State) -> None:
    """Begins the turn of the seat to move."""
    find_options(game)


@entry
def _end_round(game: State) -> None:
    for seat in range(game.players):
        game.extras[SLOTS_LEFT + seat] -= game.face_down[seat] == 0
        game.winners |= (game.extras[SLOTS_LEFT + seat] == 0) << seat
    if game.winners:
        game.end = WON if count_bits(game.winners) == 1 else TIE
    else:
        _begin_round(game)


@kernel
def _end_turn(game: State) -> None:
    game.turns += 1
    game.round_turns += 1
    if game.first_finisher == NONE and not game.face_down[game.seat]:
        game.first_finisher = game.seat
    next_seat(game)
    if game.seat == game.first_finisher:
        _end_round(game)
    elif game.round_turns == game.turn_limit:
        declare_draw(game)


@kernel
def _pick_up(game: State, kind: int) -> None:
    game.held = draw_card(game) if kind == DRAW else top_card(game)
    game.discard_count -= kind == TAKE
    note_event(game, game.seat, pack_move(kind, game.held, NONE), NONE)


@kernel
def _place(game: State, rank: int, slot: int) -> None:
    card, lifted = game.held, game.card_in[game.seat, slot]
    game.card_in[game.seat, slot], game.held = card, lifted
    game.face_down[game.seat] &= ~(1 << slot)
    game.wanting[game.seat] &= ~((rank == slot) << slot)
    note_event(game, game.seat, pack_move(PLACE, card, slot), lifted)


@kernel
def _discard(game: State) -> None:
    note_event(game, game.seat, pack_move(DISCARD, game.held, NONE), NONE)
    game.discards[game.discard_count] = game.held
    game.discard_count += 1
    game.held = NONE


@entry
def play(game: State, move: int) -> None:
    """Makes a legal move, and lists those that can follow."""
    kind, rank, slot = unpack_move(move)
    if kind == PLACE:
        _place(game, rank, slot)
    elif kind == DISCARD:
        _discard(game)
        _end_turn(game)
    else:
        _pick_up(game, kind)
    find_options(game)


@entry
def measure(game: State, sheet: Matrix, column: int, _number: int) -> None:
    """Writes the round, and how many cards each player has face down."""
    if sheet[KIND, column] == DISCARD:  # It changes neither, but the next round may be dealt.
        for row in range(ROUND, FACE_DOWN_ROW + game.players):
            sheet[row, column] = sheet[row, column - 1]
        return
    if sheet[KIND, column] == DEAL:
        sheet[TURN, column] = game.turns
    sheet[ROUND, column] = game.rounds
    for seat in range(game.players):
        sheet[FACE_DOWN_ROW + seat, column] = count_bits(game.face_down[seat])
