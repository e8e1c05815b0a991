"""Where Sequence Dice keeps its own column, for the engine and for those who read it."""

from typing import Final

WINNING_LINE: Final = 0
