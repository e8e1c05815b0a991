"""What passes between a run and its workers."""

from collections.abc import Container
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, Self

import numpy as np

from seqsim.errors import RunError
from seqsim.games.spec import Column
from seqsim.rules.model import Rules
from seqsim.runs.numbering import Numbering
from seqsim.runs.plan import Entrant, Plan, Team
from seqsim.runs.played import Fault, Numbers, Played

# Functions of `child/requests.py`, which give transcripts, a `Tabulated` and `Recorded` games.
ReplayRequest = Literal["record", "list_events", "keep_moves"]


@dataclass(frozen=True, eq=False)
class Job:
    """What workers need of a plan, in a form that is quick to send with every chunk."""

    rules: Rules
    players: int
    sides: int
    seed: int
    entrants: tuple[Entrant | Team, ...]
    members: list[Entrant]
    seatings: Numbers  # A row for each, with a place in `entrants` for each side.
    numbering: Numbering
    outcome_rows: int
    time_limit: float
    stops_at_fault: bool

    @classmethod
    def of(cls, plan: Plan) -> Self:
        """The job of playing a plan's games."""
        return cls(
            rules=plan.rules,
            players=plan.players,
            sides=plan.sides,
            seed=plan.seed,
            entrants=plan.entrants,
            members=plan.members,
            seatings=np.array(plan.numbered_seatings, np.int16),
            numbering=plan.numbering,
            outcome_rows=plan.outcome_rows,
            time_limit=plan.time_limit,
            stops_at_fault=plan.on_error == "stop",
        )

    def placed(self, fault: Fault, deal: int, seating: int, seat: int, events: int) -> Fault:
        """A fault, laid to whoever had a seat at one point of one game."""
        member, side = divmod(seat, self.sides)
        entrant = int(self.seatings[seating, side])
        return replace(
            fault,
            detail=self.entrants[entrant].blamed(member, fault.detail),
            entrant=entrant,
            game=self.numbering.game(deal, seating),
            side=side,
            events=events,
        )

    def playing(self, withdrawn: Container[int]) -> list[int]:
        """The numbers of the entrants that are still in."""
        return [number for number in range(len(self.entrants)) if number not in withdrawn]


@dataclass(frozen=True)
class Chunk:
    """Some deals to play in every seating."""

    deals: range
    withdrawn: dict[int, str] = field(default_factory=dict)  # The cause to give for each.
    # Hangs and crashes, which must not be met again, by game.
    known_faults: dict[int, Fault] = field(default_factory=dict)
    earlier: Played | None = None  # The same deals, with those games that need not be played again.


class Recorded(NamedTuple):
    """Some games that have been played again, in the order that they were asked for."""

    outcomes: Numbers  # As in `Played`, without the game's extras.
    counts: Numbers  # Of each game's moves and events; see `engine/recording.py`.
    moves: Numbers  # Packed, the forced ones included, one game after another.


class Tabulated(NamedTuple):
    """The events of some games, in the order that they were asked for."""

    outcomes: Numbers
    events: Numbers  # How many each game has.
    columns: dict[str, Column]  # What each event was.
    measures: dict[str, Column]  # The table after it.


class WorkerFailedError(Exception):
    """A worker gave no answer: an entrant would not load, or hung, or the process died."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault


class CannotPlayError(RunError):
    """The games cannot go on, through no strategy's fault."""
