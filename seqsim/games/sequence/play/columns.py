"""Where Sequence keeps its habits and its own columns, for the engine and for those who read it."""

from typing import Final

from seqsim.engine.limits import BOARD_SIDES

KEEP_DEAD: Final = 0
SLIP_FORGET_DRAW: Final = 1
SLIP_TABLE_TALK: Final = 2
SLIP_FORGET_ANNOUNCE: Final = 3

# The first two have one entry a side, the third one for each Sequence of the goal.
JACKS_DEALT: Final = 0
JACKS_DRAWN: Final = JACKS_DEALT + BOARD_SIDES
WINNING_LINES: Final = JACKS_DRAWN + BOARD_SIDES
