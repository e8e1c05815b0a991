"""From typed entrants to a plan whose every entrant is known to load."""

from collections import Counter
from collections.abc import Sequence

from seqsim.engine.heartbeat import NOBODY
from seqsim.errors import InputError
from seqsim.games.spec import find_game
from seqsim.plugins.definition import LoadError, WillNotLoadError
from seqsim.plugins.source import Source
from seqsim.plugins.teams import TeamText
from seqsim.runs.options import TableSetup
from seqsim.runs.plan import Plan, PlannedRun, Withdrawal
from seqsim.runs.played import Fault
from seqsim.runs.seatings import has_fixed_neighbours, pairings
from seqsim.tournament.entering import entered, inspected, read_entrant
from seqsim.workers.pool import WorkerPool
from seqsim.workers.scheduler import FAILURES_TO_WITHDRAW


def plan_run(
    pool: WorkerPool, setup: TableSetup, entrants: Sequence[str], against: Sequence[str], games: int
) -> PlannedRun:
    """Seats the entrants, then inspects and compiles their code. All bad input is refused here."""
    planned = _seated(pool, setup, entrants, against, games)
    pool.expect(planned.plan)
    planned = _inspected(pool, planned)
    while fault := pool.compile(planned.plan):
        planned = _without(pool, planned, fault)
    for notice in notices(planned.plan):
        pool.progress.notice(notice)
    return planned


def _seated(
    pool: WorkerPool,
    setup: TableSetup,
    entrants: Sequence[str],
    against: Sequence[str],
    games: int,
) -> PlannedRun:
    """All of a plan that can be known before the entrants' code is inspected."""
    game, conditions = find_game(setup.rules.game), pool.conditions
    opponents = [read_entrant(pool, typed, setup) for typed in against]
    opponent_names = sorted(each.name for each in opponents)
    default_field = [name for name in game.default_field if name not in opponent_names]
    typed_field = list(entrants or default_field)
    if not typed_field:
        raise InputError("--against takes the whole default field. Name an entrant to meet it.")
    field = [read_entrant(pool, typed, setup) for typed in typed_field]
    _check_names([*field, *opponents])
    groups = pairings([each.name for each in field], opponent_names, setup.sides)
    sources: dict[str, Source] = {}
    planned = [
        entered(typed, team, game.name, sources)
        for typed, team in zip([*typed_field, *against], [*field, *opponents], strict=True)
    ]
    plan = Plan.model_validate(
        {
            **vars(setup),
            "engine": game.engine,
            "deals": 1,
            **conditions.planned,
            "entrants": sorted(planned, key=lambda entrant: entrant.name),
            "against": opponent_names,
            "pairings": len(groups),
            "seatings": [seating for group in groups for seating in group],
        }
    )
    return PlannedRun(plan.with_games(games), sources)


def _check_names(entrants: list[TeamText]) -> None:
    for name, uses in Counter(entrant.name for entrant in entrants).items():
        if uses > 1:
            members = next(entrant.members for entrant in entrants if entrant.name == name)
            target = "+".join(member.target for member in members)
            raise InputError(
                f"Two entrants are named '{name}'. Give one a label, as in second={target}."
            )


def _inspected(pool: WorkerPool, planned: PlannedRun) -> PlannedRun:
    """Each entrant with what its code declares, and its parameters checked against that."""
    entrants = list(planned.plan.entrants)
    for number, entrant in enumerate(entrants):
        try:
            entrants[number] = inspected(pool, entrant, planned.plan.setup, planned.sources)
        except LoadError as error:
            planned = _without(pool, planned, Fault("load", str(error), number))
    planned = planned.changed(entrants=entrants)
    plan = planned.plan
    if any(plan.game.handicaps.keys() & member.parameters for member in plan.members):
        for seating in plan.seatings:
            plan.seated(seating)  # Refuses handicaps that cannot be given at one table.
    return planned


def _without(pool: WorkerPool, planned: PlannedRun, fault: Fault) -> PlannedRun:
    """Withdraws an entrant that will not load, or refuses it if the run is to stop at faults."""
    name = planned.plan.names[fault.entrant]
    if planned.plan.on_error == "stop":
        raise WillNotLoadError(name, fault.detail)
    pool.progress.notice(f"{name} is withdrawn: {withdrawal(fault).reason}")
    return planned.changed(withdrawn=planned.plan.withdrawn | {name: withdrawal(fault)})


def withdrawal(fault: Fault) -> Withdrawal:
    """Why a fault puts an entrant out of a run."""
    if fault.game == NOBODY:
        return Withdrawal(cause="load", reason=f"it will not load: {fault.detail}")
    reason = (
        f"it hung, crashed or ran out of memory {FAILURES_TO_WITHDRAW} times; "
        f"in game {fault.game}, {fault.detail}"
    )
    return Withdrawal(cause="withdrawn", reason=reason)


def notices(plan: Plan) -> list[str]:
    """What a user should know before reading a plan's results."""
    habits = {
        name
        for entrant in plan.members
        for name, habit in plan.game.habits.items()
        if entrant.parameters.get(name, habit.default) != habit.default
    }
    idle = plan.game.idle_settings(plan.rules, plan.players > plan.sides, habits)
    fixed = has_fixed_neighbours(len(plan.entrants), bool(plan.against), plan.sides)
    neighbours = "Each table plays every rotation of one order, so neighbours are fixed."
    return [*plan.rules.notices(), *idle, *[neighbours] * fixed]
