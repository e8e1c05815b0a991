"""Opens a sitting: finds the entrants that are new or changed, and retires what they replace."""

import operator
from collections.abc import Hashable, Sequence
from itertools import count
from pathlib import Path

from seqsim.bots.definition import LoadError
from seqsim.bots.entrants import parse_entrant
from seqsim.bots.source import Source
from seqsim.errors import InputError
from seqsim.games.spec import find_game
from seqsim.plans.options import MAX_GAMES, TableSetup
from seqsim.plans.plan import (
    Entrant,
    League,
    Plan,
    Retired,
    Team,
    entrant_named,
    short_name,
    shown_names,
)
from seqsim.plans.played import Fault
from seqsim.plans.seatings import MAX_ENTRANTS
from seqsim.runs.planning import check_names, entered, inspected, notices, read_entrant, without
from seqsim.wording import listed
from seqsim.workers.pool import WorkerPool

Entered = Entrant | Team


def first_plan(pool: WorkerPool, setup: TableSetup) -> Plan:
    """That of a league with nobody in it yet."""
    game = find_game(setup.rules.game)
    keys = {"engine": game.engine, "deals": MAX_GAMES // setup.sides, "pairings": 1}
    keys |= {"takes_luck": game.has_spectator}
    empty = {"entrants": (), "seatings": (), "league": League()}
    return Plan.model_validate(vars(setup) | pool.conditions.planned | keys | empty)


def enter(
    pool: WorkerPool, plan: Plan, typed: Sequence[str], dropped: Sequence[str], deal: int
) -> Plan:
    """The plan for a sitting that starts at a deal, with every entrant loaded or withdrawn."""
    assert plan.league
    teams = [read_entrant(pool, text, plan.setup) for text in typed]
    check_names(teams)
    sources, retired = dict(plan.sources), dict(plan.league.retired)
    field = {it.name: it for it in plan.entrants if it.name not in retired}
    former = [it for it in plan.entrants if it.name in retired]
    given = [
        entered(text, team, plan.rules.game, sources)
        for text, team in zip(typed, teams, strict=True)
    ]
    standings, faults = dict(plan.league.last_places), dict[str, str]()
    news: dict[str, list[str]] = {"New": [], "Changed": []}

    def retire(name: str, is_dropped: bool = False) -> None:
        unused = (f"{name}@{version}" for version in count(1))
        label = next(it for it in unused if it not in retired and it not in field)
        retired[label] = Retired(name=name, deal=deal, is_dropped=is_dropped)
        former.append(field.pop(name).model_copy(update={"name": label}))

    gone = {
        it.name: label for label, it in retired.items() if it.is_dropped and it.name not in field
    }
    out = [
        it.model_copy(update={"name": retired[it.name].name})
        for it in former
        if it.name in gone.values()
    ]
    for name in set(dropped).difference(*((it.name, short_name(it)) for it in out)):
        if (name := entrant_named(plan, name)) in field:
            out.append(field[name])
            retire(name, is_dropped=True)
    # One that was dropped comes back only when its code has changed.
    given = [it for it in given if not any(_is_same(it, each) for each in out)]
    earlier = {it.name: _earlier_self(it, field, given) for it in given}
    for entrant in given + [it for it in field.values() if it.name not in earlier.values()]:
        old = field.get(earlier.get(entrant.name, entrant.name) or "")
        entrant, fault = _loaded(pool, entrant, plan.setup, sources)
        if old and _identity(old) == _identity(entrant):
            entrant = (
                old if fault else entrant.model_copy(update={"name": old.name, "typed": old.typed})
            )
        else:
            news["Changed" if old else "New"].append(entrant.name)
            if old:
                retire(old.name)
                standings |= {entrant.name: standings[old.name]} if old.name in standings else {}
        field[entrant.name] = entrant
        faults |= {entrant.name: fault} if fault else {}
    if not 2 <= len(field) <= MAX_ENTRANTS:
        raise InputError(f"A league has 2 to {MAX_ENTRANTS} entrants, not {len(field)}.")
    league = plan.league.model_copy(update={"retired": retired, "last_places": standings})
    entrants = sorted([*field.values(), *former], key=lambda it: it.name)
    is_first = not plan.entrants
    plan = plan.with_code(sources).changed(
        entrants=entrants, league=league, withdrawn={}, **pool.conditions.planned
    )
    shown = shown_names(plan)
    for kind, names in news.items() if not is_first else ():
        if names:
            pool.progress.notice(f"{kind}: {listed(shown[name] for name in names)}.")
    return _compiled(pool, plan, faults)


def _is_same(one: Entered, other: Entered) -> bool:
    hashes = ([it.hash if it.path else it.file for it in each.members] for each in (one, other))
    return one.name == other.name and operator.eq(*hashes)


def _earlier_self(entrant: Entered, field: dict[str, Entered], given: list[Entered]) -> str | None:
    """The one of the same name, or else the only one that has moved here from another folder."""
    if entrant.name in field:
        return entrant.name
    paths = {Path(it.path).resolve() for it in entrant.members if it.path}

    def is_alike(other: Entered) -> bool:
        its = {Path(it.path).resolve() for it in other.members if it.path}
        is_moved = its == paths or not any(map(Path.exists, its))
        return bool(its and paths) and is_moved and short_name(other) == short_name(entrant)

    alike = [name for name, other in field.items() if is_alike(other)]
    is_alone = sum(short_name(it) == short_name(entrant) for it in given if it.members[0].path) == 1
    return alike[0] if len(alike) == 1 and is_alone else None


def _loaded(
    pool: WorkerPool, entrant: Entered, setup: TableSetup, sources: dict[str, Source]
) -> tuple[Entered, str]:
    try:
        return inspected(pool, entrant, setup, sources), ""
    except LoadError as error:
        return entrant, str(error)


def _identity(entrant: Entered) -> list[Hashable]:
    """A bundled strategy keeps its games from release to release, though its code may change."""
    return [
        (
            it.hash if it.path else it.file,
            it.outside_files,
            tuple(sorted(parse_entrant(it.typed).parameters.items())),
        )
        for it in entrant.members
    ]


def _compiled(pool: WorkerPool, plan: Plan, faults: dict[str, str]) -> Plan:
    for name, detail in faults.items():
        plan = without(pool, plan, Fault("load", detail, plan.names.index(name)))
    while fault := pool.compile(plan):
        plan = without(pool, plan, fault)
    if len(plan.field) - len(plan.withdrawn) < 2:
        raise InputError("Fewer than two entrants will load. Mend one, or add one such as greedy.")
    for notice in notices(plan):
        pool.progress.notice(notice)
    return plan
