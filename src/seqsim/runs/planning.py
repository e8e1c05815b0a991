"""From typed entrants to a plan whose every entrant is known to load."""

import re
from collections import Counter
from collections.abc import Sequence

from seqsim.bots.definition import LoadError, WillNotLoadError, check_table
from seqsim.bots.entrants import TeamText, find_source, parse_entrant, parse_team, taken_alone
from seqsim.bots.source import Source
from seqsim.engine.heartbeat import NOBODY
from seqsim.errors import InputError
from seqsim.games.spec import find_game
from seqsim.plans.options import TableSetup
from seqsim.plans.plan import Entrant, Plan, Team, Withdrawal
from seqsim.plans.played import Fault
from seqsim.plans.seatings import has_fixed_neighbours, pairings
from seqsim.wording import counted, listed
from seqsim.workers.pool import WorkerPool
from seqsim.workers.scheduler import FAILURES_TO_WITHDRAW


def read_entrant(pool: WorkerPool, typed: str, setup: TableSetup) -> TeamText:
    """A team that fits the table, or a single entrant."""
    team, game = parse_team(typed), setup.rules.game
    if alone := taken_alone(typed, lambda it: pool.inspect(find_source(it, game), game)):
        return TeamText(alone.name, [alone])
    if len(team.members) > 1:
        _check_size(team, setup)
    elif re.search(r"=.*\+", team.name) and typed.strip().startswith(f"{team.name}="):
        pool.progress.notice(
            f"'{team.name}' is taken for a label of {team.members[0].target} alone. "
            "For a team, give one label, before its first member."
        )
    return team


def entered(typed: str, team: TeamText, game: str, sources: dict[str, Source]) -> Entrant | Team:
    """As much as is known without running its code, which is added to `sources`."""
    members = []
    for member in team.members:
        source = find_source(member, game)
        sources[source.digest] = source
        text = typed.strip() if len(team.members) == 1 else member.name
        members.append(Entrant(name=member.name, typed=text, file=source.main, hash=source.digest))
    if len(members) == 1:
        return members[0]
    return Team(name=team.name, typed=typed.strip(), members=tuple(members))


def inspected(
    pool: WorkerPool, entrant: Entrant | Team, setup: TableSetup, sources: dict[str, Source]
) -> Entrant | Team:
    """With what its code declares, and its parameters checked against that. Raises LoadError."""
    members, game = [], setup.rules.game
    for place, member in enumerate(entrant.members):
        try:
            definition = pool.inspect(sources[member.hash], game)
            check_table(definition, game, setup.players)
        except LoadError as error:
            raise LoadError(entrant.blamed(place, str(error))) from None
        text = parse_entrant(member.typed)
        declared = {
            "parameters": definition.bind(text.target, text.parameters),
            "description": definition.description,
            "compiled": definition.compiled,
            "batch": definition.batch,
            "outside_files": definition.outside_files,
        }
        members.append(member.model_copy(update=declared))
    if isinstance(entrant, Team):
        return entrant.model_copy(update={"members": tuple(members)})
    return members[0]


def _check_size(team: TeamText, setup: TableSetup) -> None:
    size, seats, rules = len(team.members), setup.players // setup.sides, setup.rules
    if size == seats:
        return
    tables = [(each, sides) for each in rules.player_counts for sides in rules.sides_for(each)]
    fitting = [
        f"--players {players}"
        + ("" if sides == rules.sides_for(players)[0] else f" --sides {sides}")
        for players, sides in tables
        if players == size * sides
    ]
    sizes = sorted({players // sides for players, sides in tables} - {1})
    fix = f"For teams of {size}, give {listed(fitting, 'or')}."
    if not fitting:
        fix = f"A team in {rules.name} can have {listed(sizes, 'or')} members."
    raise InputError(
        f"{team.name} has {size} members, but with {setup.players} players in {setup.sides} sides "
        f"each side has {counted(seats, 'seat')}. {fix if sizes else f'{rules.name} has no teams.'}"
    )


def plan_run(
    pool: WorkerPool, setup: TableSetup, entrants: Sequence[str], against: Sequence[str], games: int
) -> Plan:
    """Seats the entrants, then inspects and compiles their code. All bad input is refused here."""
    planned = _seated(pool, setup, entrants, against, games)
    pool.expect(planned)
    planned = _inspected(pool, planned)
    while fault := pool.compile(planned):
        planned = without(pool, planned, fault)
    for notice in notices(planned):
        pool.progress.notice(notice)
    return planned


def _seated(
    pool: WorkerPool,
    setup: TableSetup,
    entrants: Sequence[str],
    against: Sequence[str],
    games: int,
) -> Plan:
    """All of a plan that can be known before the entrants' code is inspected."""
    game, conditions = find_game(setup.rules.game), pool.conditions
    opponents = [read_entrant(pool, typed, setup) for typed in against]
    opponent_names = sorted(each.name for each in opponents)
    default_field = [name for name in game.default_field if name not in opponent_names]
    typed_field = list(entrants or default_field)
    if not typed_field:
        raise InputError("--against takes the whole default field. Name an entrant to meet it.")
    field = [read_entrant(pool, typed, setup) for typed in typed_field]
    check_names([*field, *opponents])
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
    return plan.with_games(games).with_code(sources)


def check_names(entrants: list[TeamText]) -> None:
    """Refuses two of one name."""
    for name, uses in Counter(entrant.name for entrant in entrants).items():
        if uses > 1:
            members = next(entrant.members for entrant in entrants if entrant.name == name)
            target = "+".join(member.target for member in members)
            raise InputError(
                f"Two entrants are named '{name}'. Give one a label, as in second={target}."
            )


def _inspected(pool: WorkerPool, planned: Plan) -> Plan:
    """Each entrant with what its code declares, and its parameters checked against that."""
    entrants = list(planned.entrants)
    for number, entrant in enumerate(entrants):
        try:
            entrants[number] = inspected(pool, entrant, planned.setup, planned.sources)
        except LoadError as error:
            planned = without(pool, planned, Fault("load", str(error), number))
    planned = planned.changed(entrants=entrants)
    plan = planned
    if any(plan.game.handicaps.keys() & member.parameters for member in plan.members):
        for seating in plan.seatings:
            plan.seated(seating)  # Refuses handicaps that cannot be given at one table.
    return planned


def without(pool: WorkerPool, planned: Plan, fault: Fault) -> Plan:
    """Withdraws an entrant that will not load, or refuses it if the run is to stop at faults."""
    name = planned.names[fault.entrant]
    if planned.on_error == "stop":
        raise WillNotLoadError(name, fault.detail)
    pool.progress.notice(f"{name} is withdrawn: {withdrawal(fault).reason}")
    return planned.changed(withdrawn=planned.withdrawn | {name: withdrawal(fault)})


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
