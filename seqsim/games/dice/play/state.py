"""A game of Sequence Dice in memory, and the tables that its rules become."""

from typing import Final, NamedTuple

import numpy as np

from seqsim.engine.board.helpers import BoardView
from seqsim.engine.board.state import MAX_CELLS, Board, Grid
from seqsim.games.dice.play.rolls import ROLLS
from seqsim.kernels.pointers import cast_to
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
