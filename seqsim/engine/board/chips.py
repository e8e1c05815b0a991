"""Chips on a board, for every game that is won by making lines.

Each row, column and diagonal is a *ray*, and what a side holds of it is one small bit mask. A line
is named by the bit at which it starts, so all the lines through a cell are four shifts away.
"""

import numpy as np

from seqsim.engine.board.geometry import Geometry
from seqsim.engine.limits import BOARD_SIDES, MAX_BOARD_SIDE
from seqsim.engine.table import NONE, Table
from seqsim.kernels.bits import count_bits, lowest_bit, without_lowest
from seqsim.kernels.jit import entry, kernel
from seqsim.kernels.pointers import cast_to
from seqsim.kernels.records import Array, Record, array, record

MAX_WIDTH = MAX_BOARD_SIDE
MAX_CELLS = MAX_WIDTH * MAX_WIDTH
MAX_RAYS = 6 * MAX_WIDTH
MAX_LINES = 4 * MAX_CELLS
DIRECTIONS = 4

# Owners that are not sides.
EMPTY = NONE
FREE = -2
BLOCKED = -3

# Masks start this many bits up, so that the neighbourhood of any cell is a plain shift.
MARGIN = 4
TABLED_LINE = MARGIN + 1  # The longest line for which the sums are worked out ahead.
WINDOW = (1 << (2 * MARGIN + 1)) - 1  # A cell and its neighbours along one ray.
STARTS = (1 << TABLED_LINE) - 1  # The lines through a cell along one ray.
MEASURES = 16
LIVE_SHIFT = 32
TOTALS_ROW = STARTS + 2  # Odd, so that common patterns spread over the processor's cache.


@record
class Grid(Record):
    """A board's look-up tables."""

    width: int
    cells: int
    line: int
    line_count: int
    goal: int
    spreads: Array[int] = array(np.uint8, 4)  # Shifts that smear one bit over a line's length.
    ray: Array[int] = array(np.uint8, MAX_CELLS, DIRECTIONS)
    offset: Array[int] = array(np.uint8, MAX_CELLS, DIRECTIONS)  # How far along its ray a cell is.
    reach: Array[int] = array(np.uint32, MAX_CELLS, DIRECTIONS)  # The lines through a cell.
    ray_cells: Array[int] = array(np.uint8, MAX_RAYS, MARGIN + MAX_WIDTH)
    ray_direction: Array[int] = array(np.uint8, MAX_RAYS)
    first_line: Array[int] = array(np.uint16, MAX_RAYS)
    line_ray: Array[int] = array(np.uint8, MAX_LINES)
    line_start: Array[int] = array(np.uint8, MAX_LINES)
    lines_through: Array[int] = array(np.uint8, MAX_CELLS)
    line_through: Array[int] = array(np.uint16, MAX_CELLS, DIRECTIONS * MAX_WIDTH)
    # What a line counts for by its chips, and the same summed ahead for each pattern round a cell.
    weights: Array[float] = array(np.float64, MEASURES, MAX_WIDTH + 1)
    totals: Array[int] = array(np.int32, MEASURES, (WINDOW + 4) * TOTALS_ROW)
    clear_lines: Array[int] = array(np.uint8, WINDOW + 1)  # Those that miss a window's chips.
    may_be_four: Array[bool] = array(np.uint8, WINDOW + 1)  # A window's chips nearly fill a line.


@record
class Board(Table):
    """A game with chips on a grid."""

    sequences: Array[int] = array(np.uint8, BOARD_SIDES)
    owner: Array[int] = array(np.int8, MAX_CELLS)
    # Set on the cells of any line that a side has nearly filled, so most cells need no search.
    contested: Array[bool] = array(np.uint8, MAX_CELLS)
    taken: Array[int] = array(np.uint32, MAX_RAYS)  # Any side's chips.
    usable: Array[int] = array(np.uint32, MAX_RAYS, BOARD_SIDES)  # Lines that could still count.
    # A side's chips and the free spaces; and from LIVE_SHIFT up, its usable lines with no opposing
    # chip. They share a word so that one shift brings both round to a cell.
    pattern: Array[int] = array(np.int64, BOARD_SIDES, MAX_RAYS)


grid_at = cast_to(Grid)


def lay_out_grid(grid: Grid, geometry: Geometry, goal: int) -> None:
    """Fills in the tables that describe a board's shape."""
    grid.width, grid.cells = geometry.width, geometry.width * geometry.height
    grid.line, grid.goal = geometry.line, goal
    grid.spreads[:] = [min(width, max(geometry.line - width, 0)) for width in (1, 2, 4, 8)]
    for ray, (direction, cells) in enumerate(geometry.rays):
        grid.ray_direction[ray], grid.first_line[ray] = direction, grid.line_count
        for offset, cell in enumerate(cells):
            grid.ray[cell, direction], grid.offset[cell, direction] = ray, offset
            grid.ray_cells[ray, MARGIN + offset] = cell
        for start in range(len(cells) - geometry.line + 1):
            line = grid.line_count
            grid.line_count += 1
            grid.line_ray[line], grid.line_start[line] = ray, MARGIN + start
            for cell in cells[start : start + geometry.line]:
                grid.reach[cell, direction] |= 1 << (MARGIN + start)
                grid.line_through[cell, grid.lines_through[cell]] = line
                grid.lines_through[cell] += 1
    _lay_out_windows(grid)


