"""The cells at which a Sequence is near. All others are scored without a second look.

A cell is marked when it is in a live line that lacks at most one space, or on a ray where a side
has chips enough for two Sequences. A mark may outlast its cause, which costs only time.
"""

from seqsim.engine.board.lines import held_on
from seqsim.engine.board.state import LIVE_SHIFT, MARGIN, Board, Grid, grid_at
from seqsim.engine.board.tallies import tallied_lines
from seqsim.kernels.bits import bit_of, count_bits, lowest_bit, without_lowest, word_of
from seqsim.kernels.hints import rarely
from seqsim.kernels.jit import entry, kernel


@kernel
def is_contested(board: Board, cell: int) -> bool:
    """Whether a cell is marked."""
    return board.is_contested[cell] != 0


@kernel
def _fullest_lines(grid: Grid, held: int) -> tuple[int, int]:
    """The lines of a ray that lack at most one of these spaces, and those that lack none."""
    one_gap = two_gaps = 0
    for place in range(grid.line):
        two_gaps |= one_gap & (~held >> place)
        one_gap |= ~held >> place
    return ~two_gaps, ~one_gap


@kernel
def _mark_line(board: Board, line: int) -> None:
    grid = grid_at(board.layout)
    for place in range(grid.line):
        cell = grid.first_cell[line] + place * grid.line_step[line]
        board.contested[word_of(cell)] |= bit_of(cell)
        board.is_contested[cell] = True


@entry
def mark_contested(board: Board, cell: int, side: int, directions: int) -> bool:
    """Marks what a side nearly fills through a cell in some directions. Says if a line is full."""
    grid, is_full = grid_at(board.layout), False
    while directions:
        direction = lowest_bit(directions)
        ray, reach = grid.ray[cell, direction], grid.reach[cell, direction]
        nearly_full, full = _fullest_lines(grid, held_on(board, ray, side))
        is_full |= full & reach != 0
        lines = nearly_full & reach & (board.pattern[side, ray] >> LIVE_SHIFT)
        if rarely(count_bits(held_on(board, ray, side)) >= 2 * grid.line - 2):
            board.has_long_run, lines = True, grid.ray_lines[ray]
        while lines:
            _mark_line(board, grid.first_line[ray] + lowest_bit(lines) - MARGIN)
            lines = without_lowest(lines)
        directions = without_lowest(directions)
    return is_full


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
