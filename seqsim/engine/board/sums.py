"""Sums over the lines through a cell, worked out when they are asked for.

They serve lines too long for tallies, and games that ask too seldom for tallies to pay.
"""

import numpy as np

from seqsim.engine.board.lines import cell_bit, held_on, line_mask, live_lines, opposing_on
from seqsim.engine.board.state import (
    DIRECTIONS,
    LIVE_SHIFT,
    MARGIN,
    MEASURES,
    SHORT_LINE,
    STARTS,
    TOTALS_ROW,
    WINDOW,
    Board,
    grid_at,
)
from seqsim.kernels.bits import count_bits, lowest_bit, without_lowest
from seqsim.kernels.jit import entry, kernel

# The measures that can be summed over lines. One more than HOLDING or BREAKING is the same
# measure against a side that needs only one more Sequence.
BUILDING = 0  # Leaves out the lines that a chip would finish.
HOLDING = 1
BREAKING = 3
NEEDING = 5  # NEEDING + n counts the lines with n gaps.
MOST_GAPS = MEASURES - NEEDING - 1

_AROUND_CELL = WINDOW | (STARTS << LIVE_SHIFT)
_NEIGHBOURS = WINDOW - (1 << MARGIN)
# Multiplying a pattern by this leaves `held * TOTALS_ROW + live` in its top half.
_HALVES_TO_INDEX = (TOTALS_ROW << LIVE_SHIFT) | 1


@kernel
def ray_total(board: Board, measure: int, ray: int, side: int, lines: int) -> float:
    """A measure, summed over some of a side's lines on one ray."""
    grid, held, result = grid_at(board.layout), held_on(board, ray, side), 0.0
    while lines:
        result += grid.weights[measure, count_bits(held & line_mask(grid, lowest_bit(lines)))]
        lines = without_lowest(lines)
    return result


@entry
def _long_total(board: Board, measure: int, cell: int, side: int) -> float:
    grid, result = grid_at(board.layout), 0.0
    for direction in range(DIRECTIONS):
        ray = grid.ray[cell, direction]
        lines = (board.pattern[side, ray] >> LIVE_SHIFT) & grid.reach[cell, direction]
        result += ray_total(board, measure, ray, side, lines)
    return result


@kernel
def total(board: Board, measure: int, cell: int, side: int) -> float:
    """A measure, summed over a side's live lines through a cell."""
    grid = grid_at(board.layout)
    if grid.line > SHORT_LINE:
        return _long_total(board, measure, cell, side)
    result = 0
    for direction in range(DIRECTIONS):
        ray, offset = grid.ray[cell, direction], grid.offset[cell, direction]
        around = (board.pattern[side, ray] >> offset) & _AROUND_CELL
        index = np.uint64(around * _HALVES_TO_INDEX) >> np.uint64(LIVE_SHIFT)
        result += grid.totals[measure, int(index)]
    return result


@entry
def freed_total(board: Board, cell: int, side: int) -> float:
    """The worth of the lines through a cell that would be live for a side without its chip."""
    grid, result = grid_at(board.layout), 0.0
    for direction in range(DIRECTIONS):
        ray, offset = grid.ray[cell, direction], grid.offset[cell, direction]
        if grid.line > SHORT_LINE:
            freed = live_lines(board, ray, side, cell_bit(grid, cell, direction))
            result += ray_total(board, HOLDING, ray, side, freed & grid.reach[cell, direction])
        else:
            held = (board.pattern[side, ray] >> offset) & WINDOW
            others = (opposing_on(board, ray, side) >> offset) & _NEIGHBOURS
            freed = (board.usable[side, ray] >> offset) & grid.clear_lines[others]
            result += grid.totals[HOLDING, held * TOTALS_ROW + freed]
    return result
