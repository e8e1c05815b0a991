"""Helpers for moves: those that are open now, and those that were made."""

from seqsim.engine.outcome import PLAYING
from seqsim.engine.table import EVENTS_KEPT, NONE, event_seat, pack_move
from seqsim.games.sequence.play.moves import any_move, can_exchange, list_moves, move_of
from seqsim.games.sequence.play.state import (
    DISCARD,
    EXCHANGE,
    PASS,
    Move,
    View,
    layout_at,
    state_at,
)
from seqsim.kernels.jit import helper, kernel

HISTORY = 32
_BAD_AGO = f"the last {HISTORY} moves are kept: ago runs from 0 to {HISTORY - 1}"


@helper
def legal_moves(view: View) -> list[Move]:
    """Every move that I can make now, those that spend no Jack first."""
    game = state_at(view)
    return [move_of(game.moves[index]) for index in range(list_moves(game))]


@helper
def random_move(view: View) -> Move:
    """One of my playable cards at random, on one of its cells at random."""
    if state_at(view).end != PLAYING:
        raise ValueError("the game is over, so there is no move to make")
    return any_move(state_at(view))


@helper
def exchanges(view: View) -> list[Move]:
    """The dead cards that I may still turn in this turn, as moves. See `hand.keep_dead`."""
    game = state_at(view)
    kinds = layout_at(game.layout).kinds if game.end == PLAYING else 0
    return [Move(EXCHANGE, card, NONE) for card in range(kinds) if can_exchange(game, card)]


@helper
def must_spend_jack(view: View) -> bool:
    """Whether every legal move that I have uses a Jack."""
    game = state_at(view)
    return not (game.has_plain_card or game.claim_count or game.forced)


@kernel
def _past_event(view: View, ago: int) -> int:
    if not 0 <= ago < HISTORY:
        raise ValueError(_BAD_AGO)
    game = state_at(view)
    for back in range(min(game.event_count, EVENTS_KEPT)):
        event = game.events[(game.event_count - 1 - back) & (EVENTS_KEPT - 1)]
        if move_of(event).kind <= DISCARD:
            if ago == 0:
                return event
            ago -= 1
    return NONE


@helper
def past_move(view: View, ago: int) -> Move:
    """Anyone's latest move for `ago=0`, and so back to 31; exchanges and penalties count.

    From before the game began it is a PASS.
    """
    event = _past_event(view, ago)
    return move_of(pack_move(PASS, NONE, NONE) if event == NONE else event)


@helper
def past_seat(view: View, ago: int) -> int:
    """The seat that made `past_move(view, ago)`, or -1 from before the game began."""
    event = _past_event(view, ago)
    return NONE if event == NONE else event_seat(event)
