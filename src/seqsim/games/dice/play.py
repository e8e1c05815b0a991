"""A game of Sequence Dice: its memory, the moves that a roll allows, and the course of a turn."""

from typing import Final, NamedTuple

import numpy as np

from seqsim.engine.board.chips import occupy, vacate
from seqsim.engine.board.helpers import BoardView
from seqsim.engine.board.lines import chips_in_line
from seqsim.engine.board.state import EMPTY, MAX_CELLS, Board, Grid
from seqsim.engine.chance import CARDS, below
from seqsim.engine.choosing import is_listed
from seqsim.engine.table import (
    NONE,
    declare_draw,
    declare_winner,
    next_seat,
    note_event,
    pack_move,
    unpack_move,
)
from seqsim.games.dice.constants import DIE_FACES, LUCKY_ROLLS, REMOVING_ROLL, ROLLS, WINNING_LINE
from seqsim.kernels.instructions import cast_to
from seqsim.kernels.jit import entry, kernel
from seqsim.kernels.records import Array, array, record

# Kinds of move.
PLACE: Final = 1
REMOVE: Final = 2
REPLACE: Final = 3
PASS: Final = 4


class Move(NamedTuple):
    """Something that a player can do with a roll."""

    kind: int  # PLACE, REMOVE, REPLACE or PASS
    roll: int  # The sum of the dice.
    cell: int  # row * width + column; -1 for a pass


class View(BoardView):
    """A game of Sequence Dice, as the seat to move sees it. Read it with the helpers."""


@record
class Layout(Grid):
    """The board's numbers, and the cells that each roll can be used on."""

    number_at: Array[int] = array(np.uint8, MAX_CELLS)
    space_count: Array[int] = array(np.uint16, ROLLS.stop)
    spaces: Array[int] = array(np.uint8, ROLLS.stop, MAX_CELLS)


@record
class State(Board):
    """The chips and the dice."""

    roll: int
    first_die: int


layout_at = cast_to(Layout)
state_at = cast_to(State)


@kernel
def _list_kind(game: State, kind: int) -> int:
    layout = layout_at(game.layout)
    count = 0
    for space in range(layout.space_count[game.roll]):
        cell = layout.spaces[game.roll, space]
        is_empty = game.owner[cell] == EMPTY
        is_opposing = (game.owner[cell] != game.side) > is_empty
        # Always written and only sometimes kept, which is faster than a branch.
        game.moves[count] = pack_move(kind, game.roll, cell)
        count += is_empty if kind == PLACE else is_opposing
    return count


@kernel
def find_options(game: State) -> None:
    """Lists the moves for the roll on the table. A single one is forced."""
    if game.roll == REMOVING_ROLL:
        count = _list_kind(game, REMOVE)
    else:
        count = _list_kind(game, PLACE) or _list_kind(game, REPLACE)
    if count == 0:
        game.moves[0] = pack_move(PASS, game.roll, NONE)
    game.move_count = max(count, 1)
    game.forced = game.moves[0] * (count <= 1)


@kernel
def move_of(code: int) -> Move:
    """A packed move, as strategies see it."""
    kind, roll, cell = unpack_move(code)
    return Move(kind, roll, cell)


@entry
def is_legal(game: State, move: Move) -> bool:
    """Whether the seat to move may make a move, whatever numbers it holds."""
    return is_listed(game, move.kind, move.roll, move.cell)


@kernel
def roll_dice(game: State) -> tuple[int, int]:
    """Two dice. A deal's rolls come in one order, whatever is done with them."""
    return 1 + below(game, CARDS, DIE_FACES), 1 + below(game, CARDS, DIE_FACES)


@kernel
def _begin_turn(game: State) -> None:
    first, second = roll_dice(game)
    game.first_die, game.roll = first, first + second
    find_options(game)


@entry
def deal(game: State) -> None:
    """Does nothing, since the game has no cards."""


@entry
def hide_cards(game: State) -> None:
    """Does nothing either."""


@entry
def start(game: State) -> None:
    """Rolls for the seat to move."""
    _begin_turn(game)


@entry
def _wins(game: State, cell: int) -> bool:
    """Ends the game if a new chip has filled a line."""
    layout = layout_at(game.layout)
    for index in range(layout.lines_through[cell]):
        line = layout.line_through[cell, index]
        if chips_in_line(game, line, game.side) == layout.line:
            declare_winner(game, game.side)
            game.sequences[game.side], game.extras[WINNING_LINE] = 1, line
            return True
    return False


@entry
def play(game: State, move: int) -> None:
    """Makes a legal move, and rolls for the next."""
    kind, roll, cell = unpack_move(move)
    note_event(game, game.seat, move, game.first_die)
    game.turns += 1
    if kind in (REMOVE, REPLACE):
        vacate(game, cell)
    if kind in (PLACE, REPLACE) and occupy(game, cell, game.side) and _wins(game, cell):
        return
    if game.turns == game.turn_limit:
        declare_draw(game)
    else:
        if roll not in LUCKY_ROLLS:
            next_seat(game)
        _begin_turn(game)
