"""What the engine writes down: how each game ended, and a sheet of its events."""

from collections.abc import Iterable
from typing import Final

PLAYING: Final = 0
WON: Final = 1
TURN_LIMIT: Final = 2
FORFEIT: Final = 3
TIE: Final = 4
END_NAMES: Final = {WON: "won", TURN_LIMIT: "turn-limit", FORFEIT: "forfeit", TIE: "tie"}

# A block of outcomes has one column a game, and these rows, then the game's extras.
END_ROW: Final = 0
WINNERS_ROW: Final = 1  # One bit for each side that shares the point.
TURNS_ROW: Final = 2
TRACE_ROW: Final = 3
FIRST_EXTRA_ROW: Final = 4

# Its rows. The game's own measures of the table follow, as they stand after the event.
SEAT: Final = 0
KIND: Final = 1
CARD: Final = 2
CELL: Final = 3
DRAWN: Final = 4
TURN: Final = 5
FIRST_MEASURE: Final = 6


def forfeit_winners(at_fault: Iterable[int], sides: int) -> int:
    """One bit for each side that shares the point of a forfeited game."""
    everyone = (1 << sides) - 1
    return everyone - sum(1 << side for side in at_fault) or everyone
