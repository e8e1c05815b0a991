"""The fields in which a worker shows what it is doing.

The main process watches them, since nothing within a worker can stop its compiled code.
"""

from typing import Final

SEATING: Final = 0
SEAT: Final = 1  # The seat whose strategy is thinking within the worker, or NOBODY.
BEATS: Final = 2  # Rises with every move that such a strategy is asked for.
GAMES_DONE: Final = 3
COMPILED: Final = 4  # How many functions the cache did not have.
HEARTBEAT_FIELDS: Final = 5

NOBODY: Final = -1
