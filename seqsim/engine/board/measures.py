"""What a sheet says of a board after each event."""

from seqsim.engine.board.lines import held_on, line_mask
from seqsim.engine.board.state import LIVE_SHIFT, Board, grid_at
from seqsim.engine.sheet import FIRST_MEASURE
from seqsim.kernels.bits import count_bits, lowest_bit, without_lowest
from seqsim.kernels.jit import entry, kernel
from seqsim.kernels.numba_types import Matrix

BOARD_MEASURES = ("sequences", "fours")  # Each has a row for every side.


@kernel
def _count_fours(board: Board, side: int) -> int:
    grid, fours = grid_at(board.layout), 0
    for ray in range(grid.line_ray[grid.line_count - 1] + 1):
        held, live = held_on(board, ray, side), board.pattern[side, ray] >> LIVE_SHIFT
        while live and count_bits(held) >= grid.line - 1:
            fours += count_bits(held & line_mask(grid, lowest_bit(live))) == grid.line - 1
            live = without_lowest(live)
    return fours


@entry
def measure_board(board: Board, sheet: Matrix, column: int, _number: int) -> None:
    """Writes each side's Sequences, and its live lines with one gap."""
    for side in range(board.sides):
        sheet[FIRST_MEASURE + side, column] = board.sequences[side]
        sheet[FIRST_MEASURE + board.sides + side, column] = _count_fours(board, side)
