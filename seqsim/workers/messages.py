"""What passes between a run and its workers."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from seqsim.engine.heartbeat import NOBODY
from seqsim.plugins.definition import Value
from seqsim.rules.model import Rules

Numbers = np.ndarray[Any, Any]

# Why a game was forfeited. The rows hold the words; workers send their places here.
CAUSES = ("error", "bad-score", "illegal-move", "exit", "hang", "crash", "load", "withdrawn")


class Contestant(NamedTuple):
    """An entrant, as a worker needs it."""

    name: str
    digest: str
    main: str
    values: dict[str, Value]


@dataclass(frozen=True, eq=False)
class Job:
    """What is the same for all of a run's games."""

    rules: Rules
    players: int
    sides: int
    seed: int
    contestants: tuple[Contestant, ...]
    seatings: Numbers
    time_limit: float
    stops_at_fault: bool


@dataclass(frozen=True)
class Fault:
    """What a strategy did wrong, and where. A fault in loading has no game."""

    cause: str
    detail: str
    entrant: int = NOBODY
    game: int = NOBODY
    side: int = NOBODY
    events: int = 0  # How far the game had come.


@dataclass(frozen=True)
class Chunk:
    """Some deals to play in every seating."""

    deals: range
    withdrawn: dict[int, str] = field(default_factory=dict)  # The cause to give for each.
    # Hangs and crashes, which must not be met again, by game.
    known_faults: dict[int, Fault] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Played:
    """The games of a chunk, in order. A run that stops at a fault gets the deals before it."""

    deals: range
    outcomes: Numbers
    forfeiters: Numbers  # A side, or NOBODY.
    causes: Numbers  # A place in CAUSES, or NOBODY.
    faults: list[Fault]  # The earliest of each entrant.
    seconds: float


class WorkerFailedError(Exception):
    """A worker gave no answer: an entrant would not load, or hung, or the process died."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault
