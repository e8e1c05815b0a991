"""Lists and describes strategies, and starts a new one."""

import keyword
import re
from pathlib import Path
from typing import Any, NamedTuple

from seqsim.errors import InputError
from seqsim.games.editions import DEFAULT_EDITION
from seqsim.games.rulebook import first_edition
from seqsim.games.spec import find_game, game_names
from seqsim.paths import user_path
from seqsim.plugins.definition import Definition, value_text
from seqsim.plugins.finding import bundled, known_game
from seqsim.shell import command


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
            "form": "picker" if definition.picks else "scorer",
            "compiled": definition.compiled,
            "parameters": definition.parameters,
            "engine_parameters": definition.habits,
        }


def bundled_names() -> set[str]:
    """The names of all games' bundled strategies. None is loaded."""
    return {name for game in game_names() for name in bundled(game)}


def list_strategies() -> list[Strategy]:
    """Every bundled strategy, game by game."""
    games = sorted(game_names(), key=lambda game: find_game(game).bundled_folder)
    return [describe_strategy(name, game) for game in games for name in bundled(game)]


def describe_strategy(entrant: str, game: str) -> Strategy:
    """Loads an entrant into this process. `game` says whose bundled strategy a name means."""
    from seqsim.plugins.in_process import read_definition  # Only this needs the compiler.

    return Strategy(entrant, read_definition(entrant, known_game(game)))


def new_strategy(name: str, game: str) -> tuple[Path, list[str]]:
    """Writes NAME.py, a short working plug-in, unless there is one. Gives commands to try it."""
    edition, path = first_edition(known_game(game)), _write_starter(name, known_game(game))
    rules = ["--rules", edition] if edition != DEFAULT_EDITION else []
    trials = [("strategies", "check", path), ("match", path, "greedy", *rules)]
    return path, [command(*words) for words in trials]


def _write_starter(name: str, game: str) -> Path:
    path = user_path(name if name.lower().endswith(".py") else f"{name}.py", "NAME")
    if not re.fullmatch(r"\w[\w .-]*", path.stem) or path.suffix.lower() != ".py":
        raise InputError(f"'{name}' is not a name for a bot. Use letters, digits, - and _.")
    template = find_game(game).starter
    code = template.format(name=_function_name(path.stem, template))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(code)
    except FileExistsError as error:
        raise InputError(f"{error.filename} already exists. Choose another name.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None
    return path


def _function_name(stem: str, template: str) -> str:
    name = re.sub(r"\W", "_", stem)
    is_taken = keyword.iskeyword(name) or name in re.findall(r"\w+", template)
    return name if name.isidentifier() and not is_taken else "my_bot"
