"""Keys of a sweep that name a parameter of an entrant or a member: `expert:handicap.hand`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from seqsim.errors import InputError
from seqsim.plugins.entrant_text import EntrantText
from seqsim.plugins.teams import TeamText
from seqsim.runs.names import short_path
from seqsim.wording import listed


def entrant_key(vary: str, field: Sequence[TeamText]) -> tuple[str, str, str]:
    """Partitions `name:parameter=A,B` at its `=`. A name can hold `:` and `=` itself."""
    names = _names(field)
    paths = {it.target for team in field for it in team.members if it.is_path}.intersection(names)
    uses = Counter(map(short_path, paths))
    spellings = {short_path(path): path for path in paths if uses[short_path(path)] == 1}
    spellings |= {name: name for name in names}
    fitting = [spelling for spelling in spellings if vary.startswith(f"{spelling}:")]
    if not fitting:
        raise InputError(
            f"No entrant is named '{vary.partition(':')[0]}'. Start --vary with "
            f"{listed(names, 'or')}, then a colon and the parameter."
        )
    spelling = max(fitting, key=len)
    parameter, equals, listing = vary.removeprefix(f"{spelling}:").partition("=")
    return f"{spellings[spelling]}:{parameter.strip().replace('-', '_')}", equals, listing


def parameter_of(key: str) -> tuple[str, str] | None:
    """The name and the parameter, unless the key is of the table or the rules."""
    name, colon, parameter = key.rpartition(":")
    return (name, parameter) if colon else None


def varied_entrant(keys: Sequence[str], field: Sequence[TeamText]) -> str | None:
    """The name of the first entrant that has a parameter varied."""
    names = [part[0] for part in map(parameter_of, keys) if part]
    return next((team.name for name in names for team in field if _named(name, team, field)), None)


def with_varied(team: TeamText, field: Sequence[TeamText], settings: Mapping[str, str]) -> TeamText:
    """One of a field with these values, under the name that it has."""
    members = list(team.members)
    for key, value in settings.items():
        name, _, parameter = key.rpartition(":")
        for place in _named(name, team, field):
            members[place] = _with_value(members[place], parameter, value)
    return TeamText(team.name, members)


def _names(field: Sequence[TeamText]) -> list[str]:
    members = [it.target for team in field if len(team.members) > 1 for it in team.members]
    return list(dict.fromkeys([*(team.name for team in field), *members]))


def _named(name: str, team: TeamText, field: Sequence[TeamText]) -> list[int]:
    """Which of a team's members a name means. An entrant's name comes before a member's."""
    places = list(range(len(team.members)))
    if any(each.name == name for each in field):
        return places if team.name == name else []
    return [place for place in places if len(places) > 1 and team.members[place].target == name]


def _with_value(member: EntrantText, parameter: str, value: str) -> EntrantText:
    if parameter in {name.replace("-", "_") for name in member.parameters}:
        raise InputError(f"{parameter} is both varied and given one value. Keep it in --vary only.")
    return replace(member, parameters={**member.parameters, parameter: value})
