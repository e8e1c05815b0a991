"""Where ten-card sequence keeps its own columns, for the engine and for those who read it."""

from typing import Final

ROUNDS: Final = 0
SLOTS_LEFT: Final = 1  # One entry a side.
