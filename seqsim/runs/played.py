"""What comes of playing some deals, before it is made into rows."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from seqsim.engine.heartbeat import NOBODY

Numbers = np.ndarray[Any, Any]

# Why a game was forfeited. The rows hold the words; workers send their places here.
CAUSES = ("error", "bad-score", "illegal-move", "exit", "hang", "crash", "load", "withdrawn")


@dataclass(frozen=True)
class Fault:
    """What a strategy did wrong, and where. A fault in loading has no game."""

    cause: str
    detail: str
    entrant: int = NOBODY
    game: int = NOBODY
    side: int = NOBODY
    events: int = 0  # How far the game had come.
    killed: bool = False  # Whether a crash was by a signal that may have come from outside.


@dataclass(frozen=True, eq=False)
class Played:
    """The games of a chunk, in order. A run that stops at a fault gets the deals before it."""

    deals: range
    outcomes: Numbers
    forfeiters: Numbers  # A side, or NOBODY.
    causes: Numbers  # A place in CAUSES, or NOBODY.
    faults: list[Fault]  # The earliest of each entrant.
    seconds: float
    reused: int = 0  # How many of the games came from an earlier run.

    @classmethod
    def blank(cls, deals: range, seatings: int, outcome_rows: int) -> Self:
        """Games that are all still PLAYING."""
        games = len(deals) * seatings
        forfeiters, causes = np.full((2, games), NOBODY, np.int8)
        return cls(deals, np.zeros((outcome_rows, games), np.int32), forfeiters, causes, [], 0.0)
