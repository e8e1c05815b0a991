"""Keys of a sweep that name an entrant's parameter, such as `expert:handicap.hand`."""

from collections.abc import Mapping, Sequence

from seqsim.errors import InputError
from seqsim.plugins.teams import parse_team
from seqsim.wording import listed


def entrant_key(vary: str, names: Sequence[str]) -> tuple[str, str, str]:
    """Partitions `name:parameter=A,B` at its `=`. A name can hold `:` and `=` itself."""
    fitting = [name for name in names if vary.startswith(f"{name}:")]
    if not fitting:
        raise InputError(
            f"No entrant is named '{vary.partition(':')[0]}'. Start --vary with "
            f"{listed(names, 'or')}, then a colon and the parameter."
        )
    name = max(fitting, key=len)
    parameter, equals, listing = vary.removeprefix(f"{name}:").partition("=")
    return f"{name}:{parameter.strip().replace('-', '_')}", equals, listing


def parameter_of(key: str) -> tuple[str, str] | None:
    """The entrant's name and the parameter, unless the key is of the table or the rules."""
    name, colon, parameter = key.rpartition(":")
    return (name, parameter) if colon else None


def with_varied(entrants: Sequence[str], settings: Mapping[str, str]) -> list[str]:
    """The entrants as they would be typed with these values, under the names that they have."""
    return [_with_own(typed, settings) for typed in entrants]


def _with_own(typed: str, settings: Mapping[str, str]) -> str:
    team = parse_team(typed)
    prefix = f"{team.name}:"
    own = {
        key.removeprefix(prefix): value
        for key, value in settings.items()
        if key.rpartition(":")[0] == team.name
    }
    given = {name.replace("-", "_") for member in team.members for name in member.parameters}
    if both := given.intersection(own):
        raise InputError(f"{min(both)} is both varied and given one value. Keep it in --vary only.")
    return team.with_values(own).typed if own else typed
