"""Reads `bot.toml`, which says how a program is built and run, and what it takes."""

import math
import os
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from seqsim.bots.definition import Definition, LoadError, Value, habit_defaults, is_own, table_sizes
from seqsim.bots.entrants import known_game
from seqsim.bots.source import PROGRAM_MAIN
from seqsim.errors import InputError, blaming, suggest
from seqsim.games.rulebook import load_rules
from seqsim.kernels.cache import digest
from seqsim.rules.text import read_file
from seqsim.rules.toml_file import parse_toml

_KEYS = ("command", "build", "game", "players", "events", "description", "parameters", "agent")
_AGENT_HOST = Path(__file__).parents[1] / "course" / "host.py"
_EXAMPLE = 'command = ["node", "bot.js"]'
_SHELL_SIGNS = {"&&", "||", "|", ";", ">", "<", "&"}


@dataclass(frozen=True)
class Program:
    """A plug-in that runs as a process of its own."""

    folder: Path  # The copy of its files, which is named for their hash.
    command: tuple[str, ...]
    build: tuple[str, ...]  # Empty if it needs none.
    wants_events: bool
    definition: Definition
    is_agent: bool = False  # Of the course. Its command lacks the Python that runs it.


def read_program(folder: Path) -> Program:
    """The program in a folder. Nothing is run. Raises LoadError."""
    try:
        text = read_file(folder / PROGRAM_MAIN)
        with blaming(PROGRAM_MAIN):
            keys = _known_keys(
                parse_toml(text, f"Give each key once, on its own line, as in {_EXAMPLE}.")
            )
            if agent := _text("agent", keys):
                defaults = {"parameters": {"python": "", "hand.keep_dead": True}}
                about = {"description": "An agent for the draft game's contest."}
                definition = _definition(defaults | about | {"game": "sequence"}, ())
                return Program(folder, (str(_AGENT_HOST), agent), (), True, definition, True)
            if not any(command := _words("command", keys)):
                raise InputError(f"It has no command. Make its first line one like {_EXAMPLE}.")
            if not isinstance(events := keys.get("events", False), bool):
                raise InputError("events must be true or false, without quotes.")
            build = _words("build", keys)
            return Program(folder, command, build, events, _definition(keys, (*command, *build)))
    except InputError as error:
        raise LoadError(str(error).replace(f"{folder}{os.sep}", "")) from None


def _known_keys(given: dict[str, Any]) -> dict[str, Any]:
    keys: dict[str, Any] = {}
    for key, value in given.items():
        if key.casefold() not in _KEYS:
            raise InputError(f"There is no key '{key}'. {suggest(key, _KEYS)}")
        if key.casefold() in keys:
            raise InputError(f"{key.casefold()} is given twice. Keep one.")
        keys[key.casefold()] = value
    return keys


def _words(key: str, keys: dict[str, Any]) -> tuple[str, ...]:
    words = keys.get(key, [])
    wanted = f"{key} must be a list of words in quotes, as in {_EXAMPLE}."
    if isinstance(words, str):
        try:
            words = shlex.split(words.replace("\\", "\\\\"))  # A backslash is Windows' slash.
        except ValueError:
            raise InputError(wanted) from None
    if not isinstance(words, list) or not all(_is_word(word) for word in words):
        raise InputError(wanted)
    if signs := _SHELL_SIGNS.intersection(words):
        raise InputError(
            f"{key} is not run by a shell, so {min(signs)} means nothing in it. "
            'For a shell, write ["sh", "-c", "the whole line"].'
        )
    return tuple(words)


def _is_word(word: object) -> bool:
    return isinstance(word, str) and "\0" not in word


def _text(key: str, keys: dict[str, Any]) -> str:
    text = keys.get(key, "")
    if not isinstance(text, str):
        raise InputError(f"{key} must be text in quotes.")
    return text.strip()


def _definition(keys: dict[str, Any], words: tuple[str, ...]) -> Definition:
    only_game = _text("game", keys)
    game = known_game(only_game) if only_game else load_rules().game
    defaults = _parameters(keys.get("parameters", {}))
    return Definition(
        game=game,
        compiled=False,
        picks=True,
        description=_text("description", keys),
        parameters={name: it for name, it in defaults.items() if is_own(name)},
        habits=habit_defaults(
            game, {name: it for name, it in defaults.items() if not is_own(name)}
        ),
        players=table_sizes(keys.get("players")),
        outside_files=_outside_files(words),
        is_program=True,
        plays_any_game=not only_game,
    )


def _outside_files(words: tuple[str, ...]) -> str:
    """Enough to tell that a script which a command names by its full path has been edited."""
    paths = [Path(word) for word in words if os.path.isabs(word) and os.path.isfile(word)]  # noqa: PTH113, PTH117
    return digest(*((it.stat().st_size, it.stat().st_mtime_ns) for it in paths)) if paths else ""


def _parameters(defaults: object) -> dict[str, Value]:
    if not isinstance(defaults, dict):
        raise InputError("Write [parameters] on a line, and under it lines such as depth = 2.")
    for group in ("hand", "slip"):  # TOML takes a name such as hand.keep_dead for a table.
        if isinstance(defaults.get(group), dict):
            defaults |= {f"{group}.{name}": it for name, it in defaults.pop(group).items()}
    for name, default in defaults.items():
        if name.casefold() in ("command", "build", "events"):
            raise InputError(f"{name} is under [parameters]. Move it above that line.")
        if not all(map(is_own, name.split("."))):
            raise InputError(f"'{name}' is not a name for a parameter. Use letters, digits and _.")
        is_finite = isinstance(default, float) and math.isfinite(default)
        if not (is_finite or isinstance(default, int | str)):
            raise InputError(f"The default of {name} must be a number, true, false or text.")
    return defaults
