"""The compiled loop that takes many games, each to its learner's next decision.

There is one table for each side that the learner can take, with the opponent seated round it. A
game is copied to its table for a step, and stored again after it. So a strategy meets just what it
meets in a tournament, and a stored game takes only the bytes that are in use.
"""

from typing import Annotated

import numpy as np
from numba import types
from numpy.typing import NDArray

from seqsim.engine.chance import deal_key, scramble
from seqsim.engine.limits import BOARD_SIDES
from seqsim.engine.loop import Routines, reset
from seqsim.engine.outcome import PLAYING, WON
from seqsim.engine.table import MEMORY_SLOTS, Table, table_at
from seqsim.kernels.instructions import (
    address_of,
    call_at,
    cast_to,
    copy_bytes,
    lowest_bit,
    without_lowest,
)
from seqsim.kernels.jit import entry, kernel
from seqsim.kernels.numba_types import Vector
from seqsim.kernels.records import Array, Record, array, record

# These are indexed by game first.
Observations = Annotated[NDArray[np.int8], types.int8[:, :, ::1]]
Masks = Annotated[NDArray[np.bool_], types.boolean[:, ::1]]
Flags = Annotated[NDArray[np.bool_], types.boolean[::1]]
# And these by row, and then by game. Rows of memory that nobody uses are never touched.
Memories = Annotated[NDArray[np.float64], types.float64[:, :, ::1]]
Ledger = Annotated[NDArray[np.int64], types.int64[:, ::1]]

# The rows of the ledger. SIDE and SEAT are the learner's, and DEALT counts the games so far.
SEED, NEXT_DEAL, DEAL, DEALT, SIDE, SEAT, END, REWARD = range(8)
LEDGER_ROWS = 8

# What a game can be told in place of an action.
NEW_GAME, OBSERVE, SKIP, RESIGN = -1, -2, -3, -4


@record
class LoopState(Record):
    """Where the loop has got to, and the addresses of what it works with."""

    game: int
    is_at_table: bool  # Whether that game is in the middle of its step.
    sides: int
    stored: int
    stored_size: int  # Of one game.
    write_planes: int
    write_mask: int
    packed_move: int
    tables: Array[int] = array(np.int64, BOARD_SIDES)  # By the learner's side.
    routines: Array[int] = array(np.int64, BOARD_SIDES)


_routines_at = cast_to(Routines)


@kernel
def reward_of(end: int, winners: int, side: int) -> int:
    """1 for a win, -1 for a loss, and otherwise 0."""
    return (2 * ((winners >> side) & 1) - 1) * (end == WON)


@kernel
def resign(table: Table) -> None:
    """Ends the game as a loss for the side to move."""
    table.end, table.winners = WON, ((1 << table.sides) - 1) ^ (1 << table.side)


@entry
def _transfer(table: Table, stored: int, memories: Memories, game: int, to_table: bool) -> None:
    """Copies a position, and what its strategies remember, to a table or from it."""
    for span in range(table.span_count):
        place, size = address_of(table) + table.spans[span, 0], table.spans[span, 1]
        copy_bytes(place if to_table else stored, stored if to_table else place, size)
        stored += size
    rows = table.remembering
    while rows:
        row, rows = lowest_bit(rows), without_lowest(rows)
        for slot in range(MEMORY_SLOTS):
            if to_table:
                table.memory[row, slot] = memories[row, game, slot]
            else:
                memories[row, game, slot] = table.memory[row, slot]


@kernel
def _deal(loop: LoopState, ledger: Ledger, game: int) -> None:
    seed, deal = ledger[SEED, game], ledger[NEXT_DEAL, game]
    side = int(scramble(~deal_key(seed, deal)) % np.uint64(loop.sides))
    ledger[DEAL, game], ledger[NEXT_DEAL, game] = deal, deal + 1
    ledger[SIDE, game] = ledger[SEAT, game] = side
    ledger[DEALT, game] += 1
    ledger[END, game], ledger[REWARD, game] = PLAYING, 0
    table, routines = table_at(loop.tables[side]), _routines_at(loop.routines[side])
    routines.seed = seed
    reset(table, routines, deal)
    if routines.seed_generators:
        call_at(routines.seed_generators, (seed, deal))
    call_at(routines.deal, (table,))
    call_at(routines.start, (table,))


@kernel
def _play_opponents(table: Table, routines: Routines, learner: int) -> bool:
    """False if the seat to move has no compiled strategy, or one that gave no move."""
    while table.end == PLAYING and table.side != learner:
        move = table.forced
        if not move and table.choosers[table.seat]:
            move = call_at(table.choosers[table.seat], (table,))
        if move <= 0:
            return False
        call_at(routines.play, (table, move))
    return True


@entry
def step_games(
    loop: LoopState,
    orders: Vector,
    ledger: Ledger,
    memories: Memories,
    observations: Observations,
    masks: Masks,
) -> bool:
    """Carries out an order for each game from `loop.game` on. Actions must be legal.

    False means that it stopped for an opponent's move. Make it, and call again.
    """
    for game in range(loop.game, len(orders)):
        order = orders[game]
        if order == SKIP:
            continue
        is_resumed, loop.game, loop.is_at_table = loop.is_at_table, game, True
        if order == NEW_GAME and not is_resumed:
            _deal(loop, ledger, game)
        side, stored = ledger[SIDE, game], loop.stored + game * loop.stored_size
        table, routines = table_at(loop.tables[side]), _routines_at(loop.routines[side])
        if order != NEW_GAME and not is_resumed:
            _transfer(table, stored, memories, game, True)
            if order >= 0 and table.end == PLAYING:
                call_at(routines.play, (table, call_at(loop.packed_move, (table, order))))
            elif order == RESIGN and table.end == PLAYING:
                resign(table)
        if not _play_opponents(table, routines, side):
            return False
        if table.end == PLAYING:
            ledger[SEAT, game] = table.seat
        elif order >= 0 or order == RESIGN:
            # A game that ends before the learner's first turn waits for its action.
            ledger[END, game] = table.end
            ledger[REWARD, game] = reward_of(table.end, table.winners, side)
        call_at(loop.write_planes, (table, ledger[SEAT, game], observations[game]))
        call_at(loop.write_mask, (table, masks[game]))
        _transfer(table, stored, memories, game, False)
        loop.is_at_table = False
    return True


@entry
def first_illegal(actions: Vector, masks: Masks, is_ignored: Flags) -> int:
    """The first game whose mask forbids its action, or -1."""
    for game in range(len(actions)):
        action = actions[game]
        if not is_ignored[game] and not (0 <= action < masks.shape[1] and masks[game, action]):
            return game
    return -1
