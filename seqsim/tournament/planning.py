"""From typed entrants to a plan whose every entrant is known to load."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from seqsim.engine.heartbeat import NOBODY
from seqsim.errors import InputError
from seqsim.games.spec import find_game
from seqsim.plugins.definition import Definition
from seqsim.plugins.entrant_text import EntrantText, parse_entrant
from seqsim.plugins.finding import find_source
from seqsim.plugins.source import Source
from seqsim.runs.options import Conditions, TableSetup
from seqsim.runs.plan import Entrant, Plan, Withdrawal
from seqsim.runs.seatings import has_fixed_neighbours, pairings
from seqsim.workers.messages import Contestant, Fault, Job
from seqsim.workers.scheduler import STRIKES


@dataclass(frozen=True)
class Draft:
    """A plan with its entrants' code: all that is needed to play."""

    plan: Plan
    sources: dict[str, Source]

    def job(self) -> Job:
        """The plan as workers take it."""
        plan = self.plan
        return Job(
            rules=plan.rules,
            players=plan.players,
            sides=plan.sides,
            seed=plan.seed,
            contestants=tuple(
                Contestant(each.name, each.hash, each.file, each.parameters)
                for each in plan.entrants
            ),
            seatings=np.array(plan.numbered_seatings, np.int16),
            time_limit=plan.time_limit,
            stops_at_fault=plan.on_error == "stop",
        )

    def withdrawn(self) -> dict[int, str]:
        """The cause for each withdrawn entrant, by its number."""
        names = self.plan.names
        return {names.index(name): why.cause for name, why in self.plan.withdrawn.items()}

    def changed(self, **changes: object) -> "Draft":
        """The same code under a plan that differs in these keys."""
        keys = {key: getattr(self.plan, key) for key in Plan.model_fields}
        return replace(self, plan=Plan.model_validate(keys | changes))


def outline(
    setup: TableSetup,
    conditions: Conditions,
    entrants: Sequence[str],
    against: Sequence[str],
    games: int,
) -> Draft:
    """All of a plan that can be known without running any entrant's code."""
    game = find_game(setup.rules.game)
    opponents = [parse_entrant(typed) for typed in against]
    opponent_names = sorted(each.name for each in opponents)
    default_field = [name for name in game.default_field if name not in opponent_names]
    typed_field = list(entrants or default_field)
    if not typed_field:
        raise InputError("--against takes the whole default field. Name an entrant to meet it.")
    field = [parse_entrant(typed) for typed in typed_field]
    _check_names([*field, *opponents])
    groups = pairings([each.name for each in field], opponent_names, setup.sides)
    sources, entered = {}, []
    for typed, entrant in zip([*typed_field, *against], [*field, *opponents], strict=True):
        source = find_source(entrant, game.name)
        sources[source.digest] = source
        entered.append(
            Entrant(name=entrant.name, typed=typed.strip(), file=source.main, hash=source.digest)
        )
    plan = Plan.model_validate(
        {
            **vars(setup),
            "engine": game.engine,
            "deals": 1,
            "on_error": conditions.on_error,
            "time_limit": conditions.time_limit,
            "entrants": sorted(entered, key=lambda entrant: entrant.name),
            "against": opponent_names,
            "pairings": len(groups),
            "seatings": [seating for group in groups for seating in group],
        }
    )
    return Draft(plan.with_games(games), sources)


def _check_names(entrants: list[EntrantText]) -> None:
    for name, uses in Counter(entrant.name for entrant in entrants).items():
        if uses > 1:
            target = next(entrant.target for entrant in entrants if entrant.name == name)
            raise InputError(
                f"Two entrants are named '{name}'. Give one a label, as in second={target}."
            )


def described(entrant: Entrant, definition: Definition) -> Entrant:
    """An entrant with what its code declares, and its parameters checked against that."""
    text = parse_entrant(entrant.typed)
    return entrant.model_copy(
        update={
            "parameters": definition.bind(text.target, text.parameters),
            "description": definition.description,
            "compiled": definition.compiled,
        }
    )


def withdrawal(fault: Fault) -> Withdrawal:
    """Why a fault puts an entrant out of a run."""
    if fault.game == NOBODY:
        return Withdrawal(cause="load", reason=f"it will not load: {fault.detail}")
    reason = f"it hung or crashed {STRIKES} times; in game {fault.game}, {fault.detail}"
    return Withdrawal(cause="withdrawn", reason=reason)


def notices(plan: Plan) -> list[str]:
    """What a user should know before reading a plan's results."""
    habits = {
        name
        for entrant in plan.entrants
        for name, habit in plan.game.habits.items()
        if entrant.parameters.get(name, habit.default) != habit.default
    }
    idle = plan.game.idle_settings(plan.rules, plan.players > plan.sides, habits)
    fixed = has_fixed_neighbours(len(plan.entrants), bool(plan.against), plan.sides)
    neighbours = "Each table plays every rotation of one order, so neighbours are fixed."
    return [*plan.rules.notices(), *idle, *[neighbours] * fixed]
