"""Helpers that only ten-card sequence has. They read no face-down card, and never the pile."""

from seqsim.engine.choosing import any_listed, count_listed
from seqsim.engine.helpers import check_seat
from seqsim.engine.move_objects import ready_moves
from seqsim.engine.table import NONE
from seqsim.games.ten_card.play import (
    ACE,
    FACE_DOWN,
    KING,
    PLACE,
    TAKE,
    Move,
    State,
    View,
    layout_at,
    move_of,
    rank_of,
    slots_for,
    state_at,
    top_card,
)
from seqsim.kernels.instructions import count_bits
from seqsim.kernels.jit import from_python, helper, kernel


@kernel
def _check_rank(rank: int) -> None:
    if not ACE <= rank <= KING:
        raise ValueError("no such rank: ranks run from ACE (1) to KING (13)")


@kernel
def _rank_or_none(card: int) -> int:
    return NONE if card == NONE else rank_of(card)


@kernel
def _shown_in(game: State, seat: int, slot: int) -> int:
    return FACE_DOWN if game.face_down[seat] >> slot & 1 else rank_of(game.card_in[seat, slot])


@from_python(ready_moves(View))
@helper
def legal_moves(view: View) -> list[Move]:
    """Every move that I can make now."""
    game = state_at(view)
    return [move_of(game.moves[index]) for index in range(count_listed(game))]


@helper
def random_move(view: View) -> Move:
    """Any legal move, each as likely as another."""
    return move_of(any_listed(state_at(view)))


@helper
def slot_count(view: View, seat: int) -> int:
    """How many slots a seat has in this round. They are numbered from 1."""
    game = state_at(view)
    check_seat(game, seat)
    return game.slot_count[seat]


@helper
def open_slots(view: View, seat: int) -> int:
    """How many of a seat's slots are still face down."""
    game = state_at(view)
    check_seat(game, seat)
    return count_bits(game.face_down[seat])


@helper
def rank_at(view: View, seat: int, slot: int) -> int:
    """What a slot shows: its own rank, KING or FACE_DOWN."""
    if not ACE <= slot <= slot_count(view, seat):
        raise ValueError("no such slot: slots run from 1 to slot_count(view, seat)")
    return _shown_in(state_at(view), seat, slot)


@helper
def can_place(view: View, seat: int, rank: int) -> bool:
    """Whether a seat has a slot for a card of some rank."""
    game = state_at(view)
    check_seat(game, seat)
    _check_rank(rank)
    return slots_for(game, seat, rank) != 0


@helper
def held_rank(view: View) -> int:
    """The rank of the card that I have to play, or -1 at the start of my turn."""
    return _rank_or_none(state_at(view).held)


@helper
def top_discard(view: View) -> int:
    """The rank on top of the discards, or -1 if there are none."""
    return _rank_or_none(top_card(state_at(view)))


@helper
def discarded(view: View, rank: int) -> int:
    """How many cards of a rank lie in the discards."""
    game = state_at(view)
    _check_rank(rank)
    count = 0
    for index in range(game.discard_count):
        count += rank_of(game.discards[index]) == rank
    return count


@helper
def unseen(view: View, rank: int) -> int:
    """How many cards of a rank are face down or in the pile."""
    game = state_at(view)
    seen = discarded(view, rank) + (held_rank(view) == rank)
    for seat in range(game.players):
        for slot in range(ACE, ACE + game.slot_count[seat]):
            seen += _shown_in(game, seat, slot) == rank
    return layout_at(game.layout).card_count // KING - seen


@helper
def pile_size(view: View) -> int:
    """How many cards the pile holds."""
    return state_at(view).pile_size


@helper
def round_number(view: View) -> int:
    """Which round this is, from 1."""
    return state_at(view).rounds


@helper
def is_last_turn(view: View) -> bool:
    """Whether someone has finished, so that this is my last turn of the round."""
    return state_at(view).first_finisher != NONE


@helper
def finishes(view: View, move: Move) -> bool:
    """Whether a move is sure to fill my last open slot in this turn."""
    seat = state_at(view).seat
    uses_card = move.kind in (TAKE, PLACE) and can_place(view, seat, move.rank)
    return uses_card and open_slots(view, seat) == 1
