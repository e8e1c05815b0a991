"""Plays the games that tuning learns from, with the players' own functions."""

import inspect
from typing import cast

import numba
import numpy as np
from numba.extending import register_jitable, typeof_impl

from seqsim import (
    Move,
    Position,
    View,
    branch,
    imagine,
    is_jack,
    is_over,
    is_two_eyed,
    my_side,
    pick,
    play_on,
    turns_played,
    winner,
)
from seqsim.bots.decorator import Function
from seqsim.kernels.numba_types import numba_type
from strategies import _evaluation, _playouts, _tactics
from strategies._evaluation import (
    COLUMNS,
    IF_I_NEED_ONE,
    IF_THEY_NEED_ONE,
    KEEPING_CARD,
    PLAYING_CARD,
    PLAYING_ONE_EYED,
    PLAYING_TWO_EYED,
    TABLE_ROWS,
    WITH_ONE_EYED,
    WITH_TWO_EYED,
    Outlook,
    Weights,
    lines_worth,
    look,
    move_worth,
    other_space,
)
from strategies._playouts import facts_of, play_out, winning_chance
from strategies._tactics import candidates

SIDES = 2
TURNS_AHEAD = 8
NUDGE = 1.01
DECIMALS = 4

# Lets the functions below take a view, and call the players' plain functions.
typeof_impl.register(View)(lambda _view, _context: numba_type(View))
for _module in (_tactics, _evaluation, _playouts):
    for _, _function in inspect.getmembers(_module, inspect.isfunction):
        if _function.__module__ == _module.__name__:
            register_jitable(_function)


def compiled(function: Function) -> Function:
    """Compiles a function on first use, for the types that it is given."""
    return cast(Function, numba.njit(function))


def settled(numbers: Weights) -> Weights:
    """Drops the last digits. Processors differ in them, and a game would magnify that."""
    return numbers.round(DECIMALS)


class Deals:
    """An endless supply of new two-player games."""

    def __init__(self, seed: int) -> None:
        self._position = Position(seed=seed)
        self._dealt = 0

    def next(self) -> tuple[View, int]:
        """A game that can be played on, and the side that the learner takes in it."""
        self._dealt += 1
        self._position.restart(self._dealt)
        return imagine(self._position.view, 0), self._dealt % SIDES


@compiled
def record_game(world: View, side: int, weights: Weights, facts: Weights) -> tuple[int, bool]:
    """Fills a row of `facts` at each of a side's turns. Gives their number, and whether it won."""
    play_out(world, side, weights, side)
    count = 0
    while not is_over(world) and count < len(facts):
        facts[count] = facts_of(world, side)
        count += 1
        play_out(world, side, weights, turns_played(world) + SIDES)
    return count, winner(world) == side


@compiled
def _part(view: View, outlook: Outlook, weights: Weights, move: Move, row: int) -> float:
    """The part of a move's worth that a row of weights bears on. It is quicker than the whole."""
    if row < PLAYING_CARD:
        return move_worth(view, outlook, weights, move)
    tables_before, within = divmod(row - PLAYING_CARD, TABLE_ROWS)
    side = (my_side(view) + tables_before) % SIDES  # Mine and opposing tables alternate.
    return lines_worth(view, outlook, weights, row - within, move, side)


@compiled
def _add_slopes(
    view: View, outlook: Outlook, weights: Weights, move: Move, sign: float, slopes: Weights
) -> None:
    """Adds how a move's worth changes with the logarithm of each weight."""
    later = Move(move.kind, move.card, other_space(view, move))
    blocks = [(0, PLAYING_CARD, move, sign)]
    if is_jack(view, move.card):
        first = PLAYING_TWO_EYED if is_two_eyed(view, move.card) else PLAYING_ONE_EYED
        blocks.append((first, SIDES * TABLE_ROWS, move, sign))
    else:
        blocks.append((PLAYING_CARD, SIDES * TABLE_ROWS, move, sign))
        blocks.append((KEEPING_CARD, SIDES * TABLE_ROWS * (later.cell >= 0), later, -sign))
    for first, count, valued, factor in blocks:
        for row in range(first, first + count):
            before = _part(view, outlook, weights, valued, row)
            for column in range(COLUMNS if _is_in_play(outlook, row) else 0):
                weight = weights[row, column]
                weights[row, column] = weight * NUDGE
                change = _part(view, outlook, weights, valued, row) - before
                weights[row, column] = weight
                slopes[row * COLUMNS + column] += factor * change / (NUDGE - 1)


@compiled
def _is_in_play(outlook: Outlook, row: int) -> bool:
    kind = (row - PLAYING_CARD) % TABLE_ROWS
    return row < PLAYING_CARD or not (
        (kind == WITH_TWO_EYED and not outlook.two_eyed)
        or (kind == WITH_ONE_EYED and not outlook.one_eyed)
        or (kind == IF_I_NEED_ONE and not outlook.i_need_one)
        or (kind == IF_THEY_NEED_ONE and not outlook.they_need_one)
    )


@compiled
def _best_uses(world: View, outlook: Outlook, weights: Weights) -> list[Move]:
    """The best move for each card, best first. A Jack has its second best, too.

    A card's worse space is left out: its large and obvious loss would swamp the close calls.
    """
    moves = candidates(world)
    worths = [move_worth(world, outlook, weights, move) for move in moves]
    uses = moves[:0]
    for _ in moves:
        index = worths.index(max(worths))
        move, worths[index] = moves[index], -np.inf
        if len([use for use in uses if use.card == move.card]) <= is_jack(world, move.card):
            uses.append(move)
    return uses


@compiled
def _outcome(world: View, side: int, weights: Weights, network: Weights, move: Move) -> float:
    trial = branch(world, 1)
    play_on(trial, move)
    play_out(trial, side, weights, turns_played(world) + TURNS_AHEAD // 2)
    sooner = winning_chance(trial, side, network)
    play_out(trial, side, weights, turns_played(world) + TURNS_AHEAD)
    return (sooner + 2 * winning_chance(trial, side, network)) / 3


@compiled
def compare_moves(world: View, side: int, weights: Weights, network: Weights, rows: Weights) -> int:
    """Compares the best move of each turn with two others, and gives the number of rows filled.

    A row holds the chance of winning, the predicted and the measured difference, and the slopes.
    The rows must start as zeros.
    """
    play_out(world, side, weights, side)
    count = 0
    while not is_over(world) and count + 2 <= len(rows):
        outlook = look(world)
        moves = _best_uses(world, outlook, weights)
        if len(moves) > 1:
            first = rows[count]
            first[0] = winning_chance(world, side, network)
            first[1] = -move_worth(world, outlook, weights, moves[0])
            first[2] = -_outcome(world, side, weights, network, moves[0])
            _add_slopes(world, outlook, weights, moves[0], -1.0, first[3:])
            for index, value in enumerate(first):
                rows[count + 1, index] = value
            for other in range(min(2, len(moves) - 1)):
                # The runner-up, and any other with a bias towards the better ones.
                move = moves[2 + pick(world, 1 + pick(world, len(moves) - 2)) if other else 1]
                rows[count, 1] += move_worth(world, outlook, weights, move)
                rows[count, 2] += _outcome(world, side, weights, network, move)
                _add_slopes(world, outlook, weights, move, 1.0, rows[count, 3:])
                count += 1
            rows[count : count + 1] = 0.0
        play_on(world, moves[0])
        play_out(world, side, weights, turns_played(world) + 1)
    return count
