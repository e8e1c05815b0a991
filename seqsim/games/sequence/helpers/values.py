"""Helpers that judge a move by what it does to the lines through its cell."""

from seqsim.engine.board.contested import is_contested
from seqsim.engine.board.helpers import check_cell, check_line
from seqsim.engine.board.lines import cell_bit, chips_in_line, line_mask, live_lines
from seqsim.engine.board.state import grid_at
from seqsim.engine.board.sums import BREAKING, HOLDING, MOST_GAPS
from seqsim.engine.board.values import (
    FINISH,
    against,
    blocked_worth,
    broken_worth,
    built_worth,
    freed_worth,
    lines_with_gaps,
    nth_rival,
    placed_worth,
    sequences_through,
    still_needed,
    worth_within,
)
from seqsim.games.sequence.play.state import (
    CLAIM,
    PLACE,
    REMOVE,
    Move,
    State,
    View,
    layout_at,
    state_at,
)
from seqsim.games.sequence.play.unlocking import sequences_undone
from seqsim.kernels.hints import rarely
from seqsim.kernels.jit import helper, kernel


@kernel
def _adds_chip(game: State, move: Move) -> bool:
    if move.kind != PLACE and move.kind != CLAIM:
        return False
    check_cell(game, move.cell)
    return True


@kernel
def _takes_chip(game: State, move: Move) -> bool:
    if move.kind != REMOVE:
        return False
    check_cell(game, move.cell)
    if rarely(game.owner[move.cell] < 0):
        raise ValueError("that move removes a chip from a cell that has none")
    return True


@kernel
def _undone(game: State, cell: int) -> int:
    return 0 if layout_at(game.layout).locks else sequences_undone(game, cell)


@helper
def undoes(view: View, move: Move) -> int:
    """How many finished Sequences a move undoes. It is always 0 unless the rules have no locks."""
    game = state_at(view)
    return 0 if _adds_chip(game, move) or not _takes_chip(game, move) else _undone(game, move.cell)


@helper
def gain(view: View, move: Move) -> float:
    """What a move adds to my lines: 1e4 or more if it finishes one, 1e8 or more if it wins."""
    game = state_at(view)
    if _adds_chip(game, move):
        return placed_worth(game, move.cell, game.side)
    return freed_worth(game, move.cell, game.side) if _takes_chip(game, move) else 0.0


@helper
def block(view: View, move: Move) -> float:
    """What a move takes from opposing lines: about 1e6 if it stops a four that would win."""
    game = state_at(view)
    if _adds_chip(game, move):
        return blocked_worth(game, move.cell, game.side)
    if not _takes_chip(game, move):
        return 0.0
    return broken_worth(game, move.cell) + FINISH * _undone(game, move.cell)


@helper
def block_within(view: View, move: Move, missing: int) -> float:
    """The part of `block` that comes from lines with at most `missing` gaps: 1 for fours."""
    game = state_at(view)
    grid = grid_at(game.layout)
    removes = _takes_chip(game, move)
    if not (removes or _adds_chip(game, move)):
        return 0.0
    # Only a removal can meet a full line, which its maker has yet to announce.
    gaps = 0 if removes else 1, min(missing + 1, grid.line, MOST_GAPS + 1)
    result = FINISH * _undone(game, move.cell) if removes and missing >= 0 else 0.0
    for index in range(game.sides - 1):
        rival = nth_rival(game.side, index)
        measure = against(game, BREAKING if removes else HOLDING, rival)
        result += worth_within(game, measure, move.cell, rival, gaps)
    return result


@helper
def line_gain(view: View, move: Move, line: int) -> float:
    """The part of `gain` that comes from one line; 0 if the move's cell is not in it."""
    game = state_at(view)
    check_line(game, line)
    removes = _takes_chip(game, move)
    if not (removes or _adds_chip(game, move)):
        return 0.0
    grid = grid_at(game.layout)
    ray, start = grid.line_ray[line], grid.line_start[line]
    direction = grid.ray_direction[ray]
    bit = cell_bit(grid, move.cell, direction)
    if grid.ray[move.cell, direction] != ray or not bit & line_mask(grid, start):
        return 0.0
    if not removes:
        return built_worth(game, line, game.side)
    is_freed = (live_lines(game, ray, game.side, bit) >> start) & 1
    return is_freed * grid.weights[HOLDING, chips_in_line(game, line, game.side)]


@helper
def finishes(view: View, move: Move) -> int:
    """How many Sequences a move finishes."""
    game = state_at(view)
    return sequences_through(game, move.cell, game.side) if _adds_chip(game, move) else 0


@helper
def wins(view: View, move: Move) -> bool:
    """Whether a move wins the game."""
    game = state_at(view)
    return finishes(view, move) >= max(still_needed(game, game.side), 1)


@kernel
def _has_opposing_four(game: State, cell: int, or_full_line: bool) -> bool:
    fours = 0
    for index in range(game.sides - 1):
        rival = nth_rival(game.side, index)
        fours += lines_with_gaps(game, 1, cell, rival)
        if or_full_line:  # One that its maker has yet to announce.
            fours += lines_with_gaps(game, 0, cell, rival)
    return fours > 0


@helper
def stops_four(view: View, move: Move) -> bool:
    """Whether a move fills the gap of an opposing live four, or takes a chip out of one.

    Without locks, a move that `undoes` a Sequence counts too.
    """
    game = state_at(view)
    if undoes(view, move):
        return True
    has_cell = _adds_chip(game, move) or _takes_chip(game, move)
    if not (has_cell and rarely(is_contested(game, move.cell))):
        return False
    return _has_opposing_four(game, move.cell, move.kind == REMOVE)
