"""Lists and describes strategies, and starts a new one."""

import keyword
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from seqsim.bots.definition import (
    Definition,
    value_text,
)
from seqsim.bots.entrants import known_game
from seqsim.bots.source import PROGRAM_MAIN, Source, read_folder
from seqsim.errors import InputError, suggest
from seqsim.files import user_path
from seqsim.games.rulebook import DEFAULT_EDITION, first_edition
from seqsim.games.spec import find_game, game_names
from seqsim.kernels.cache import PACKAGE
from seqsim.report.page import Page, Paragraph, Section, TextTable
from seqsim.studies.result import Result
from seqsim.wording import command

_MOST_PARAMETERS_LISTED = 5
_STARTERS = PACKAGE / "bots" / "programs" / "starters"
_OTHER_NAMES = {"js": "javascript", "node": "javascript", "c++": "cpp"}


class Strategy(NamedTuple):
    """A strategy as its code describes it."""

    name: str
    definition: Definition

    def row(self) -> tuple[str, str, str]:
        """Its name, the start of its description, and its first few parameters."""
        shown = [f"{name}={value_text(it)}" for name, it in self.definition.parameters.items()]
        if (more := len(shown) - _MOST_PARAMETERS_LISTED) > 0:
            shown[-more:] = [f"and {more} more"]
        return self.name, self.definition.description.partition("\n\n")[0], " ".join(shown)

    def page(self) -> Page:
        """Its whole description, and every parameter, the engine's too."""
        definition, game = self.definition, find_game(self.definition.game)
        rows = [
            *((name, value_text(it), "") for name, it in definition.parameters.items()),
            *(
                (name, value_text(it), game.habits[name].meaning)
                for name, it in definition.habits.items()
            ),
            *((name, "the rules'", it.meaning) for name, it in game.handicaps.items()),
        ]
        table = TextTable(("Parameter", "Default", "Meaning"), rows, left=(0, 2))
        sections = [
            Section(self.name, list(map(Paragraph, definition.description.split("\n\n")))),
            Section("", [table if rows else Paragraph("It has no parameters.")]),
        ]
        return Page(self.name, [], sections)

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


class Strategies(Result):
    """Every bundled strategy, game by game."""

    def __init__(self) -> None:
        games = sorted(map(find_game, game_names()), key=lambda game: game.bundled_folder)
        self._by_game = {
            it.title: [describe_strategy(name, it.name) for name in it.bundled()] for it in games
        }

    def summary(self) -> dict[str, Any]:
        """The object that `seqsim strategies --json` prints."""
        return {"strategies": [it.summary() for each in self._by_game.values() for it in each]}

    def _page(self) -> Page:
        headers = "Name", "What it does", "Parameters"
        sections = [
            Section(title, [TextTable(headers, [it.row() for it in each], left=(0, 1, 2))])
            for title, each in self._by_game.items()
        ]
        return Page("Strategies", [], sections)

    def _footer(self) -> str:
        return "For one in full: seqsim strategies show NAME"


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


def languages() -> list[str]:
    """Those that have a starter."""
    return sorted(path.parent.name for path in _STARTERS.glob(f"*/{PROGRAM_MAIN}"))


def starter(language: str) -> Source:
    """The files of a program that plays every game."""
    name = _OTHER_NAMES.get(language.lower(), language.lower())
    if name not in languages():
        raise InputError(
            f"There is no starter in '{language}'. {suggest(language, languages())} "
            "Any other language can follow the same protocol."
        )
    files = read_folder(_STARTERS / name, PROGRAM_MAIN).files
    if sys.platform == "win32":
        files[PROGRAM_MAIN] = files[PROGRAM_MAIN].replace(b'"python3"', b'"python"')
    return Source(PROGRAM_MAIN, files)
