"""A board in memory, and the look-up tables that its shape becomes.

Each row, column and diagonal is a *ray*, and what a side holds of it is one small bit mask. A line
is named by the bit at which it starts, so all the lines through a cell are four shifts away.
"""

import numpy as np

from seqsim.engine.limits import BOARD_SIDES, MAX_BOARD_SIDE
from seqsim.engine.table import NONE, Table
from seqsim.kernels.instructions import WORD, cast_to
from seqsim.kernels.records import Array, Lookup, Shape, array, record
from seqsim.kernels.vectors import LANES

MAX_CELLS = MAX_BOARD_SIDE**2
MAX_RAYS = 6 * MAX_BOARD_SIDE
DIRECTIONS = 4
ALL_DIRECTIONS = (1 << DIRECTIONS) - 1
MAX_LINES = DIRECTIONS * MAX_CELLS
CELL_WORDS = MAX_CELLS // WORD
LEAST_CELL_WORDS = 2  # So that small boards share compiled code.

# Owners that are not sides.
EMPTY = NONE
FREE = -2
BLOCKED = -3

# Masks start this many bits up, so that the neighbourhood of any cell is a plain shift.
MARGIN = 4
SHORT_LINE = MARGIN + 1  # The longest line whose worth is tallied, or summed ahead.
WINDOW = (1 << (2 * MARGIN + 1)) - 1  # A cell and its neighbours along one ray.
STARTS = (1 << SHORT_LINE) - 1  # The lines through a cell along one ray.
LIVE_SHIFT = 32
# What a window's chips may have made of a line through its middle.
NEARLY_FULL = 1
FULL = NEARLY_FULL | 1 << DIRECTIONS

MEASURES = 16
TOTALS_ROW = STARTS + 2  # Odd, so that common patterns spread over the processor's cache.

# Tallies are kept for two sides at a time.
PAIRS = BOARD_SIDES // LANES
CHIP_KINDS = 3  # The first side's, the second's, and any other's.
LINE_STATES = 4 * (SHORT_LINE + 1) ** 4
TALLY_MARGIN = MARGIN * (MAX_BOARD_SIDE + 1)  # As far as a line can seem to run off the board.


@record
class Grid(Lookup):
    """A board's look-up tables."""

    width: Shape
    cells: Shape
    cell_words: Shape  # How many words a set of cells takes.
    line: Shape
    line_count: int
    is_tallied: Shape  # Whether the worth of lines is kept in tallies, or summed when asked for.
    spreads: Array[int] = array(np.uint8, 4)  # Shifts that smear one bit over a line's length.
    ray: Array[int] = array(np.uint8, MAX_CELLS, DIRECTIONS)
    offset: Array[int] = array(np.uint8, MAX_CELLS, DIRECTIONS)  # How far along its ray a cell is.
    reach: Array[int] = array(np.uint32, MAX_CELLS, DIRECTIONS)  # The lines through a cell.
    # Where `line_states` has the line that starts at a cell. A ray's lines are next to each other.
    state_index: Array[int] = array(np.uint16, MAX_CELLS, DIRECTIONS)
    ray_cells: Array[int] = array(np.uint8, MAX_RAYS, MARGIN + MAX_BOARD_SIDE)
    ray_direction: Array[int] = array(np.uint8, MAX_RAYS)
    ray_lines: Array[int] = array(np.uint32, MAX_RAYS)  # All of them.
    first_line: Array[int] = array(np.uint16, MAX_RAYS)
    line_ray: Array[int] = array(np.uint8, MAX_LINES)
    line_start: Array[int] = array(np.uint8, MAX_LINES)
    first_cell: Array[int] = array(np.uint8, MAX_LINES)
    line_step: Array[int] = array(np.uint8, MAX_LINES)
    line_set: Array[int] = array(np.int64, MAX_LINES, CELL_WORDS)  # The cells of each line.
    lines_through: Array[int] = array(np.uint8, MAX_CELLS)
    line_through: Array[int] = array(np.uint16, MAX_CELLS, DIRECTIONS * MAX_BOARD_SIDE)
    fullness: Array[int] = array(np.uint8, WINDOW + 1)
    clear_lines: Array[int] = array(np.uint8, WINDOW + 1)  # Those that miss a window's chips.
    # What a line counts for by its chips, and the same summed ahead for each pattern round a cell.
    weights: Array[float] = array(np.float64, MEASURES, MAX_BOARD_SIDE + 1)
    totals: Array[int] = array(np.int32, MEASURES, (WINDOW + 4) * TOTALS_ROW)
    line_tally: Array[int] = array(np.int64, LINE_STATES, LANES)  # What it adds to each cell.
    # How that changes with each kind of chip that comes, and then with each that goes.
    line_change: Array[int] = array(np.int64, 2 * CHIP_KINDS, LINE_STATES, LANES)


@record
class Board(Table):
    """A game with chips on a grid."""

    # False if no seated strategy asks about lines. Then only what the rules need is kept up: the
    # owners, the Sequences, and the chips in `pattern`.
    follows_lines: bool
    has_long_run: bool  # Whether a side has ever had chips enough in a ray to make two Sequences.
    sequences: Array[int] = array(np.uint8, BOARD_SIDES)
    goals: Array[int] = array(np.uint8, BOARD_SIDES)
    owner: Array[int] = array(np.int8, MAX_CELLS)
    contested: Array[int] = array(np.int64, CELL_WORDS)  # See `tallies.py`.
    is_contested: Array[bool] = array(np.uint8, MAX_CELLS)  # The same, one cell at a time.
    # A side's chips and the free spaces; and from LIVE_SHIFT up, its usable lines with no opposing
    # chip. They share a word so that one shift brings both round to a cell.
    pattern: Array[int] = array(np.int64, BOARD_SIDES, MAX_RAYS)
    usable: Array[int] = array(np.uint32, BOARD_SIDES, MAX_RAYS)  # Lines that could still count.
    line_states: Array[int] = array(np.uint16, PAIRS, MARGIN + MAX_LINES)
    tallies: Array[int] = array(np.int64, PAIRS, 2 * TALLY_MARGIN + MAX_CELLS, LANES)
    # Where the rules say so, the inner spaces of Sequences, which count for no other along the ray.
    spent: Array[int] = array(np.uint32, BOARD_SIDES, MAX_RAYS)


grid_at = cast_to(Grid)
board_at = cast_to(Board)
