"""Lists and describes strategies, and starts a new one."""

import keyword
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from seqsim.bots.definition import Definition, value_text
from seqsim.bots.entrants import known_game
from seqsim.bots.programs.manifest import starter
from seqsim.errors import InputError
from seqsim.files import user_path
from seqsim.games.rulebook import DEFAULT_EDITION, first_edition
from seqsim.games.spec import find_game, game_names
from seqsim.wording import command


class Strategy(NamedTuple):
    """A strategy as its code describes it."""

    name: str
    definition: Definition

    @property
    def game_title(self) -> str:
        """What it plays."""
        return find_game(self.definition.game).title

    @property
    def parameters(self) -> dict[str, str]:
        """The default of each of its own parameters, as it would be typed."""
        return {name: value_text(value) for name, value in self.definition.parameters.items()}

    @property
    def habits(self) -> list[tuple[str, str, str]]:
        """The name, default and meaning of each parameter that the engine acts on."""
        game, defaults = find_game(self.definition.game), self.definition.habits
        return [
            *((name, value_text(it), game.habits[name].meaning) for name, it in defaults.items()),
            *((name, "the rules'", it.meaning) for name, it in game.handicaps.items()),
        ]

    def summary(self) -> dict[str, Any]:
        """Its part of `seqsim strategies --json`."""
        definition = self.definition
        return {
            "name": self.name,
            "game": definition.game,
            "description": definition.description,
            "form": "program"
            if definition.is_program
            else "picker"
            if definition.picks
            else "scorer",
            "compiled": definition.compiled,
            "parameters": definition.parameters,
            "engine_parameters": definition.habits,
        }


def bundled_names() -> set[str]:
    """The names of all games' bundled strategies. None is loaded."""
    return {name for game in game_names() for name in find_game(game).bundled()}


def list_strategies() -> list[Strategy]:
    """Every bundled strategy, game by game."""
    games = sorted(game_names(), key=lambda game: find_game(game).bundled_folder)
    return [describe_strategy(name, game) for game in games for name in find_game(game).bundled()]


def describe_strategy(entrant: str, game: str, trust: bool | None = None) -> Strategy:
    """What an entrant declares. `game` says whose bundled strategy a name means."""
    from seqsim.bots.by_hand import read_definition  # Only this needs the compiler.

    return Strategy(entrant, read_definition(entrant, known_game(game), trust))


def new_strategy(name: str, game: str, language: str | None = None) -> tuple[Path, list[str]]:
    """Writes a short working plug-in, unless there is one, and gives commands to try it.

    It is NAME.py, or with a language a program in the folder NAME.
    """
    edition = first_edition(known_game(game))
    rules = ["--rules", edition] if edition != DEFAULT_EDITION else []
    if language is None:
        path = _write_function(name, known_game(game))
        entrant, rules_to_check = str(path), []
    else:
        path = _write_program(name, language)
        entrant, rules_to_check = f"{path}{os.sep}", rules
    trials = [
        ("strategies", "check", entrant, *rules_to_check),
        ("match", entrant, "greedy", *rules),
    ]
    return path, [command(*words) for words in trials]


def _write_function(name: str, game: str) -> Path:
    path = user_path(name if name.lower().endswith(".py") else f"{name}.py", "NAME")
    _check_name(name, path.stem if path.suffix.lower() == ".py" else "")
    template = find_game(game).starter
    code = template.format(name=_function_name(path.stem, template))
    with _writing(path), path.open("x", encoding="utf-8") as file:
        file.write(code)
    return path


def _write_program(name: str, language: str) -> Path:
    path, source = user_path(name, "NAME"), starter(language)
    _check_name(name, path.name)
    with _writing(path):
        path.mkdir()
        source.write_to(path)
    return path


def _check_name(typed: str, name: str) -> None:
    if not re.fullmatch(r"\w[\w .-]*", name):
        raise InputError(f"'{typed}' is not a name for a bot. Use letters, digits, - and _.")


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield
    except FileExistsError as error:
        raise InputError(f"{error.filename} already exists. Choose another name.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None


def _function_name(stem: str, template: str) -> str:
    name = re.sub(r"\W", "_", stem)
    is_taken = keyword.iskeyword(name) or name in re.findall(r"\w+", template)
    return name if name.isidentifier() and not is_taken else "my_bot"
