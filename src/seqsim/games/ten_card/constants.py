"""The sizes and columns of ten-card sequence, which need no compiler."""

from typing import Final

MAX_SLOTS: Final = 10
MAX_DECKS: Final = 8
DECK_SIZE: Final = 52

ROUNDS: Final = 0
SLOTS_LEFT: Final = 1  # One entry a side.
