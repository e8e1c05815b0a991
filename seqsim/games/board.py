"""Chips on a board, for every game that is won by making lines.

Each row, column and diagonal is a *ray*, and what a side holds of it is one small bit mask. A line
is named by the bit at which it starts, so all the lines through a cell are four shifts away.
"""

import numpy as np

from seqsim.games.geometry import Geometry
from seqsim.games.rules import MAX_BOARD_SIDE
from seqsim.games.table import NONE, Table
from seqsim.kernels.jit import entry, kernel
from seqsim.kernels.pointers import cast_to
from seqsim.kernels.records import Array, Record, array, record

MAX_WIDTH = MAX_BOARD_SIDE
MAX_CELLS = MAX_WIDTH * MAX_WIDTH
MAX_RAYS = 6 * MAX_WIDTH
MAX_LINES = 4 * MAX_CELLS
BOARD_SIDES = 4
DIRECTIONS = 4

# Owners that are not sides.
EMPTY = NONE
FREE = -2
BLOCKED = -3

# Masks start this many bits up, so that the neighbourhood of any cell is a plain shift.
MARGIN = 4
TABLED_LINE = MARGIN + 1
PATTERNS = 1 << (3 * MARGIN + 2)
MEASURES = 16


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
    totals: Array[float] = array(np.float64, MEASURES, PATTERNS)


@record
class Board(Table):
    """A game with chips on a grid."""

    sequences: Array[int] = array(np.uint8, BOARD_SIDES)
    owner: Array[int] = array(np.int8, MAX_CELLS)
    taken: Array[int] = array(np.uint32, MAX_RAYS)  # Any side's chips.
    held: Array[int] = array(np.uint32, MAX_RAYS, BOARD_SIDES)  # A side's chips, and free spaces.
    usable: Array[int] = array(np.uint32, MAX_RAYS, BOARD_SIDES)  # Lines that could still count.
    live: Array[int] = array(np.uint32, MAX_RAYS, BOARD_SIDES)  # Those with no opposing chip.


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
def live_lines(board: Board, ray: int, side: int, ignored: int) -> int:
    """The lines of a ray that would be live for a side without the chips on `ignored`."""
    opposing = board.taken[ray] & ~ignored & ~board.held[ray, side]
    return board.usable[ray, side] & ~lines_touching(grid_at(board.layout), opposing)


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
                board.live[ray, side] = board.usable[ray, side]


@entry
def reserve_space(board: Board, cell: int, owner: int) -> None:
    """Makes a space of a new board FREE for every side, or BLOCKED for all."""
    grid = grid_at(board.layout)
    board.owner[cell] = owner
    for direction in range(DIRECTIONS):
        ray = grid.ray[cell, direction]
        for side in range(BOARD_SIDES):
            if owner == FREE:
                board.held[ray, side] |= cell_bit(grid, cell, direction)
            else:
                board.usable[ray, side] &= ~grid.reach[cell, direction]
                board.live[ray, side] = board.usable[ray, side]


@kernel
def occupy(board: Board, cell: int, side: int) -> bool:
    """Gives an empty space to a side, and says whether that puts it in a full line."""
    grid = grid_at(board.layout)
    board.owner[cell] = side
    full_lines = 0
    for direction in range(DIRECTIONS):
        ray, reach = grid.ray[cell, direction], grid.reach[cell, direction]
        bit = cell_bit(grid, cell, direction)
        held, still_live = board.held[ray, side] | bit, board.live[ray, side]
        board.taken[ray] |= bit
        board.held[ray, side] = held
        for anyone in range(BOARD_SIDES):
            board.live[ray, anyone] &= ~reach
        board.live[ray, side] = still_live
        full_lines |= reach & ~lines_touching(grid, ~held)
    return full_lines != 0


@kernel
def vacate(board: Board, cell: int) -> None:
    """Takes a chip off the board."""
    grid = grid_at(board.layout)
    for direction in range(DIRECTIONS):
        ray, bit = grid.ray[cell, direction], cell_bit(grid, cell, direction)
        board.taken[ray] &= ~bit
        board.held[ray, board.owner[cell]] &= ~bit
        for side in range(board.sides):
            board.live[ray, side] = live_lines(board, ray, side, 0)
    board.owner[cell] = EMPTY
