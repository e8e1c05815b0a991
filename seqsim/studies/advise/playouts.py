"""Tries moves out on a table of its own, knowing only what the seat to move knows."""

from seqsim.engine.board.state import EMPTY
from seqsim.engine.board.values import sequences_through, still_needed
from seqsim.engine.chance import deal_key, seed_streams
from seqsim.engine.loop import Routines, play_to_end
from seqsim.engine.outcome import WON
from seqsim.engine.table import NONE, copy_position, next_seat, pack_move, unpack_move
from seqsim.games.sequence.play.hands import (
    add_to_pile,
    discard,
    first_dead_card,
    redeal_unseen,
    take_from_pile,
)
from seqsim.games.sequence.play.moves import find_options
from seqsim.games.sequence.play.state import EXCHANGE, PASS, Move, State, layout_at
from seqsim.games.sequence.play.turn import play
from seqsim.kernels.jit import entry, long_running
from seqsim.kernels.numba_types import Vector
from seqsim.kernels.pointers import address_of, call_at


@entry
def imagine_on(trial: State, game: State, seed: int, dealing: int) -> None:
    """Copies a game to another stepper's table, with the unseen cards dealt afresh."""
    copy_position(trial, game)
    trial.real = address_of(trial)
    trial.remembering = 0
    seed_streams(trial, deal_key(seed, dealing))
    redeal_unseen(trial)


@entry
def _pick_over(trial: State) -> None:
    """Swaps the best card of each other hand for a new one.

    A real hand is what is left after its best cards were played, so a fresh one would be too good.
    """
    for _ in range(trial.players - 1):
        next_seat(trial)
        find_options(trial)
        card = unpack_move(trial.forced or call_at(trial.choosers[trial.seat], (trial,)))[1]
        if card != NONE:
            discard(trial, trial.seat, card)
            trial.discarded[card] -= 1
            add_to_pile(trial, card, 1)
            take_from_pile(trial, trial.seat)
    next_seat(trial)
    find_options(trial)


@entry
def card_to_turn_in(game: State) -> int:
    """A dead card that the seat to move may still turn in, or NONE."""
    return first_dead_card(game, game.seat) if game.may_exchange else NONE


@entry
def try_move(trial: State, move: Move) -> bool:
    """Turns in any dead card and makes a move. Says whether that won the game."""
    side, dead = trial.side, card_to_turn_in(trial)
    if dead != NONE and move.kind != PASS:
        play(trial, pack_move(EXCHANGE, dead, NONE))
    play(trial, pack_move(move.kind, move.card, move.cell))
    return trial.end == WON and trial.winners == 1 << side


@entry
def losing_gaps(game: State, side: int) -> list[int]:
    """The empty cells on which one more chip would win the game for a rival of a side."""
    gaps = []
    for cell in range(layout_at(game.layout).cells):
        for rival in range(game.sides * (game.owner[cell] == EMPTY)):
            if rival != side and sequences_through(game, cell, rival) >= still_needed(game, rival):
                gaps.append(cell)
                break
    return gaps


@long_running
def play_out(
    trial: State,
    routines: Routines,
    game: State,
    move: Move,
    all_have_played: bool,
    first_dealing: int,
    wins: Vector,
    heartbeat: Vector,
) -> None:
    """Plays to the end after a move, once for each of `wins`, which gets 1 if the mover won."""
    for index in range(len(wins)):
        dealing = first_dealing + index
        imagine_on(trial, game, routines.seed, dealing)
        # Against games between experts, never doing so is too gloomy, and always too hopeful.
        if all_have_played and dealing % 2:
            _pick_over(trial)
        try_move(trial, move)
        if not play_to_end(trial, routines, heartbeat):
            raise RuntimeError("the strategy that plays the games out gave no move")
        wins[index] = trial.end == WON and trial.winners == 1 << game.side