def _lay_out_windows(grid: Grid) -> None:
    if grid.line > TABLED_LINE:
        grid.may_be_four[:] = True
        return
    starts = range(TABLED_LINE - grid.line, TABLED_LINE)
    for window in range(WINDOW + 1):
        chips = {start: ((window >> start) % (1 << grid.line)).bit_count() for start in starts}
        grid.clear_lines[window] = sum(1 << start for start in starts if not chips[start])
        grid.may_be_four[window] = max(chips.values()) >= grid.line - 1


@kernel
def cell_bit(grid: Grid, cell: int, direction: int) -> int:
    """A cell's bit in the masks of one of its rays."""
    return (1 << MARGIN) << grid.offset[cell, direction]


@kernel
def lines_touching(grid: Grid, spaces: int) -> int:
    """The lines of a ray that hold at least one of these spaces."""
    for step in range(4):
        spaces |= spaces >> grid.spreads[step]
    return spaces


@kernel
def line_mask(grid: Grid, start: int) -> int:
    """The spaces of the line that starts at a bit."""
    return ((1 << grid.line) - 1) << start


@kernel
def held_on(board: Board, ray: int, side: int) -> int:
    """The spaces of a ray that count for a side."""
    return board.pattern[side, ray] & ((1 << LIVE_SHIFT) - 1)


@kernel
def live_lines(board: Board, ray: int, side: int, ignored: int) -> int:
    """The lines of a ray that would be live for a side without the chips on `ignored`."""
    opposing = board.taken[ray] & ~ignored & ~held_on(board, ray, side)
    return board.usable[ray, side] & ~lines_touching(grid_at(board.layout), opposing)


@kernel
def refresh_live(board: Board, ray: int, side: int) -> None:
    """Works out a side's live lines on a ray afresh."""
    live = live_lines(board, ray, side, 0)
    board.pattern[side, ray] = held_on(board, ray, side) | (live << LIVE_SHIFT)


@entry
def clear_board(board: Board) -> None:
    """Empties a new board."""
    grid = grid_at(board.layout)
    for cell in range(grid.cells):
        board.owner[cell] = EMPTY
        for direction in range(DIRECTIONS):
            ray = grid.ray[cell, direction]
            for side in range(BOARD_SIDES):
                board.usable[ray, side] |= grid.reach[cell, direction]
                refresh_live(board, ray, side)


@entry
def reserve_space(board: Board, cell: int, owner: int) -> None:
    """Makes a space of a new board FREE for every side, or BLOCKED for all."""
    grid = grid_at(board.layout)
    board.owner[cell] = owner
    for direction in range(DIRECTIONS):
        ray = grid.ray[cell, direction]
        for side in range(BOARD_SIDES):
            if owner == FREE:
                board.pattern[side, ray] |= cell_bit(grid, cell, direction)
            else:
                board.usable[ray, side] &= ~grid.reach[cell, direction]
                refresh_live(board, ray, side)
    _mark_contested(board, cell, 0)


@entry
def _mark_contested(board: Board, cell: int, side: int) -> bool:
    """Marks the lines through a cell that a side has nearly filled; says if one is full."""
    grid = grid_at(board.layout)
    is_full = False
    for direction in range(DIRECTIONS):
        ray = grid.ray[cell, direction]
        held, lines = held_on(board, ray, side), grid.reach[cell, direction] & -1
        if not grid.may_be_four[(held >> grid.offset[cell, direction]) & WINDOW]:
            continue
        spaces, first = 0, lowest_bit(lines | 1 << LIVE_SHIFT)
        for start in range(first, first + grid.line):
            chips = count_bits(held & line_mask(grid, start)) * ((lines >> start) & 1)
            is_full |= chips == grid.line
            spaces |= line_mask(grid, start) * (chips >= grid.line - 1)
        while spaces:
            board.contested[grid.ray_cells[ray, lowest_bit(spaces)]] = True
            spaces = without_lowest(spaces)
    return is_full


@kernel
def occupy(board: Board, cell: int, side: int) -> bool:
    """Gives an empty space to a side, and says whether that puts it in a full line."""
    grid = grid_at(board.layout)
    board.owner[cell] = side
    may_be_four = False
    for direction in range(DIRECTIONS):
        ray, reach = grid.ray[cell, direction], grid.reach[cell, direction]
        bit = cell_bit(grid, cell, direction)
        own = board.pattern[side, ray] | bit
        board.taken[ray] |= bit
        for anyone in range(BOARD_SIDES):
            board.pattern[anyone, ray] &= ~(reach << LIVE_SHIFT)
        board.pattern[side, ray] = own
        may_be_four |= grid.may_be_four[(own >> grid.offset[cell, direction]) & WINDOW] != 0
    return may_be_four and _mark_contested(board, cell, side)


@kernel
def vacate(board: Board, cell: int) -> None:
    """Takes a chip off the board."""
    grid = grid_at(board.layout)
    for direction in range(DIRECTIONS):
        ray, bit = grid.ray[cell, direction], cell_bit(grid, cell, direction)
        board.taken[ray] &= ~bit
        board.pattern[board.owner[cell], ray] &= ~bit
        for side in range(board.sides):
            refresh_live(board, ray, side)
    board.owner[cell] = EMPTY
