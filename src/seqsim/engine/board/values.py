"""What a chip is worth to the lines through its cell: the figures behind `gain` and `block`.

They serve lines too long for tallies, and games that ask too seldom for tallies to pay.
"""

import numpy as np

from seqsim.engine.board.lines import (
    cell_bit,
    chips_in_line,
    held_on,
    line_is_live,
    line_mask,
    lines_touching,
    live_lines,
    new_sequences,
    opposing_on,
)
from seqsim.engine.board.state import (
    DIRECTIONS,
    EMPTY,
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
from seqsim.engine.board.tallies import BUILT, FREED, HELD, is_contested, tallied, tallied_lines
from seqsim.kernels.instructions import count_bits, lowest_bit, rarely, without_lowest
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

FINISH = 1e4
DANGER = 1e6
WIN = 1e8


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


@kernel
def still_needed(board: Board, side: int) -> int:
    """How many more Sequences a side needs."""
    return board.goals[side] - board.sequences[side]


@kernel
def against(board: Board, measure: int, side: int) -> int:
    """HOLDING or BREAKING, as it applies to a side's lines."""
    return measure + (still_needed(board, side) == 1)


@kernel
def nth_rival(side: int, index: int) -> int:
    """One of the other sides, for `index` in `range(sides - 1)`."""
    return index + (index >= side)


@kernel
def lines_with_gaps(board: Board, gaps: int, cell: int, side: int) -> int:
    """How many of a side's live lines through a cell have so many gaps."""
    if grid_at(board.layout).is_tallied:
        return tallied_lines(board, gaps, cell, side) if gaps <= SHORT_LINE else 0
    return int(total(board, NEEDING + gaps, cell, side))


@kernel
def worth_within(board: Board, measure: int, cell: int, side: int, gaps: tuple[int, int]) -> float:
    """A measure, summed over a side's live lines through a cell whose gaps are in a range."""
    grid, result = grid_at(board.layout), 0.0
    for each in range(gaps[0], gaps[1]):
        result += lines_with_gaps(board, each, cell, side) * grid.weights[measure, grid.line - each]
    return result


@kernel
def freed_worth(board: Board, cell: int, side: int) -> float:
    """The worth of the lines that become live for a side if the chip on a cell goes."""
    if grid_at(board.layout).is_tallied and not rarely(board.owner[cell] == side):
        return tallied(board, FREED, cell, side)
    return freed_total(board, cell, side)


@kernel
def _held_worth(board: Board, cell: int, side: int) -> float:
    measure = against(board, HOLDING, side)
    if not grid_at(board.layout).is_tallied:
        return total(board, measure, cell, side)
    result = float(tallied(board, HELD, cell, side))
    if rarely(is_contested(board, cell)):
        result += worth_within(board, measure, cell, side, (0, 2))
    return result


@kernel
def blocked_worth(board: Board, cell: int, side: int) -> float:
    """The worth of the other sides' live lines through a cell."""
    result = _held_worth(board, cell, nth_rival(side, 0))
    for index in range(1, board.sides - 1):
        result += _held_worth(board, cell, nth_rival(side, index))
    return result


@kernel
def broken_worth(board: Board, cell: int) -> float:
    """What the owner of a chip loses with it."""
    grid, rival = grid_at(board.layout), board.owner[cell]
    measure = against(board, BREAKING, rival)
    if grid.is_tallied:
        return worth_within(board, measure, cell, rival, (0, grid.line))
    return total(board, measure, cell, rival)


@kernel
def built_worth(board: Board, line: int, side: int) -> float:
    """What one more chip adds to one line."""
    grid = grid_at(board.layout)
    if not line_is_live(board, line, side):
        return 0.0
    chips = chips_in_line(board, line, side)
    if chips < grid.line - 1:
        return grid.weights[BUILDING, chips]
    return WIN if still_needed(board, side) == 1 else FINISH


@entry
def fills_line(board: Board, cell: int, side: int) -> bool:
    """Whether a side has all the other spaces of some line through a cell, live or not."""
    grid, filled = grid_at(board.layout), 0
    for direction in range(DIRECTIONS):
        held = held_on(board, grid.ray[cell, direction], side) | cell_bit(grid, cell, direction)
        filled |= grid.reach[cell, direction] & ~lines_touching(grid, ~held)
    return filled != 0


@kernel
def _may_finish(board: Board, cell: int, side: int) -> bool:
    """A quick test that rules out most cells, and most contested ones too."""
    if rarely(board.owner[cell] != EMPTY):  # No move goes there, but a strategy may ask.
        return True
    if not rarely(is_contested(board, cell)):
        return False
    has_four = not grid_at(board.layout).is_tallied or tallied_lines(board, 1, cell, side) > 0
    return has_four or board.has_long_run


@kernel
def sequences_through(board: Board, cell: int, side: int) -> int:
    """How many Sequences a chip on a cell would finish."""
    count = 0
    if _may_finish(board, cell, side) and fills_line(board, cell, side):
        for direction in range(DIRECTIONS):
            count += new_sequences(board, cell, direction, side)
    return count


@entry
def _finishing_worth(board: Board, cell: int, side: int, built: float) -> float:
    if not fills_line(board, cell, side):
        return built
    fours = lines_with_gaps(board, 1, cell, side) + lines_with_gaps(board, 0, cell, side)
    result = built + fours * (WIN if still_needed(board, side) == 1 else FINISH)
    # Live lines miss two things: a ninth chip whose line overlaps a Sequence in the middle,
    # and a win by two Sequences at once.
    finished = sequences_through(board, cell, side)
    due = WIN if finished >= max(still_needed(board, side), 1) else FINISH * min(finished, 1)
    return result if result >= due else result + due


@kernel
def placed_worth(board: Board, cell: int, side: int) -> float:
    """What a chip on a cell adds to a side's lines."""
    if grid_at(board.layout).is_tallied:
        built = float(tallied(board, BUILT, cell, side))
    else:
        built = total(board, BUILDING, cell, side)
    return _finishing_worth(board, cell, side, built) if _may_finish(board, cell, side) else built
