"""A stored game that can be stepped through in this process, with none of its entrants' code."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from seqsim.engine.outcome import END_ROW, WINNERS_ROW
from seqsim.engine.sheet import DRAWN, KIND
from seqsim.engine.table import unpack_move
from seqsim.games.display.board_picture import COLOURS
from seqsim.games.notation import Recorded
from seqsim.games.spec import TRANSCRIPT_FORMAT, Transcript
from seqsim.games.stepper import Event, Stepper, new_stepper
from seqsim.plugins.processes.printed import shown
from seqsim.runs.plan import Plan


def seat_habits(stepper: Stepper[Any, Any], plan: Plan, entrants: Sequence[str]) -> None:
    """Gives each seat the engine's parameters that its strategy played under."""
    for seat, member in enumerate(plan.seated(entrants)):
        stepper.set_habits(seat, member.parameters)


@dataclass(frozen=True)
class StoredGame:
    """Its moves have been checked against its row; see `looking.py`."""

    plan: Plan
    row: dict[str, Any]  # With its record's `detail` and `printed`.
    recorded: Recorded | None  # None if a withdrawal kept it from being played.

    @property
    def game(self) -> int:
        """Its id."""
        return int(self.row["game"])

    @property
    def deal(self) -> int:
        """The deal that it was played with."""
        return int(self.row["deal"])

    @property
    def entrants(self) -> tuple[str, ...]:
        """By side."""
        return tuple(self.row[f"side{side}"] for side in range(self.plan.sides))

    @property
    def colours(self) -> Sequence[str]:
        """By side."""
        return self.plan.colours or COLOURS

    @property
    def moves(self) -> list[int]:
        """Packed, the forced ones included."""
        return self.recorded.moves.tolist() if self.recorded else []

    def begun(self, stepper: Stepper[Any, Any] | None = None) -> Stepper[Any, Any]:
        """A table at the game's first decision. That of another of the run's games will do."""
        plan = self.plan
        stepper = stepper or new_stepper(plan.rules, plan.players, plan.sides, plan.seed)
        seat_habits(stepper, plan, self.entrants)
        stepper.follow_lines(True)
        stepper.begin(self.deal)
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

    def transcript(self, stepper: Stepper[Any, Any] | None = None) -> Transcript:
        """The game as `replay --json` prints it."""
        plan, row = self.plan, self.row
        told = {
            "format": TRANSCRIPT_FORMAT,
            "game": self.game,
            "players": plan.players,
            "entrants": list(self.entrants),
        }
        if any(len(it.members) > 1 for it in plan.entrants if it.name in self.entrants):
            told["seats"] = [member.name for member in plan.seated(self.entrants)]
        if plan.colours:
            told["colours"] = list(plan.colours)
        detail = row["detail"] or ""
        if self.recorded:
            told |= self._course(self.begun(stepper), self.recorded)
        else:
            told |= {"events": [], **{key: row[key] for key in ("winner", "end", "turns")}}
            reason = plan.withdrawal_reasons.get(self.entrants[row["forfeiter"] or 0], "")
            detail = f"it was withdrawn, so the game was not played; {reason}"
        if row["end"] == "forfeit":
            detail = "\n".join(shown(line, len(line)) for line in detail.splitlines())
            told |= {"forfeiter": row["forfeiter"] or 0, "cause": row["cause"], "detail": detail}
        return told | {"trace": row["trace"]}

    def _course(self, stepper: Stepper[Any, Any], recorded: Recorded) -> Transcript:
        stepper.shuffle(self.deal)
        stepper.deal()
        opening = stepper.opening()
        sheet = stepper.sheet_of(np.array([self.deal]), recorded.moves, recorded.counts)
        # No move shows that a game was forfeited.
        stepper.table.end, stepper.table.winners = recorded.outcomes[[END_ROW, WINNERS_ROW], 0]
        events = stepper.narrate(list(map(Event._make, sheet[: DRAWN + 1].T.tolist())))
        course = {**opening, "events": events, **stepper.result()}
        if printed := self._printed():
            # Each goes to the move that came next, or to the game itself if it was forfeited.
            is_told = stepper.is_narrated(sheet)
            kinds = [unpack_move.function(move)[0] for move in set(self.moves)]
            moves_at = np.flatnonzero(np.isin(sheet[KIND], kinds))
            told_before = np.cumsum(is_told) - is_told
            for events_before, text in printed.items():
                later = moves_at[moves_at >= events_before]
                (events[told_before[later[0]]] if later.size else course)["printed"] = text
        return course

    def _printed(self) -> dict[int, str]:
        with suppress(ValueError, AttributeError, RecursionError):
            by_events = json.loads(self.row["printed"] or "{}").items()
            return {
                int(at) % 2**32: str(it).encode(errors="replace").decode() for at, it in by_events
            }
        return {}
