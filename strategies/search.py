import math

import numpy as np

from seqsim import (
    Move,
    View,
    branch,
    card_count,
    imagine,
    my_side,
    play_on,
    redeal,
    side_count,
    strategy,
    turns_played,
    wins,
)

from ._evaluation import Weights, look, move_worth
from ._guessing import next_seat, note_temptations, update_odds
from ._move_weights import MOVE_WEIGHTS
from ._network import NETWORK
from ._playouts import play_out, winning_chance
from ._tactics import candidates

MARGIN = 15.0  # A move that the expert puts so many points behind its best is not tried.
HEAD_START = 0.018  # What each of those points counts for, against a sum of chances of winning.
CATCHING_UP = 0.045  # How much a move may yet gain, for each square root of the dealings left.


def shortlist(view: View, width: int) -> tuple[list[Move], Weights]:
    """The expert's favourite moves, best first, and how far each falls short of the best."""
    outlook, moves = look(view), candidates(view)
    worths = np.array([move_worth(view, outlook, MOVE_WEIGHTS, move) for move in moves])
    top, best = worths.max(), [moves[worths.argmax()]]
    shortfalls = [0.0]
    worths[worths.argmax()] = -math.inf
    while len(best) < width and top - worths.max() < MARGIN:
        best.append(moves[worths.argmax()])
        shortfalls.append(top - worths.max())
        worths[worths.argmax()] = -math.inf
    return best, np.array(shortfalls)


def playout(world: View, move: Move, rounds: int) -> float:
    """My chance of winning some rounds after a move, in one imagined game."""
    trial, side = branch(world, 1), my_side(world)
    play_on(trial, move)
    play_out(trial, side, MOVE_WEIGHTS, turns_played(world) + rounds * side_count(world))
    return winning_chance(trial, side, NETWORK)


def race(view: View, odds: Weights, playouts: int, width: int, rounds: int) -> Move:
    """Plays the best moves out on the same dealings, and drops each that falls too far behind."""
    moves, shortfalls = shortlist(view, width)
    if wins(view, moves[0]):
        return moves[0]
    totals = -HEAD_START * shortfalls
    running = len(moves)
    while 1 < running <= playouts:
        playouts -= running
        world = imagine(view, 0)
        redeal(world, next_seat(view), odds)
        for index, move in enumerate(moves):
            if totals[index] > -math.inf:
                totals[index] += playout(world, move, rounds)
        # The fewer playouts are left, the less a move can catch up.
        safe = totals.max() - CATCHING_UP * math.sqrt(playouts / running)
        for index in range(len(moves)):
            if -math.inf < totals[index] < safe:
                totals[index], running = -math.inf, running - 1
    return moves[totals.argmax()]


@strategy
def search(
    view: View, playouts: int = 72, width: int = 4, rounds: int = 2, guess: bool = True
) -> Move:
    """Looks ahead from the expert's best moves, over likely dealings of the unseen cards.

    It spends at most `playouts` playouts a turn on up to `width` moves. Each playout runs for
    `rounds` rounds. With `guess`, the next player's hand is dealt to fit how they have played.
    """
    odds = update_odds(view) if guess else np.ones(card_count(view))
    move = race(view, odds, playouts, width, rounds)
    note_temptations(view, move)
    return move
