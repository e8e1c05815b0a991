"""What a chip is worth to the lines through its cell: the sums behind `gain` and `block`."""

import numpy as np

from seqsim.engine.board.chips import (
    DIRECTIONS,
    LIVE_SHIFT,
    MARGIN,
    MEASURES,
    STARTS,
    TABLED_LINE,
    TOTALS_ROW,
    WINDOW,
    Board,
    Grid,
    cell_bit,
    grid_at,
    held_on,
    line_mask,
    lines_touching,
    live_lines,
)
from seqsim.kernels.bits import count_bits, lowest_bit, without_lowest
from seqsim.kernels.hints import rarely
from seqsim.kernels.jit import entry, kernel

FINISH = 1e4
DANGER = 1e6
WIN = 1e8

# The measures that can be summed over lines. One more than HOLDING or BREAKING is the same
# measure against a side that needs only one more Sequence.
BUILDING = 0  # Leaves out finished lines, and has FILLS added if a chip would fill one.
HOLDING = 1
BREAKING = 3
NEEDING = 5  # NEEDING + n counts the lines with n gaps.
TABLED_GAPS = MEASURES - NEEDING

FILLS = 1 << 28
_CENTRE = 1 << MARGIN
_AROUND_CELL = WINDOW | (STARTS << LIVE_SHIFT)
# Multiplying a pattern by this leaves `held * TOTALS_ROW + live` in its top half.
_HALVES_TO_INDEX = (TOTALS_ROW << LIVE_SHIFT) | 1


def line_worth(chips: int, line: int) -> float:
    """What a live line is worth: 0, 1, 4, 16, 128 for lines of five, and in step for others."""
    gaps = line - chips
    if chips == 0:
        return 0.0
    return 128.0 if gaps <= 1 else 16.0 / 4.0 ** (gaps - 2)


def lay_out_values(grid: Grid) -> None:
    """Fills in the tables of what lines are worth."""
    line = grid.line
    for desperate in (False, True):
        worth = [line_worth(chips, line) for chips in range(line + 1)]
        if desperate:
            worth[line - 1] = DANGER
        worth[line] = 2 * worth[line - 1]  # Full, but not yet announced.
        for chips in range(1, line + 1):
            grid.weights[HOLDING + desperate, chips] = worth[chips]
            grid.weights[BREAKING + desperate, chips] = worth[chips] - worth[chips - 1]
    for chips in range(line - 1):
        grid.weights[BUILDING, chips] = grid.weights[BREAKING, chips + 1]
    for gaps in range(min(line + 1, TABLED_GAPS)):
        grid.weights[NEEDING + gaps, line - gaps] = 1
    if line <= TABLED_LINE:
        _sum_ahead(grid)


@entry
def _sum_lines(grid: Grid, measure: int, held: int, lines: int, bit: int) -> float:
    through = lines_touching(grid, bit)
    fills_line = through & ~lines_touching(grid, ~(held | bit)) != 0
    total = float(FILLS * (measure == BUILDING and fills_line))
    lines &= through
    while lines:
        total += grid.weights[measure, count_bits(held & line_mask(grid, lowest_bit(lines)))]
        lines = without_lowest(lines)
    return total


@entry
def _sum_ahead(grid: Grid) -> None:
    for measure in range(NEEDING + grid.line + 1):
        for held in range(WINDOW + 1):
            for lines in range(STARTS + 1):
                summed = _sum_lines(grid, measure, held, lines, _CENTRE)
                grid.totals[measure, held * TOTALS_ROW + lines] = summed


@entry
def _long_total(board: Board, measure: int, cell: int, side: int, without_chip: bool) -> float:
    """The same sums for lines too long to be tabled."""
    grid = grid_at(board.layout)
    result = 0.0
    for direction in range(DIRECTIONS):
        ray, bit = grid.ray[cell, direction], cell_bit(grid, cell, direction)
        lines = live_lines(board, ray, side, bit * without_chip)
        result += _sum_lines(grid, measure, held_on(board, ray, side), lines, bit)
    return result


@kernel
def total(board: Board, measure: int, cell: int, side: int) -> float:
    """A measure, summed over a side's live lines through a cell."""
    grid = grid_at(board.layout)
    if rarely(grid.line > TABLED_LINE):
        return _long_total(board, measure, cell, side, False)
    result = 0
    for direction in range(DIRECTIONS):
        ray, offset = grid.ray[cell, direction], grid.offset[cell, direction]
        around = (board.pattern[side, ray] >> offset) & _AROUND_CELL
        index = np.uint64(around * _HALVES_TO_INDEX) >> np.uint64(LIVE_SHIFT)
        result += grid.totals[measure, int(index)]
    return result


