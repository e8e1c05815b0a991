"""Reads a team as it is typed: `[label=]member+member…`, each with its own parameters.

A `+` can also be part of a label, a path or a value, so text is a team only if it names no single
strategy, or if each of its parts names one.
"""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from seqsim.engine.limits import MAX_SEATS
from seqsim.errors import InputError
from seqsim.games.spec import game_names
from seqsim.plugins.definition import Definition, LoadError
from seqsim.plugins.entrant_text import (
    EntrantText,
    check_name,
    parse_entrant,
    with_parameters,
)
from seqsim.plugins.finding import bundled

# Not the sign of a number or of its exponent.
_BETWEEN_MEMBERS = re.compile(r"(?<!=)(?<![\d.][eE])\+|(?<!=)\+(?!\d)")
_LABEL = re.compile(r"[^=:]*=")
_MOST_SIGNS = 2 * MAX_SEATS  # Bounds the search.


class TeamText(NamedTuple):
    """Whoever takes a side, as typed. A single member takes all of its seats."""

    name: str
    members: list[EntrantText]

    @property
    def typed(self) -> str:
        """A text that gives it."""
        parts = [with_parameters(each.target, each.parameters) for each in self.members]
        body = "+".join(parts)
        if len(parts) > 1 and read_alone(body):  # The rest could be taken for a value.
            body = "+".join([f"{parts[0]},", *parts[1:]])
        return body if body == self.name else f"{self.name}={body}"


def parse_team(typed: str) -> TeamText:
    """An entrant of one member or several, as far as can be told without looking into its code.

    If `read_alone` also makes sense of a team, its code decides: see `taken_alone`.
    """
    text = typed.strip()
    if "+" in text and text.count("+") <= _MOST_SIGNS:
        # A label may itself hold `=`, so the members can start after any of them.
        starts = [0, *(sign.end() for sign in re.finditer("=", text))][:_MOST_SIGNS]
        for start in starts:
            team = _team_from(text, start)
            if team and all(_is_known(member) for member in team.members):
                return team
        label = _LABEL.match(text)
        if not read_alone(typed) and (team := _team_from(text, label.end() if label else 0)):
            return team  # Looking for its members will say which is unknown.
    entrant = parse_entrant(typed)
    return TeamText(entrant.name, [entrant])


def read_alone(typed: str) -> EntrantText | None:
    """The text as one entrant, if that names a strategy."""
    with suppress(InputError):
        if _is_known(entrant := parse_entrant(typed)):
            return entrant
    return None


def taken_alone(typed: str, declared: Callable[[EntrantText], Definition]) -> EntrantText | None:
    """What reads as a team, as one entrant, if each `+` is in a path or in a value that it takes.

    `declared` runs an entrant's code, wherever that is safe, to learn its parameters.
    """
    entrant = read_alone(typed) if len(parse_team(typed).members) > 1 else None
    if entrant is None:
        return None
    try:
        declared(entrant).bind(entrant.target, entrant.parameters)
    except (InputError, LoadError):
        return entrant if "+" in entrant.target else None
    return entrant


def parse_single(typed: str) -> EntrantText:
    """An entrant where a team would make no sense."""
    members = parse_team(typed).members
    if len(members) > 1 and not read_alone(typed):
        raise InputError(
            f"{typed.strip()} is a team, and one strategy is needed here. "
            f"Name its members one by one, starting with {members[0].name}."
        )
    return parse_entrant(typed)


def renamed_apart(typed: str, other: str) -> str:
    """An entrant, with a label if it would otherwise have the other's name."""
    name, text = parse_team(typed).name, typed.strip()
    if name != parse_team(other).name:
        return typed
    unlabelled = text.removeprefix(name).lstrip().removeprefix("=") or text
    return f"{'second' if name == 'copy' else 'copy'}={unlabelled}"


def _team_from(text: str, start: int) -> TeamText | None:
    """The team whose members are written from `start` on, after its label."""
    label = text[: max(start - 1, 0)].strip()
    try:
        members = list(_members(text[start:]))
    except InputError:
        return None
    has_labels = any(
        member.name.partition(":")[0].strip() != member.target.partition(":")[0]
        for member in members
    )
    if len(members) < 2 or has_labels or (start and not label):
        return None
    return TeamText(check_name(label or text), members)


def _members(text: str) -> Iterator[EntrantText]:
    """Splits at each `+` but those within the path of a plug-in that exists."""
    parts = _BETWEEN_MEMBERS.split(text)
    while parts:
        joined = ("+".join(parts[:count]) for count in range(len(parts), 1, -1))
        paths = (it for it in joined if (member := read_alone(it)) and _holds_signs(member, it))
        text = next(paths, parts[0])
        del parts[: len(_BETWEEN_MEMBERS.split(text))]
        yield parse_entrant(text)


def _holds_signs(member: EntrantText, text: str) -> bool:
    """Whether all the signs that could part members are in its path."""
    return len(_BETWEEN_MEMBERS.split(member.target)) == len(_BETWEEN_MEMBERS.split(text))


def _is_known(entrant: EntrantText) -> bool:
    if entrant.is_path:
        return os.path.lexists(os.path.expanduser(entrant.target))  # noqa: PTH111
    return any(entrant.bundled_name in bundled(game) for game in game_names())
