"""The fields in which a playing process shows what it is doing.

Another process watches them, so that a hang or a crash is laid at the right door.
"""

from typing import Final

SEATING: Final = 0
DEAL: Final = 1
SEAT: Final = 2  # The seat whose strategy is thinking, or NOBODY.
EVENTS: Final = 3  # How far the game has come.
BEATS: Final = 4  # Rises with every move that is asked for.
GAMES_DONE: Final = 5
IN_COMPILER: Final = 6  # Whose code is being compiled or read from the cache, if anyone's.
LOADING: Final = 7  # The entrant whose code is being loaded, or NOBODY.
MEMBER: Final = 8  # Which of its members that is.
COMPILED: Final = 9  # How many functions the cache did not have.
HEARTBEAT_FIELDS: Final = 10

NOBODY: Final = -1
