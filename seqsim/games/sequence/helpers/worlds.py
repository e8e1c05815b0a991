"""Helpers for looking ahead, in imagined games where the unseen cards are dealt at random."""

from seqsim.engine.chance import choices_of, random_bits, seed_streams
from seqsim.engine.helpers import check_seat
from seqsim.engine.outcome import PLAYING
from seqsim.engine.table import ASKED_WORLDS, WORLDS, copy_position, pack_move
from seqsim.games.sequence.helpers.cards import check_card
from seqsim.games.sequence.play.hands import redeal_unseen
from seqsim.games.sequence.play.moves import is_legal
from seqsim.games.sequence.play.state import Move, State, View, state_at, view_of
from seqsim.games.sequence.play.turn import play
from seqsim.kernels.jit import helper, kernel

_BAD_SLOT = f"imagined games have slots from 0 to {WORLDS - 1}"


@kernel
def _copy_into(game: State, slot: int) -> State:
    is_asking = state_at(game.real).is_asking
    if not 0 <= slot < (ASKED_WORLDS if is_asking else WORLDS):
        raise ValueError(_BAD_SLOT)
    world = state_at(game.real + (1 + WORLDS * is_asking + slot) * game.size)
    copy_position(world, game)
    return world


@kernel
def imagined(world: View) -> State:
    """The state behind a view, unless that is the real game."""
    if not state_at(world).is_imagined:
        raise ValueError("this works only on an imagined game: call imagine(view, slot) first")
    return state_at(world)


@helper
def imagine(view: View, slot: int) -> View:
    """A copy of the game with the unseen cards dealt at random, kept in a slot from 0 to 7.

    Every helper reads it as the seat to move there would. Nobody slips in it, and everyone turns
    in dead cards if the rules allow it.
    """
    game = state_at(view)
    key = random_bits(game, choices_of(game.seat))
    world = _copy_into(game, slot)
    seed_streams(world, key)
    redeal_unseen(world)
    return view_of(world)


@helper
def branch(world: View, slot: int) -> View:
    """An exact copy of an imagined game in another slot, down to the cards still to come."""
    return view_of(_copy_into(imagined(world), slot))


@helper
def play_on(world: View, move: Move) -> None:
    """Makes a move in an imagined game, and goes on to the next seat that has a choice."""
    game = imagined(world)
    if not is_legal(game, move):
        raise ValueError("play_on() was given a move that is not legal in that imagined game")
    play(game, pack_move(move.kind, move.card, move.cell))
    while game.forced and game.end == PLAYING:
        play(game, game.forced)


@helper
def peek(world: View, seat: int, card: int) -> int:
    """How many copies of a card a seat holds in an imagined game."""
    game = imagined(world)
    check_seat(game, seat)
    check_card(game, card)
    return game.in_hand[card, seat]
