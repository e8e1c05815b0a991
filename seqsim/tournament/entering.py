"""From an entrant's text to its place in a plan: first its code, then what that declares."""

import re

from seqsim.errors import InputError
from seqsim.plugins.definition import LoadError, check_table
from seqsim.plugins.entrant_text import parse_entrant
from seqsim.plugins.finding import find_source
from seqsim.plugins.source import Source
from seqsim.plugins.teams import TeamText, parse_team, taken_alone
from seqsim.runs.options import TableSetup
from seqsim.runs.plan import Entrant, Team
from seqsim.wording import counted, listed
from seqsim.workers.pool import WorkerPool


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
