"""Finds an entrant's code: at its path, or by name among the bundled strategies."""

from functools import cache
from importlib import resources
from pathlib import Path

from seqsim.errors import InputError, suggest
from seqsim.games.spec import find_game, game_names
from seqsim.paths import user_path
from seqsim.plugins.entrant_text import EntrantText
from seqsim.plugins.source import Source, read_source


def known_game(name: str) -> str:
    """A game's name as someone typed it, unless there is no such game."""
    if name.lower() not in game_names():
        raise InputError(f"There is no game '{name}'. {suggest(name, game_names())}")
    return name.lower()


def bundled(game: str) -> dict[str, Path]:
    """The file of each of a game's bundled strategies, by name."""
    folder = Path(str(resources.files("seqsim.bundled")), find_game(game).bundled_folder)
    return {path.stem.replace("_", "-"): path for path in sorted(folder.glob("[!_]*.py"))}


@cache
def installed(file: str, game: str) -> Source | None:
    """The code of the bundled strategy in a file of this name, if there is one."""
    return next((read_source(it) for it in bundled(game).values() if it.name == file), None)


def find_source(entrant: EntrantText, game: str) -> Source:
    """The code that an entrant names."""
    if entrant.is_path:
        return read_source(user_path(entrant.target, "A plug-in"))
    name = entrant.bundled_name
    if path := bundled(game).get(name):
        return read_source(path)
    raise InputError(f"There is no strategy '{entrant.target}'{_hint(entrant.target, name, game)}")


def _hint(typed: str, name: str, game: str) -> str:
    if ":" in name:
        return ". Parameters need values, as in line-value:attack=0.2,defend=1."
    for other in game_names():
        if name in bundled(other):
            titles = find_game(game).title, find_game(other).title
            return (
                f" for {titles[0]}; it plays {titles[1]}. Choose from {', '.join(bundled(game))}."
            )
    for path in (typed, f"{typed}.py"):
        if Path(path[:255]).exists():
            return f". To enter the plug-in of that name, write ./{path}"
    return f". {suggest(name, bundled(game))} `seqsim strategies` lists them."
