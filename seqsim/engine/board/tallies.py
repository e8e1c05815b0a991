"""What the lines through each cell come to, kept up as chips come and go.

A chip changes at most twenty lines, and a turn may ask about a hundred cells. So each line has a
*state*, a number that counts its chips, and each cell a *tally* for each side, a word that holds
several sums over the lines through it. Two sides share a state, and their tallies change together.
"""

from seqsim.engine.board.lines import cell_step
from seqsim.engine.board.state import (
    CHIP_KINDS,
    DIRECTIONS,
    SHORT_LINE,
    TALLY_MARGIN,
    Board,
    grid_at,
)
from seqsim.kernels.jit import entry, kernel
from seqsim.kernels.lanes import LANES

# The digits of a line's state. Four count spaces, and two say if it can count for each of the pair.
BASE = SHORT_LINE + 1
FIRST_CHIP, SECOND_CHIP, OTHER_CHIP, FREE_SPACE, FIRST_UNUSABLE = (BASE**n for n in range(5))
SECOND_UNUSABLE = 2 * FIRST_UNUSABLE
CHIP_DIGITS = (FIRST_CHIP, SECOND_CHIP, OTHER_CHIP)

# The sums in a tally, each as its lowest bit and its width, which twenty lines cannot overflow.
BUILT = (0, 12)  # What one more chip adds to live lines with two gaps or more.
HELD = (12, 10)  # What those lines are worth as they stand.
FREED = (22, 12)  # The worth of the lines that just one opposing chip blocks.
FIRST_COUNT, COUNT_WIDTH = 34, 5  # How many live lines have no gap, one gap, and so on.


@kernel
def tallied(board: Board, part: tuple[int, int], cell: int, side: int) -> int:
    """One of the sums over a side's lines through a cell."""
    tally = board.tallies[side >> 1, TALLY_MARGIN + cell, side & 1]
    return (tally >> part[0]) & ((1 << part[1]) - 1)


@kernel
def tallied_lines(board: Board, gaps: int, cell: int, side: int) -> int:
    """How many of a side's live lines through a cell have so many gaps, up to SHORT_LINE."""
    return tallied(board, (FIRST_COUNT + COUNT_WIDTH * gaps, COUNT_WIDTH), cell, side)


@kernel
def _change_ray(board: Board, pair: int, cell: int, direction: int, event: int, digit: int) -> None:
    """Changes the lines through a cell in one direction. Those that run off the board add 0."""
    grid = grid_at(board.layout)
    step, first_line = cell_step(grid, direction), grid.state_index[cell, direction] - grid.line + 1
    # Along the ray, each cell is in one more of those lines until the middle, then in one fewer.
    change = grid.line_tally[0] - grid.line_tally[0]
    for line in range(grid.line):
        change += grid.line_change[event, board.line_states[pair, first_line + line]]
        board.tallies[pair, TALLY_MARGIN + cell + (line + 1 - grid.line) * step] += change
    for line in range(grid.line - 1):
        change -= grid.line_change[event, board.line_states[pair, first_line + line]]
        board.tallies[pair, TALLY_MARGIN + cell + (line + 1) * step] += change
    for line in range(grid.line):
        board.line_states[pair, first_line + line] += digit


@entry
def tally_chip(board: Board, cell: int, side: int, is_removed: bool) -> None:
    """Takes account of a chip that has come or gone."""
    for pair in range((board.sides + 1) // LANES):
        kind = side & 1 if side >> 1 == pair else CHIP_KINDS - 1
        digit = CHIP_DIGITS[kind] * (1 - 2 * is_removed)
        for direction in range(DIRECTIONS):
            _change_ray(board, pair, cell, direction, kind + CHIP_KINDS * is_removed, digit)


@kernel
def tally_usability(board: Board, ray: int, start: int, side: int) -> None:
    """Takes account of a line that can no longer count for a side, or that can again."""
    grid, pair = grid_at(board.layout), side >> 1
    index = grid.state_index[grid.ray_cells[ray, start], grid.ray_direction[ray]]
    before = board.line_states[pair, index]
    digit = FIRST_UNUSABLE << (side & 1)
    after = before - digit if (board.usable[side, ray] >> start) & 1 else before + digit
    board.line_states[pair, index] = after
    for bit in range(start, start + grid.line):
        cell = TALLY_MARGIN + grid.ray_cells[ray, bit]
        board.tallies[pair, cell] += grid.line_tally[after] - grid.line_tally[before]
