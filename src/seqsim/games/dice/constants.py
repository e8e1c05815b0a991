"""What each roll means, and where the game keeps its own column. Neither needs the compiler."""

from typing import Final

DIE_FACES: Final = 6
ROLLS: Final = range(2, 2 * DIE_FACES + 1)
REMOVING_ROLL: Final = 10
WILD_ROLL: Final = 11
# These earn another roll, and a 10 cannot touch their spaces.
LUCKY_ROLLS: Final = (2, 12)

WINNING_LINE: Final = 0
