"""The lines of a ray: which a side's chips are in, which are live, and how many are nearly full."""

from seqsim.engine.board.state import LIVE_SHIFT, MARGIN, Board, Grid, grid_at
from seqsim.engine.outcome import FIRST_MEASURE
from seqsim.kernels.instructions import count_bits, lowest_bit
from seqsim.kernels.jit import entry, kernel
from seqsim.kernels.numba_types import Matrix

BOARD_MEASURES = ("sequences", "fours")  # Each has a row for every side.


@kernel
def cell_bit(grid: Grid, cell: int, direction: int) -> int:
    """A cell's bit in the masks of one of its rays."""
    return (1 << MARGIN) << grid.offset[cell, direction]


@kernel
def cell_step(grid: Grid, direction: int) -> int:
    """From a cell to the next: across, down, falling or rising."""
    return 1 if direction == 0 else grid.width + (direction == 2) - (direction == 3)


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
def opposing_on(board: Board, ray: int, side: int) -> int:
    """The spaces of a ray that hold another side's chips."""
    taken = 0
    for anyone in range(board.sides):
        taken |= held_on(board, ray, anyone)
    return taken & ~held_on(board, ray, side)


@kernel
def live_lines(board: Board, ray: int, side: int, ignored: int) -> int:
    """The lines of a ray that would be live for a side without the chips on `ignored`."""
    opposing = opposing_on(board, ray, side) & ~ignored
    return board.usable[side, ray] & ~lines_touching(grid_at(board.layout), opposing)


@kernel
def refresh_live(board: Board, ray: int, side: int) -> None:
    """Works out a side's live lines on a ray afresh."""
    live = live_lines(board, ray, side, 0)
    board.pattern[side, ray] = held_on(board, ray, side) | (live << LIVE_SHIFT)


@kernel
def chips_in_line(board: Board, line: int, side: int) -> int:
    """How many spaces of a line count for a side."""
    grid = grid_at(board.layout)
    held = held_on(board, grid.line_ray[line], side)
    return count_bits(held & line_mask(grid, grid.line_start[line]))


@kernel
def line_is_live(board: Board, line: int, side: int) -> bool:
    """Whether a line could still become a new Sequence for a side, with no chip removed."""
    grid = grid_at(board.layout)
    live = board.pattern[side, grid.line_ray[line]] >> LIVE_SHIFT
    return (live >> grid.line_start[line]) & 1 != 0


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
    ray, bit = grid.ray[cell, direction], cell_bit(grid, cell, direction)
    held = held_on(board, ray, side) & ~board.spent[side, ray]
    return count_sequences(grid, held | bit) - count_sequences(grid, held & ~bit)


@kernel
def lines_lacking(grid: Grid, held: int) -> tuple[int, int]:
    """The lines of a ray that lack one of these spaces or more, and those that lack two or more."""
    gaps, one_gap, two_gaps = held ^ ((1 << LIVE_SHIFT) - 1), 0, 0
    for place in range(grid.line):
        two_gaps |= one_gap & (gaps >> place)
        one_gap |= gaps >> place
    return one_gap, two_gaps


@kernel
def _count_fours(board: Board, side: int) -> int:
    grid, fours = grid_at(board.layout), 0
    for ray in range(grid.line_ray[grid.line_count - 1] + 1):
        one_gap, two_gaps = lines_lacking(grid, held_on(board, ray, side))
        fours += count_bits(board.pattern[side, ray] >> LIVE_SHIFT & (one_gap ^ two_gaps))
    return fours


@entry
def measure_board(board: Board, sheet: Matrix, column: int, _number: int) -> None:
    """Writes each side's Sequences, and its live lines with one gap."""
    for side in range(board.sides):
        sheet[FIRST_MEASURE + side, column] = board.sequences[side]
        sheet[FIRST_MEASURE + board.sides + side, column] = _count_fours(board, side)
