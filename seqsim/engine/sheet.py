"""A sheet: the events of some games as a block of numbers, with a column for each event."""

from typing import Final

# Its rows. The game's own measures of the table follow, as they stand after the event.
SEAT: Final = 0
KIND: Final = 1
CARD: Final = 2
CELL: Final = 3
DRAWN: Final = 4
TURN: Final = 5
FIRST_MEASURE: Final = 6
