"""What comes of playing some games, before it is made into rows."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from seqsim.engine.heartbeat import NOBODY
from seqsim.plans.seatings import Block

Numbers = np.ndarray[Any, Any]

# Why a game was forfeited. The rows hold the words; workers send their places here.
CAUSES = (
    *("error", "bad-score", "illegal-move", "exit"),
    *(GRAVE_CAUSES := ("hang", "crash", "memory")),  # These count towards a withdrawal.
    *(NOT_PLAYED := ("load", "withdrawn")),
)


class Fault(NamedTuple):
    """What a strategy did wrong, and where. A fault in loading has no game."""

    cause: str
    detail: str
    entrant: int = NOBODY
    game: int = NOBODY


class Print(NamedTuple):
    """What a bot printed as it chose one move."""

    game: int
    entrant: int
    turn: int
    events: int  # How far the game had come.
    text: str
    is_last: bool  # Whether it then forfeited.
    warning: str = ""  # Why a move was made for it. No flood of prints crowds this out.


class Clock(NamedTuple):
    """The time that an entrant's processes have taken, in seconds, and their bad moves."""

    moves: int = 0
    seconds: float = 0.0
    slowest: float = 0.0
    warnings: int = 0  # Moves that were made for it.

    def plus(self, other: "Clock") -> "Clock":
        """Both together."""
        slowest, warnings = max(self.slowest, other.slowest), self.warnings + other.warnings
        return Clock(self.moves + other.moves, self.seconds + other.seconds, slowest, warnings)


@dataclass(frozen=True, eq=False)
class Played:
    """Some games, in the order of their ids."""

    games: Numbers
    outcomes: Numbers
    forfeiters: Numbers  # A side, or NOBODY.
    causes: Numbers  # A place in CAUSES, or NOBODY.
    moves: list[bytes | None] | None = None  # Of those that are not between bundled strategies.
    faults: list[Fault] = field(default_factory=list)
    prints: list[Print] = field(default_factory=list)
    clocks: dict[int, Clock] = field(default_factory=dict)  # By entrant.
    left: list[Block] = field(default_factory=list)  # What its chunk did not get to.
    luck: Numbers | None = None  # By side, what the cards added to its chance, if that was taken.
    entrants: Numbers | None = None  # By side, where the ids do not say.
    seconds: float = 0.0
    seconds_starting: float = 0.0  # Spent on starting processes, and not among `seconds`.
