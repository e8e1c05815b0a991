"""The lines of a ray: which a side's chips are in, which are live, and which make Sequences."""

from seqsim.engine.board.state import LIVE_SHIFT, MARGIN, Board, Grid, grid_at
from seqsim.kernels.bits import count_bits, lowest_bit
from seqsim.kernels.jit import entry, kernel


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
    held, bit = held_on(board, grid.ray[cell, direction], side), cell_bit(grid, cell, direction)
    return count_sequences(grid, held | bit) - count_sequences(grid, held & ~bit)
