"""Helpers that strategies have in every game with a board: cells, chips and lines."""

from seqsim.engine.board.lines import chips_in_line, line_is_live
from seqsim.engine.board.state import Board, board_at, grid_at
from seqsim.engine.board.values import MOST_GAPS, lines_with_gaps, still_needed
from seqsim.engine.helpers import TableView, check_side, is_outside
from seqsim.kernels.instructions import assume, rarely
from seqsim.kernels.jit import helper, kernel
from seqsim.kernels.records import owner_of

_BAD_GAPS = f"lines_needing() counts lines with 0 to {MOST_GAPS} gaps"


class BoardView(TableView):
    """What the seat to move may know, in a game with a board."""


@kernel
def check_cell(board: Board, cell: int) -> None:
    """Refuses a cell that is not on the board."""
    if rarely(is_outside(cell, grid_at(board.layout).cells)):
        raise ValueError("no such cell: cells run from 0 to cell_count(view) - 1")


@kernel
def check_line(board: Board, line: int) -> None:
    """Refuses a line that is not on the board."""
    if rarely(is_outside(line, grid_at(board.layout).line_count)):
        raise ValueError("no such line: lines run from 0 to line_count(view) - 1")


@helper
def board_width(view: BoardView) -> int:
    """How many columns there are. A cell is `row * board_width(view) + column`."""
    return grid_at(board_at(view).layout).width


@helper
def cell_count(view: BoardView) -> int:
    """How many cells there are."""
    return grid_at(board_at(view).layout).cells


def cell_name(view: BoardView, cell: int) -> str:
    """A cell as people write it, such as `C4`. Plain Python only."""
    chip_at(view, cell)  # Refuses a cell that is not on the board.
    name: str = owner_of(view).cell_name(cell)
    return name


@helper
def chip_at(view: BoardView, cell: int) -> int:
    """The side that holds a cell, or EMPTY, FREE (a free corner) or BLOCKED."""
    board = board_at(view)
    check_cell(board, cell)
    return board.owner[cell]


@helper
def sequences_needed(view: BoardView, side: int) -> int:
    """How many more Sequences a side needs to win."""
    board = board_at(view)
    check_side(board, side)
    return max(still_needed(board, side), 0)


@helper
def line_length(view: BoardView) -> int:
    """How many spaces make a Sequence."""
    return grid_at(board_at(view).layout).line


@helper
def line_count(view: BoardView) -> int:
    """How many lines the board has. They are numbered from 0."""
    return grid_at(board_at(view).layout).line_count


@helper
def lines_through(view: BoardView, cell: int) -> int:
    """How many of the board's lines pass through a cell, live or not."""
    board = board_at(view)
    check_cell(board, cell)
    return grid_at(board.layout).lines_through[cell]


@helper
def nth_line_through(view: BoardView, cell: int, index: int) -> int:
    """One of the lines through a cell, for `index` in `range(lines_through(view, cell))`."""
    if is_outside(index, lines_through(view, cell)):
        raise ValueError("nth_line_through() needs an index below lines_through(view, cell)")
    grid = grid_at(board_at(view).layout)
    line = grid.line_through[cell, index]
    assume(not is_outside(line, grid.line_count))
    return line


@helper
def line_cell(view: BoardView, line: int, index: int) -> int:
    """One of a line's cells in reading order, for `index` in `range(line_length(view))`."""
    board = board_at(view)
    check_line(board, line)
    grid = grid_at(board.layout)
    if is_outside(index, grid.line):
        raise ValueError("line_cell() needs an index below line_length(view)")
    return grid.first_cell[line] + index * grid.line_step[line]


@helper
def is_live(view: BoardView, line: int, side: int) -> bool:
    """Whether a line has no opposing chip, and shares at most one space with each Sequence."""
    board = board_at(view)
    check_line(board, line)
    check_side(board, side)
    return line_is_live(board, line, side)


@helper
def gaps(view: BoardView, line: int, side: int) -> int:
    """How many spaces of a line do not yet count for a side."""
    board = board_at(view)
    check_line(board, line)
    check_side(board, side)
    return grid_at(board.layout).line - chips_in_line(board, line, side)


@helper
def lines_needing(view: BoardView, cell: int, side: int, missing: int) -> int:
    """How many of a side's live lines through a cell have exactly `missing` gaps, from 0 to 10."""
    board = board_at(view)
    check_cell(board, cell)
    check_side(board, side)
    if not 0 <= missing <= MOST_GAPS:
        raise ValueError(_BAD_GAPS)
    return lines_with_gaps(board, missing, cell, side)
