"""The sizes for which a game of ten-card sequence has room in memory."""

from typing import Final

MAX_SLOTS: Final = 10
MAX_DECKS: Final = 8
DECK_SIZE: Final = 52
