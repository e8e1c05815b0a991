"""The rules that come with seqsim."""

import tomllib
from functools import cache
from pathlib import Path

from seqsim.errors import InputError, suggest
from seqsim.games.spec import find_game, game_names
from seqsim.rules.building import build_rules
from seqsim.rules.model import Rules
from seqsim.rules.toml_file import without_format

DEFAULT_EDITION = "classic"


def editions() -> dict[str, Path]:
    """The file of every edition of every game, the default first."""
    paths = Path(__file__).parent.glob("*/editions/*.toml")
    ordered = sorted(paths, key=lambda path: (path.stem != DEFAULT_EDITION, path.stem))
    return {path.stem: path for path in ordered}


@cache
def load_edition(name: str) -> Rules:
    """The rules of one of `editions`."""
    keys = without_format(tomllib.loads(editions()[name].read_text(encoding="utf-8")))
    if "base" in keys:
        keys = load_edition(keys.pop("base")).as_keys() | keys
    return build_rules(rules_type(keys["game"]), keys)


def editions_of(game: str) -> list[Rules]:
    """The rules of each edition of a game, the usual one first."""
    folder = find_game(game).editions_folder
    return [load_edition(name) for name, path in editions().items() if folder in path.parents]


def first_edition(game: str) -> str:
    """The name of a game's usual rules."""
    return editions_of(game)[0].name


def rules_type(game: object) -> type[Rules]:
    """The class of a game's rules."""
    if not isinstance(game, str) or game not in game_names():
        raise InputError(f"There is no game '{game}'. {suggest(str(game), game_names())}")
    return find_game(game).rules_type
