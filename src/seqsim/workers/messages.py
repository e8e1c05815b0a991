"""What passes between a run and its workers."""

from dataclasses import dataclass
from typing import Self

from seqsim.bots.limits import Limits
from seqsim.engine.heartbeat import NOBODY
from seqsim.errors import RunError
from seqsim.plans.plan import Entrant, Plan, Team
from seqsim.plans.played import Fault
from seqsim.plans.seatings import Block, Numbering


@dataclass(frozen=True, eq=False)
class Job:
    """What workers need of a plan, in a form that is quick to send with every chunk."""

    rules: str  # As JSON.
    players: int
    sides: int
    seed: int
    entrants: tuple[Entrant | Team, ...]
    outside: frozenset[str]  # The hashes of the members that are not installed strategies.
    numbering: Numbering
    outcome_rows: int
    limits: Limits
    warnings: int
    stops_at_fault: bool

    @classmethod
    def of(cls, plan: Plan, trust: bool) -> Self:
        """The job of playing a plan's games."""
        return cls(
            rules=plan.rules.model_dump_json(),
            players=plan.players,
            sides=plan.sides,
            seed=plan.seed,
            entrants=plan.entrants,
            outside=plan.outside,
            numbering=plan.numbering,
            outcome_rows=plan.outcome_rows,
            limits=plan.limits(trust),
            warnings=plan.warnings,
            stops_at_fault=plan.on_error == "stop",
        )

    @property
    def members(self) -> list[Entrant]:
        """Every strategy that plays, alone or in a team."""
        return [member for entrant in self.entrants for member in entrant.members]

    @property
    def needs_processes(self) -> bool:
        """Whether some bot is sure to play in a process of its own."""
        outsiders = (each for each in self.members if each.hash in self.outside)
        return any(not (self.limits.trust and each.compiled) for each in outsiders)


@dataclass(frozen=True)
class Chunk:
    """Some games to play."""

    block: Block
    seatings: list[list[int]]  # For each of the block's, a place in `entrants` for each side.
    withdrawn: dict[int, str]  # The cause to give for each.
    apart: frozenset[int] = frozenset()  # Those that have hung or crashed within a worker.
    takes_luck: bool = False


class WillNotPlayError(Exception):
    """An entrant would not load."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault


class WorkerLostError(Exception):
    """A worker died, or had to be killed. It may have been asking a seat's compiled strategy."""

    def __init__(self, has_hung: bool, seating: int = NOBODY, seat: int = NOBODY) -> None:
        super().__init__(has_hung, seating, seat)
        self.has_hung, self.seating, self.seat = has_hung, seating, seat


class CannotPlayError(RunError):
    """The games cannot go on, through no strategy's fault."""
