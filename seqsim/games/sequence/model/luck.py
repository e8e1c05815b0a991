"""What cards added to a seat's chance, against the others that could have come in their place.

Those are the cards of the real pile, so that luck averages exactly zero. A mean over all the unseen
cards would not do that, since other hands keep more than their share of the Jacks.
"""

from seqsim.engine.chance import deal_key, seed_streams
from seqsim.engine.table import NONE, copy_position, unpack_move
from seqsim.games.sequence.model.judge import chance_after, rate_moves
from seqsim.games.sequence.play.hands import (
    add_to_hand,
    add_to_pile,
    discard,
    return_hand,
    take_from_pile,
)
from seqsim.games.sequence.play.moves import find_options
from seqsim.games.sequence.play.state import State, layout_at, state_at
from seqsim.kernels.jit import entry, kernel

OPENING_HANDS = 256  # So many are tried in the place of a real one.


@kernel
def _copy_of(game: State) -> State:
    world = state_at(game.real + game.size)
    copy_position(world, game)
    return world


@kernel
def _copies_in_pile(game: State, card: int) -> int:
    copies = 0
    for place in range(game.pile_size):
        copies += game.pile[place] == card
    return copies


@kernel
def _take_back(game: State, card: int) -> None:
    discard(game, game.seat, card)
    game.discarded[card] -= 1


@entry
def rate_draws(game: State, move: int) -> None:
    """Puts in `scores`, for each card that can be drawn after a move, the luck of drawing it."""
    played, kinds = unpack_move(move)[1], layout_at(game.layout).kinds
    total, cards = 0.0, 0
    for card in range(kinds):
        reshuffled = game.discarded[card] + (card == played)
        copies = _copies_in_pile(game, card) if game.pile_size else reshuffled
        game.scores[card] = chance_after(game, move, card) if copies else 0.0
        total, cards = total + copies * game.scores[card], cards + copies
    for card in range(kinds):
        game.scores[card] -= total / cards


@entry
def exchange_luck(game: State, drawn: int) -> float:
    """The luck of the card that the seat to move has just drawn for a dead one."""
    world, total = _copy_of(game), 0.0
    _take_back(world, drawn)
    add_to_pile(world, drawn, 1)
    for card in range(layout_at(game.layout).kinds):
        copies = _copies_in_pile(world, card)
        if copies:
            add_to_hand(world, world.seat, card)
            find_options(world)
            total += copies * rate_moves(world)
            _take_back(world, card)
    return rate_moves(game) - total / world.pile_size


@entry
def hand_luck(game: State) -> float:
    """The luck of the whole hand of the seat to move, which is meant for its first turn."""
    world, total = _copy_of(game), 0.0
    seed_streams(world, deal_key(game.event_hash, NONE))
    for _ in range(OPENING_HANDS):
        return_hand(world, world.seat)
        for _ in range(game.hand_size[game.seat]):
            take_from_pile(world, world.seat)
        find_options(world)
        total += rate_moves(world)
    return rate_moves(game) - total / OPENING_HANDS
