"""A stored game that can be stepped through in this process, with none of its entrants' code."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from seqsim.games.stepper import Stepper, new_stepper
from seqsim.runs.plan import Plan
from seqsim.runs.seatings import in_seat_order


@dataclass(frozen=True)
class StoredGame:
    """Its moves come from `stored_moves` in `replaying.py`."""

    plan: Plan
    game: int
    moves: list[int]

    def begun(self, stepper: Stepper[Any, Any] | None = None) -> Stepper[Any, Any]:
        """A table at the game's first decision. That of another of the run's games will do."""
        plan, numbering = self.plan, self.plan.numbering
        stepper = stepper or new_stepper(plan.rules, plan.players, plan.sides, plan.seed)
        seating = plan.numbered_seatings[numbering.seating(self.game)]
        teams = [plan.entrants[entrant].members for entrant in seating]
        for seat, member in enumerate(in_seat_order(teams, plan.players)):
            stepper.set_habits(seat, member.parameters)
        stepper.begin(numbering.deal(self.game))
        return stepper

    def decisions(self, stepper: Stepper[Any, Any]) -> Iterator[int]:
        """Each packed move, while a `begun` table stands just before it. It is then played."""
        for move in self.moves:
            yield move
            stepper.play(move)

    def after(self, turns: int) -> Stepper[Any, Any]:
        """A new table after so many turns, or at the end if the game had fewer."""
        stepper = self.begun()
        for _ in self.decisions(stepper):
            if stepper.table.turns == turns:
                break
        return stepper
