"""Helpers that only Sequence Dice has: the roll, its moves, and what they are worth."""

from seqsim.engine.board.helpers import check_cell
from seqsim.engine.board.lines import cell_bit, held_on, line_mask, live_lines
from seqsim.engine.board.state import DIRECTIONS, EMPTY
from seqsim.engine.board.values import (
    BUILDING,
    WIN,
    blocked_worth,
    broken_worth,
    freed_worth,
    placed_worth,
)
from seqsim.engine.choosing import any_listed, count_listed
from seqsim.engine.move_objects import ready_moves
from seqsim.games.dice.constants import DIE_FACES, LUCKY_ROLLS, WILD_ROLL
from seqsim.games.dice.play import (
    PLACE,
    REMOVE,
    REPLACE,
    Move,
    State,
    View,
    layout_at,
    move_of,
    state_at,
)
from seqsim.kernels.instructions import count_bits, lowest_bit, without_lowest
from seqsim.kernels.jit import from_python, helper, kernel


@helper
def rolled(view: View) -> int:
    """The sum of the dice that I have to play."""
    return state_at(view).roll


@helper
def number_at(view: View, cell: int) -> int:
    """The number that a cell shows."""
    game = state_at(view)
    check_cell(game, cell)
    return layout_at(game.layout).number_at[cell]


@helper
def is_safe(view: View, cell: int) -> bool:
    """Whether a cell is a 2 or a 12, from which a 10 removes nothing."""
    return number_at(view, cell) in LUCKY_ROLLS


@kernel
def _ways_to_roll(roll: int) -> int:
    return DIE_FACES - abs(roll - DIE_FACES - 1)


@helper
def hit_chance(view: View, cell: int) -> float:
    """The chance that one roll is a cell's number or an 11."""
    return (_ways_to_roll(number_at(view, cell)) + _ways_to_roll(WILD_ROLL)) / DIE_FACES**2


@from_python(ready_moves(View))
@helper
def legal_moves(view: View) -> list[Move]:
    """Every move that the roll allows, in reading order."""
    game = state_at(view)
    return [move_of(game.moves[index]) for index in range(count_listed(game))]


@helper
def random_move(view: View) -> Move:
    """Any legal move, each as likely as another."""
    return move_of(any_listed(state_at(view)))


@kernel
def _check_move(game: State, move: Move) -> None:
    if move.kind in (PLACE, REMOVE, REPLACE):
        check_cell(game, move.cell)
        if move.kind != PLACE and game.owner[move.cell] == EMPTY:
            raise ValueError("that move takes a chip from a cell that has none")


@kernel
def _replaced_worth(game: State, cell: int) -> float:
    """What my chip would add to my lines if the cell were empty."""
    layout = layout_at(game.layout)
    result = 0.0
    for direction in range(DIRECTIONS):
        ray, bit = layout.ray[cell, direction], cell_bit(layout, cell, direction)
        lines = live_lines(game, ray, game.side, bit) & layout.reach[cell, direction]
        while lines:
            line = line_mask(layout, lowest_bit(lines))
            chips = count_bits(held_on(game, ray, game.side) & line & ~bit)
            result += WIN if chips == layout.line - 1 else layout.weights[BUILDING, chips]
            lines = without_lowest(lines)
    return result


@helper
def gain(view: View, move: Move) -> float:
    """What a move adds to my lines: 1e8 or more if it wins."""
    game = state_at(view)
    _check_move(game, move)
    if move.kind == PLACE:
        return placed_worth(game, move.cell, game.side)
    if move.kind == REPLACE:
        return _replaced_worth(game, move.cell)
    return freed_worth(game, move.cell, game.side) if move.kind == REMOVE else 0.0


@helper
def block(view: View, move: Move) -> float:
    """What a move takes from opposing lines: about 1e6 for each that lacked only one chip."""
    game = state_at(view)
    _check_move(game, move)
    if move.kind in (PLACE, REPLACE):
        return blocked_worth(game, move.cell, game.side)
    return broken_worth(game, move.cell) if move.kind == REMOVE else 0.0


@helper
def wins(view: View, move: Move) -> bool:
    """Whether a move wins the game."""
    return gain(view, move) >= WIN
