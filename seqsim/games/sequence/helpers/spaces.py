"""Helpers for what only Sequence's board has: locks, corners and a supply of chips."""

from seqsim.engine.board.helpers import check_cell, check_line
from seqsim.engine.helpers import check_side
from seqsim.games.sequence.play.chips import is_loose
from seqsim.games.sequence.play.state import View, layout_at, state_at
from seqsim.kernels.jit import helper


@helper
def is_locked(view: View, cell: int) -> bool:
    """Whether a cell holds a chip that can no longer be removed, or is a claimed corner."""
    game = state_at(view)
    check_cell(game, cell)
    return game.owner[cell] >= 0 and not is_loose(game, cell)


@helper
def has_corner(view: View, line: int) -> bool:
    """Whether a line passes through a corner."""
    game = state_at(view)
    check_line(game, line)
    return layout_at(game.layout).corners_in[line] > 0


@helper
def chips_left(view: View, side: int) -> int:
    """How many chips a side can still place; thousands, if chips do not run out."""
    check_side(state_at(view), side)
    return state_at(view).chips_left[side]