@kernel
def freed_worth(board: Board, cell: int, side: int) -> float:
    """The worth of the lines that become live for a side if the chip on a cell goes."""
    grid = grid_at(board.layout)
    if rarely(grid.line > TABLED_LINE):
        return _long_total(board, HOLDING, cell, side, True)
    result = 0
    for direction in range(DIRECTIONS):
        ray, offset = grid.ray[cell, direction], grid.offset[cell, direction]
        held = board.pattern[side, ray] >> offset
        others = (board.taken[ray] >> offset) & ~held & (WINDOW - _CENTRE)
        freed = (board.usable[ray, side] >> offset) & grid.clear_lines[others]
        result += grid.totals[HOLDING, (held & WINDOW) * TOTALS_ROW + freed]
    return result


@kernel
def still_needed(board: Board, side: int) -> int:
    """How many more Sequences a side needs."""
    return grid_at(board.layout).goal - board.sequences[side]


@kernel
def against(board: Board, measure: int, side: int) -> int:
    """HOLDING or BREAKING, as it applies to a side's lines."""
    return measure + (still_needed(board, side) == 1)


@kernel
def blocked_worth(board: Board, cell: int, side: int) -> float:
    """The worth of the other sides' live lines through a cell."""
    # Nearly always there is one rival, and a loop would cost as much as the sum.
    rival = int(side == 0)
    result = total(board, against(board, HOLDING, rival), cell, rival)
    if rarely(board.sides > 2):
        for other in range(rival + 1, board.sides):
            if other != side:
                result += total(board, against(board, HOLDING, other), cell, other)
    return result


@kernel
def broken_worth(board: Board, cell: int) -> float:
    """What the owner of a chip loses with it."""
    rival = board.owner[cell]
    return total(board, against(board, BREAKING, rival), cell, rival)


@kernel
def chips_in_line(board: Board, line: int, side: int) -> int:
    """How many spaces of a line count for a side."""
    grid = grid_at(board.layout)
    return count_bits(
        held_on(board, grid.line_ray[line], side) & line_mask(grid, grid.line_start[line])
    )


@kernel
def line_is_live(board: Board, line: int, side: int) -> bool:
    """Whether a line could still become a new Sequence for a side, with no chip removed."""
    grid = grid_at(board.layout)
    return (
        board.pattern[side, grid.line_ray[line]] >> (LIVE_SHIFT + grid.line_start[line])
    ) & 1 != 0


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


@kernel
def count_sequences(grid: Grid, held: int) -> int:
    """How many Sequences the unbroken runs of a ray make."""
    count = 0
    while count_bits(held) >= grid.line:
        held >>= lowest_bit(held)
        run = lowest_bit(~held)
        count += (run - 1) // (grid.line - 1)
        held >>= run
    return count


@entry
def new_sequences(board: Board, cell: int, direction: int, side: int) -> int:
    """How many more Sequences a side has along one ray with a cell than without."""
    grid = grid_at(board.layout)
    held, bit = held_on(board, grid.ray[cell, direction], side), cell_bit(grid, cell, direction)
    return count_sequences(grid, held | bit) - count_sequences(grid, held & ~bit)


@kernel
def sequences_through(board: Board, cell: int, side: int) -> int:
    """How many Sequences a chip on a cell would finish."""
    count = 0
    if rarely(board.contested[cell]) and total(board, BUILDING, cell, side) >= FILLS:
        for direction in range(DIRECTIONS):
            count += new_sequences(board, cell, direction, side)
    return count


@entry
def _finishing_worth(board: Board, cell: int, side: int) -> float:
    fours = total(board, NEEDING + 1, cell, side) + total(board, NEEDING, cell, side)
    prize = WIN if still_needed(board, side) == 1 else FINISH
    result = total(board, BUILDING, cell, side) % FILLS + fours * prize
    # Live lines miss two things: a ninth chip whose line overlaps a Sequence in the middle,
    # and a win by two Sequences at once.
    finished = sequences_through(board, cell, side)
    due = WIN if finished >= still_needed(board, side) else FINISH * min(finished, 1)
    return result if result >= due else result + due


@kernel
def placed_worth(board: Board, cell: int, side: int) -> float:
    """What a chip on a cell adds to a side's lines."""
    result = total(board, BUILDING, cell, side)
    return _finishing_worth(board, cell, side) if rarely(result >= FILLS) else result
