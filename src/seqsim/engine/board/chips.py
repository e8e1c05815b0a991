"""Chips come and go, in every game that is won by making lines."""

from seqsim.engine.board.lines import cell_bit, refresh_live
from seqsim.engine.board.state import (
    ALL_DIRECTIONS,
    DIRECTIONS,
    EMPTY,
    LIVE_SHIFT,
    WINDOW,
    Board,
    grid_at,
)
from seqsim.engine.board.tallies import mark_contested, mark_ray, tally_chip, tally_usability
from seqsim.engine.table import copy_part
from seqsim.kernels.instructions import lowest_bit, without_lowest
from seqsim.kernels.jit import entry, kernel

_SPANS = Board.fields["span_count"].offset, Board.fields["players"].offset
_LINES = Board.fields["contested"].offset, Board.fields["spent"].offset


@kernel
def _fullness_along(board: Board, cell: int, direction: int, side: int) -> int:
    """NEARLY_FULL and FULL as they may hold through a cell, moved up a bit for each direction."""
    grid = grid_at(board.layout)
    around = board.pattern[side, grid.ray[cell, direction]] >> grid.offset[cell, direction]
    return grid.fullness[around & WINDOW] << direction


@kernel
def _block_lines(board: Board, cell: int, side: int) -> None:
    """A side's new chip ends every other side's lines through it."""
    grid = grid_at(board.layout)
    for ahead in range(1, board.sides):
        rival = side + ahead - board.sides * (side + ahead >= board.sides)
        for direction in range(DIRECTIONS):
            blocked = grid.reach[cell, direction] << LIVE_SHIFT
            board.pattern[rival, grid.ray[cell, direction]] &= ~blocked


@kernel
def occupy(board: Board, cell: int, side: int) -> int:
    """Gives an empty space to a side. Gives a bit for each direction that may have a full line."""
    grid = grid_at(board.layout)
    board.owner[cell] = side
    fullness = 0
    for direction in range(DIRECTIONS):
        board.pattern[side, grid.ray[cell, direction]] |= cell_bit(grid, cell, direction)
        fullness |= _fullness_along(board, cell, direction, side)
    if board.follows_lines:
        _block_lines(board, cell, side)
        if grid.is_tallied:
            tally_chip(board, cell, side, False)
        if fullness:
            mark_contested(board, cell, side, fullness & ALL_DIRECTIONS)
    return fullness >> DIRECTIONS


@kernel
def _reopen_lines(board: Board, cell: int, side: int) -> None:
    """A side may have lines again through a cell that a rival's chip has left."""
    directions = 0
    for direction in range(DIRECTIONS):
        refresh_live(board, grid_at(board.layout).ray[cell, direction], side)
        directions |= _fullness_along(board, cell, direction, side) & ALL_DIRECTIONS
    if directions:
        mark_contested(board, cell, side, directions)


@entry
def vacate(board: Board, cell: int) -> None:
    """Takes a chip off the board."""
    grid, owner = grid_at(board.layout), board.owner[cell]
    board.owner[cell] = EMPTY
    for direction in range(DIRECTIONS):
        board.pattern[owner, grid.ray[cell, direction]] &= ~cell_bit(grid, cell, direction)
    if board.follows_lines:
        for side in range(board.sides):
            if side != owner:
                _reopen_lines(board, cell, side)
        if grid.is_tallied:
            tally_chip(board, cell, owner, True)


@kernel
def _toggle_usable(board: Board, ray: int, side: int, lines: int) -> None:
    board.usable[side, ray] ^= lines
    while lines and grid_at(board.layout).is_tallied:
        tally_usability(board, ray, lowest_bit(lines), side)
        lines = without_lowest(lines)


@kernel
def retire_lines(board: Board, ray: int, side: int, lines: int) -> None:
    """Stops some lines of a ray from counting for a side."""
    if board.follows_lines:
        _toggle_usable(board, ray, side, lines & board.usable[side, ray])
        board.pattern[side, ray] &= ~(lines << LIVE_SHIFT)


@kernel
def restore_lines(board: Board, ray: int, side: int, lines: int) -> None:
    """Lets some lines of a ray count for a side again."""
    if board.follows_lines:
        _toggle_usable(board, ray, side, lines & ~board.usable[side, ray])
        refresh_live(board, ray, side)
        mark_ray(board, ray)


@kernel
def start_following(board: Board, fresh: Board) -> None:
    """Works out the lines of a board that has not followed them, from an empty one that does."""
    copy_part(board, fresh, _SPANS[0], _SPANS[1])
    copy_part(board, fresh, _LINES[0], _LINES[1])
    board.follows_lines = True
    for cell in range(grid_at(board.layout).cells):
        if board.owner[cell] >= 0:
            occupy(board, cell, board.owner[cell])
