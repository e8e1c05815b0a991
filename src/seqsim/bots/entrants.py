"""Reads an entrant as it is typed, `[label=]name-or-path[:key=value,…][+…]`, and finds its code.

A `+` can also be part of a label, a path or a value, so text is a team only if it names no single
strategy, or if each of its parts names one.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from seqsim.bots.definition import Definition, LoadError
from seqsim.bots.source import Source, read_source
from seqsim.engine.limits import MAX_SEATS
from seqsim.errors import InputError, suggest
from seqsim.files import PathLike, user_path
from seqsim.games.spec import find_game, game_names

Entrants = PathLike | Iterable[PathLike]

MAX_NAME = 400
_WITH_PARAMETERS = re.compile(r"(?P<rest>.*):(?P<parameters>\s*[^\W\d][\w.-]*\s*=.*)", re.DOTALL)

# Not the sign of a number or of its exponent.
_BETWEEN_MEMBERS = re.compile(r"(?<!=)(?<![\d.][eE])\+|(?<!=)\+(?!\d)")
_LABEL = re.compile(r"[^=:]*=")
_MOST_SIGNS = 2 * MAX_SEATS  # Bounds the search.


@dataclass(frozen=True)
class EntrantText:
    """An entrant as typed, in its parts."""

    name: str  # What results call it.
    target: str  # A strategy's name or a plug-in's path.
    parameters: dict[str, str]

    @property
    def bundled_name(self) -> str:
        """The target as bundled strategies are listed."""
        return self.target.lower().replace("_", "-")

    @property
    def is_path(self) -> bool:
        """Whether the target is a plug-in's path rather than a bundled strategy's name."""
        return self.target.lower().endswith(".py") or "/" in self.target or "\\" in self.target


def entrant_texts(entrants: Entrants) -> list[str]:
    """Entrants as they would be typed."""
    several = (
        [entrants] if isinstance(entrants, str | os.PathLike) or callable(entrants) else entrants
    )
    texts = []
    for entrant in several:
        if not isinstance(entrant, str | os.PathLike):
            raise InputError(
                f"An entrant is a name or a path, not {entrant!r}. A run keeps a copy of each "
                "entrant's file, so save the strategy as one (in a notebook: %%writefile mine.py)."
            )
        text = os.fspath(entrant)
        is_bare_folder = isinstance(entrant, os.PathLike) and Path(text).is_dir()
        texts.append(text + os.sep if is_bare_folder else text)
    return texts


def parse_entrant(typed: str) -> EntrantText:
    """Splits an entrant into its parts, without looking for the strategy."""
    text = typed.strip()
    if len(text) > MAX_NAME * 10:
        raise InputError(f"An entrant is {len(text):,} characters long. Shorten it.")
    rest, parameters = text, {}
    if not os.path.lexists(text) and (match := _WITH_PARAMETERS.fullmatch(text)):
        rest, parameters = match["rest"], _parse_parameters(match["parameters"], text)
    label, equals, target = ("", "", rest) if os.path.lexists(rest) else rest.rpartition("=")
    if not target.strip() or (equals and not label.strip()):
        raise InputError(
            f"'{typed}' is not an entrant. Write a strategy's name or a plug-in's path, as in "
            "blocking, ./mine.py or calm=line-value:attack=0.2."
        )
    return EntrantText(check_name(label.strip() or text), target.strip(), parameters)


def check_name(name: str) -> str:
    """The name, if results can show it."""
    if not name.isprintable():
        raise InputError(f"The entrant {name!r} holds a character that cannot be shown. Remove it.")
    if len(name) > MAX_NAME:
        raise InputError(
            f"The name '{name[:40]}…' is longer than {MAX_NAME} characters. "
            "Put a short label before it, as in mine=…"
        )
    return name


def _parse_parameters(text: str, entrant: str) -> dict[str, str]:
    parameters: dict[str, str] = {}
    for item in filter(str.strip, text.split(",")):
        name, equals, value = (part.strip() for part in item.partition("="))
        if not (name and equals):
            raise InputError(
                f"In '{entrant}', '{item}' is not a parameter. Write name=value with commas "
                "between, and a point in decimals: attack=0.2,defend=1."
            )
        if name in parameters:
            raise InputError(f"In '{entrant}', {name} is given twice. Keep one.")
        parameters[name] = value
    return parameters


def with_parameters(target: str, parameters: Mapping[str, str]) -> str:
    """An entrant as it would be typed."""
    settings = ",".join(f"{name}={value}" for name, value in parameters.items())
    return f"{target}:{settings}" if settings else target


def known_game(name: str) -> str:
    """A game's name as someone typed it, unless there is no such game."""
    if name.lower() not in game_names():
        raise InputError(f"There is no game '{name}'. {suggest(name, game_names())}")
    return name.lower()


@cache
def installed(file: str, game: str) -> Source | None:
    """The code of the bundled strategy in a file of this name, if there is one."""
    return next(
        (read_source(it) for it in find_game(game).bundled().values() if it.name == file), None
    )


def find_source(entrant: EntrantText, game: str) -> Source:
    """The code that an entrant names."""
    if entrant.is_path:
        return read_source(user_path(entrant.target, "A plug-in"))
    name = entrant.bundled_name
    if path := find_game(game).bundled().get(name):
        return read_source(path)
    raise InputError(f"There is no strategy '{entrant.target}'{_hint(entrant.target, name, game)}")


def _hint(typed: str, name: str, game: str) -> str:
    if ":" in name:
        return ". Parameters need values, as in line-value:attack=0.2,defend=1."
    for other in game_names():
        if name in find_game(other).bundled():
            titles = find_game(game).title, find_game(other).title
            names = ", ".join(find_game(game).bundled())
            return f" for {titles[0]}; it plays {titles[1]}. Choose from {names}."
    for path in (typed, f"{typed}.py"):
        if Path(path[:255]).exists():
            return f". To enter the plug-in of that name, write ./{path}"
    return f". {suggest(name, find_game(game).bundled())} `seqsim strategies` lists them."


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
    return any(entrant.bundled_name in find_game(game).bundled() for game in game_names())
