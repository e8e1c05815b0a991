"""How long a program may take, in seconds."""

from typing import NamedTuple, Self

BUILD_LIMIT = 600.0
LEAST_TIME_TO_START = 10.0
_MOVES_WORTH_OF_STARTING = 3
_TIME_TO_END_IT = 10.0


class Limits(NamedTuple):
    """For each move, and from its start until it is ready."""

    move: float
    start_up: float

    @classmethod
    def under(cls, time_limit: float | None) -> Self:
        """For a run's `--time-limit`, or for a game that is stepped by hand and has none."""
        if time_limit is None:
            return cls(move=60.0, start_up=30.0)
        return cls(time_limit, max(_MOVES_WORTH_OF_STARTING * time_limit, LEAST_TIME_TO_START))

    def longest_wait(self, is_loading: bool) -> float:
        """By then its player has given up on it, unless the player is stuck itself."""
        return (BUILD_LIMIT if is_loading else self.move) + self.start_up + _TIME_TO_END_IT
