"""The sizes for which the engine's records have room."""

MAX_SEATS = 12
MAX_SIDES = 6
BOARD_SIDES = 4  # The most in a game with chips on a board.
MAX_BOARD_SIDE = 16
MAX_PARAMETERS = 64
MAX_HABITS = 4
MAX_EXTRAS = 16
