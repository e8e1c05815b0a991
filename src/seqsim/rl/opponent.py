"""Loads the entrant that a learner plays against, and asks it for moves from Python."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from seqsim.arguments import wrong_type
from seqsim.bots.by_hand import function_player, load_player, read_definition, typed_habits
from seqsim.bots.entrants import entrant_texts, parse_team, taken_alone, with_parameters
from seqsim.bots.player import Player, StrategyFailedError
from seqsim.bots.python.host import Generators
from seqsim.engine.loop import generator_seed, seed_generators
from seqsim.errors import InputError, RunError
from seqsim.files import PathLike
from seqsim.games.sequence.rules import check_handicaps
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.plans.seatings import in_seat_order
from seqsim.wording import counted

OpponentSource = PathLike | Callable[..., Any]


class Opponent:
    """An entrant that takes every side but the learner's, at a table for each such side."""

    def __init__(
        self, source: OpponentSource, steppers: list[SequenceStepper], trust: bool | None
    ) -> None:
        first = steppers[0]
        rules, players, sides = first.rules, first.table.players, first.table.sides
        no_habits: list[dict[str, Any]] = [{}]
        habits = no_habits
        if callable(source):
            self._name = getattr(source, "__name__", repr(source))
            members = [function_player(source, rules.game)]
        elif isinstance(source, str | os.PathLike):
            self._name = entrant_texts(source)[0]
            texts = _member_texts(self._name, rules.game, players // sides, trust)
            members = [load_player(text, first, trust) for text in texts]
            habits = [typed_habits(text, rules.game, trust) for text in texts]
        else:
            raise wrong_type("opponent", "a name, a path or a @strategy function", source)
        self._seated: list[Player] = in_seat_order([members] * sides, players)
        for learner, stepper in enumerate(steppers):
            teams = [no_habits if side == learner else habits for side in range(sides)]
            check_handicaps(rules, sides, in_seat_order(teams, players))
            for seat, player in enumerate(self._seated):
                if seat % sides != learner:
                    player.sit(stepper, seat)
            if any(player.asks_for_chances for player in members):
                stepper.correct_chances()
            if any(player.needs_seeding for player in members):
                stepper.routines.seed_generators = seed_generators.address

    def close(self) -> None:
        """Ends its processes."""
        for player in self._seated:
            player.close()

    def is_compiled(self, seat: int) -> bool:
        """Whether the compiled loop asks this seat by itself."""
        return self._seated[seat].compiled

    def choose(self, stepper: SequenceStepper) -> int:
        """The packed move of the seat whose turn it is."""
        try:
            return self._seated[stepper.table.seat].choose(stepper)
        except StrategyFailedError as failure:
            raise self._failure(failure.detail) from failure.__cause__

    def compiled_failure(self, stepper: SequenceStepper, error: Exception | None) -> RunError:
        """Why compiled code gave no move. Only the same move in Python has a line to show."""
        try:
            self._seated[stepper.table.seat].choose_in_python(stepper)
        except StrategyFailedError as failure:
            return self._failure(failure.detail)
        return self._failure(repr(error) if error else "it gave an illegal move or a score of NaN")

    def _failure(self, detail: str) -> RunError:
        return RunError(f"The opponent {self._name} gave no move: {detail}")


class PythonState:
    """What plain-Python strategies keep through one game: their notes and their random numbers."""

    def __init__(self, seed: int, deal: int) -> None:
        self._notes: dict[int, Any] = {}
        self._seed, self._deal, outer = seed, deal, Generators().states()
        Generators().seed(generator_seed(seed, deal))
        self._generators = _swap_generators(outer)

    @contextmanager
    def at(self, stepper: SequenceStepper) -> Iterator[None]:
        """Puts it in force, and then gives the training loop its own random numbers back."""
        stepper.notes, stepper.deal_number = self._notes, self._deal
        stepper.reseed(self._seed)
        outer = _swap_generators(self._generators)
        try:
            yield
        finally:
            self._generators = _swap_generators(outer)


def _swap_generators(states: Any) -> Any:
    before = Generators().states()
    Generators().set_states(states)
    return before


def _member_texts(typed: str, game: str, seats: int, trust: bool | None) -> list[str]:
    """A text for each seat of a side, or one for them all."""
    team = parse_team(typed)
    if len(team.members) == 1 or taken_alone(typed, lambda _: read_definition(typed, game, trust)):
        return [typed]
    if len(team.members) != seats:
        raise InputError(
            f"{team.name} has {len(team.members)} members, but each side has "
            f"{counted(seats, 'seat')}. Give players= and sides= that fit the team."
        )
    return [with_parameters(member.target, member.parameters) for member in team.members]
