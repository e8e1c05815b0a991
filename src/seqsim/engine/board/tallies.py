"""What the lines through each cell come to, kept up as chips come and go.

A chip changes at most twenty lines, and a turn may ask about a hundred cells. So each line has a
*state*, a number that counts its chips, and each cell a *tally* for each side, a word that holds
several sums over the lines through it. Two sides share a state, and their tallies change together.

A cell is marked when it is in a live line that lacks at most one space, or on a ray where a side
has chips enough for two Sequences. A mark may outlast its cause, which costs only time.
"""

from seqsim.engine.board.lines import cell_step, held_on, lines_lacking
from seqsim.engine.board.state import (
    CHIP_KINDS,
    DIRECTIONS,
    LIVE_SHIFT,
    MARGIN,
    PAIRS,
    SHORT_LINE,
    TALLY_MARGIN,
    Board,
    grid_at,
)
from seqsim.kernels.instructions import (
    add_at,
    address_of,
    bit_of,
    count_bits,
    lowest_bit,
    rarely,
    without_lowest,
    word_of,
)
from seqsim.kernels.jit import entry, kernel
from seqsim.kernels.vectors import LANES

# The digits of a line's state. Four count spaces, and two say if it can count for each of the pair.
BASE = SHORT_LINE + 1
FIRST_CHIP, SECOND_CHIP, OTHER_CHIP, FREE_SPACE, FIRST_UNUSABLE = (BASE**n for n in range(5))
SECOND_UNUSABLE = 2 * FIRST_UNUSABLE
CHIP_DIGITS = (FIRST_CHIP, SECOND_CHIP, OTHER_CHIP)
_IN_EACH_STATE = 0x0001_0001_0001_0001
_PAIR_BYTES = Board.fields["line_states"].dtype.itemsize // PAIRS

# The sums in a tally, each as its lowest bit and its width, which twenty lines cannot overflow.
BUILT = (0, 12)  # What one more chip adds to live lines with two gaps or more.
HELD = (12, 10)  # What those lines are worth as they stand.
FREED = (22, 12)  # The worth of the lines that just one opposing chip blocks.
FIRST_COUNT, COUNT_WIDTH = 34, 5  # How many live lines have no gap, one gap, and so on.


@kernel
def _pair_of(board: Board, side: int) -> int:
    return side >> 1 if board.sides > LANES else 0


@kernel
def tallied(board: Board, part: tuple[int, int], cell: int, side: int) -> int:
    """One of the sums over a side's lines through a cell."""
    tally = board.tallies[_pair_of(board, side), TALLY_MARGIN + cell, side & 1]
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
    # A word holds four states, which change in one addition.
    states = address_of(board.line_states) + pair * _PAIR_BYTES + 2 * first_line
    add_at(states, digit * (_IN_EACH_STATE >> 16 * max(4 - grid.line, 0)))
    for line in range(4, grid.line):
        board.line_states[pair, first_line + line] += digit


@entry
def tally_chip(board: Board, cell: int, side: int, is_removed: bool) -> None:
    """Takes account of a chip that has come or gone."""
    for pair in range((board.sides + 1) // LANES):
        kind = side & 1 if _pair_of(board, side) == pair else CHIP_KINDS - 1
        digit = CHIP_DIGITS[kind] * (1 - 2 * is_removed)
        for direction in range(DIRECTIONS):
            _change_ray(board, pair, cell, direction, kind + CHIP_KINDS * is_removed, digit)


@kernel
def tally_usability(board: Board, ray: int, start: int, side: int) -> None:
    """Takes account of a line that can no longer count for a side, or that can again."""
    grid, pair = grid_at(board.layout), _pair_of(board, side)
    index = grid.state_index[grid.ray_cells[ray, start], grid.ray_direction[ray]]
    before = board.line_states[pair, index]
    digit = FIRST_UNUSABLE << (side & 1)
    after = before - digit if (board.usable[side, ray] >> start) & 1 else before + digit
    board.line_states[pair, index] = after
    for bit in range(start, start + grid.line):
        cell = TALLY_MARGIN + grid.ray_cells[ray, bit]
        board.tallies[pair, cell] += grid.line_tally[after] - grid.line_tally[before]


@kernel
def is_contested(board: Board, cell: int) -> bool:
    """Whether a cell is marked."""
    return board.is_contested[cell] != 0


@kernel
def _mark_line(board: Board, line: int) -> None:
    grid = grid_at(board.layout)
    for word in range(grid.cell_words):
        board.contested[word] |= grid.line_set[line, word]
    for place in range(grid.line):
        board.is_contested[grid.first_cell[line] + place * grid.line_step[line]] = True


@entry
def mark_contested(board: Board, cell: int, side: int, directions: int) -> None:
    """Marks what a side nearly fills through a cell in some directions."""
    grid = grid_at(board.layout)
    while directions:
        direction = lowest_bit(directions)
        ray, reach = grid.ray[cell, direction], grid.reach[cell, direction]
        held, live = held_on(board, ray, side), board.pattern[side, ray] >> LIVE_SHIFT
        lines = ~lines_lacking(grid, held)[1] & reach & live
        if rarely(count_bits(held) >= 2 * grid.line - 2):
            board.has_long_run, lines = True, grid.ray_lines[ray]
        while lines:
            _mark_line(board, grid.first_line[ray] + lowest_bit(lines) - MARGIN)
            lines = without_lowest(lines)
        directions = without_lowest(directions)


@kernel
def mark_ray(board: Board, ray: int) -> None:
    """Marks every line of a ray."""
    grid = grid_at(board.layout)
    for line in range(count_bits(grid.ray_lines[ray])):
        _mark_line(board, grid.first_line[ray] + line)


@kernel
def drop_stale_mark(board: Board, cell: int) -> None:
    """Unmarks a cell if its tallies show that the cause has gone."""
    if grid_at(board.layout).is_tallied and not board.has_long_run:
        lines = 0
        for side in range(board.sides):
            lines |= tallied_lines(board, 0, cell, side) | tallied_lines(board, 1, cell, side)
        board.is_contested[cell] = lines != 0
        board.contested[word_of(cell)] &= ~(bit_of(cell) * (lines == 0))
