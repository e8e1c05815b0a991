"""The sizes, habits and columns of Sequence, which need no compiler."""

from typing import Final

from seqsim.engine.limits import BOARD_SIDES

MAX_CARD_KINDS = 300
MAX_CARDS = 1024
MAX_SPECIAL_KINDS = 4
MAX_HAND = 32
MAX_GOAL = 8

KEEP_DEAD: Final = 0
SLIP_FORGET_DRAW: Final = 1
SLIP_TABLE_TALK: Final = 2
SLIP_FORGET_ANNOUNCE: Final = 3

# The first two have one entry a side, the third one for each Sequence of the goal.
JACKS_DEALT: Final = 0
JACKS_DRAWN: Final = JACKS_DEALT + BOARD_SIDES
WINNING_LINES: Final = JACKS_DRAWN + BOARD_SIDES

CHANCE_TERMS = 8  # That turn the network's log-odds into a true chance at one table.
