"""Finds rules by name or path, and applies a user's board and changes to them."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, Union

from seqsim.errors import InputError, suggest
from seqsim.files import PathLike
from seqsim.games.editions import (
    DEFAULT_EDITION,
    editions,
    editions_of,
    first_edition,
    load_edition,
    rules_type,
)
from seqsim.games.rule_differences import describe, with_changes_named
from seqsim.rules.building import build_rules
from seqsim.rules.model import Rules
from seqsim.rules.overrides import BoardError, validated, with_changes
from seqsim.rules.python_values import is_list_of, plain, wrong_type
from seqsim.rules.text import blaming
from seqsim.rules.toml_file import read_keys, without_format

if TYPE_CHECKING:
    from numpy.typing import NDArray

__all__ = [
    "DEFAULT_EDITION",
    "BoardSource",
    "DrawingSource",
    "RulesSource",
    "Settings",
    "describe",
    "editions",
    "first_edition",
    "load_rules",
    "parse_settings",
    "rules_from_json",
]

# An edition's name, a rules file, or the keys of one.
RulesSource: TypeAlias = PathLike | Mapping[str, object]
# A file, a text of several lines, or rows: each a line of text or a list of cells.
BoardSource: TypeAlias = Union[PathLike, Sequence[Sequence[object]], "NDArray[Any]"]
# The same for a position, but a `str` is always the drawing itself.
DrawingSource: TypeAlias = BoardSource
Settings: TypeAlias = Mapping[str, object]

_OLD_BOARD = "The board is still an edition's: give your own with --board, or in the key board."


def load_rules(
    source: RulesSource = DEFAULT_EDITION,
    board: BoardSource | None = None,
    changes: Settings | None = None,
) -> Rules:
    """An edition, a rules file or its keys, with another board and other values if given.

    Rules that no longer match their name get the differences added to it: `classic (hand=5)`.
    """
    if not isinstance(changes, Mapping | None):
        raise wrong_type("settings", "a dictionary such as {'hand': 5}", changes)
    model, keys = _starting_point(source)
    changed = with_changes(model, keys, plain(changes or {}, "settings"))
    if board is not None:
        if "board" not in model.model_fields:
            raise InputError(f"{changed['name']} has no board. Leave out --board.")
        changed["board"] = _board_key(board)
    is_source_alone = not changes and board is None
    with blaming(_place(source)) if is_source_alone else nullcontext():
        try:
            rules = _with_board_noted(build_rules(model, changed))
        except BoardError as error:
            boards = (each.as_keys().get("board") for each in editions_of(changed["game"]))
            if board is not None or changed["board"] not in boards:
                raise
            raise InputError(f"{error} {_OLD_BOARD}") from None
    return with_changes_named(rules, keys, changed)


def parse_settings(settings: Iterable[str]) -> dict[str, object]:
    """`["hand=5"]` as the changes that `load_rules` takes."""
    changes: dict[str, object] = {}
    for setting in settings:
        key, equals, value = (part.strip() for part in setting.partition("="))
        if not (key and equals):
            raise InputError(f"'{setting}' is not a setting. Write KEY=VALUE, as in hand=5.")
        if changes.setdefault(key, value) != value:
            raise InputError(f"{key} is set to both {changes[key]} and {value}. Keep one.")
    return changes


def rules_from_json(data: Mapping[str, Any]) -> Rules:
    """The rules that `model_dump(mode="json")` made this from."""
    if not isinstance(data, Mapping):
        raise InputError("The rules must be a table of keys and values.")
    return validated(rules_type(data.get("game")), data)


def _starting_point(source: object) -> tuple[type[Rules], dict[str, Any]]:
    """The game and the keys that the rules have before any changes."""
    if isinstance(source, str) and (name := source.strip().casefold()) in editions():
        return type(load_edition(name)), load_edition(name).as_keys()
    if isinstance(source, Mapping):
        given, labels = plain(source, "rules"), {}
    elif isinstance(source, str | os.PathLike):
        given = read_keys(_rules_path(source))
        labels = {"name": Path(source).stem, "about": ""}
    else:
        raise wrong_type("rules", "an edition's name, a path or a dictionary of rules", source)
    with blaming(_place(source)):
        given = without_format(given)
        base = _base(given.pop("base", None), given.pop("game", None))
        inherited = base.as_keys() | labels | ({"about": ""} if "name" in given else {})
        return type(base), with_changes(type(base), inherited, given)


def _place(source: RulesSource) -> str:
    return "rules" if isinstance(source, Mapping) else os.fspath(source)


def _rules_path(source: PathLike) -> Path:
    path = Path(source)
    is_bare_name = isinstance(source, str) and not path.suffix and len(path.parts) < 2
    if is_bare_name and not os.path.isfile(path):  # noqa: PTH113 (Path raises on a long name)
        raise InputError(
            f"There is no edition or rules file '{source}'. {suggest(str(source), editions())}"
        )
    return path


def _board_key(board: object) -> object:
    """The argument `board`, as `build_rules` takes it."""
    if isinstance(board, str) and "\n" in board:
        return board
    if isinstance(board, str | os.PathLike) and board:
        return Path(board)
    rows = plain(board, "board")
    if not (is_list_of(list, rows) or is_list_of(str, rows)):
        raise wrong_type("board", "a path or a list of rows", board)
    return rows


def _base(base: object, game: object) -> Rules:
    """The edition that fills in what a file leaves out."""
    if game is not None:
        game = str(game).strip().casefold()
        rules_type(game)
    if base is None:
        return editions_of(game)[0] if game else load_edition(DEFAULT_EDITION)
    name = str(base).strip().casefold()
    if name not in editions():
        raise InputError(f"base: there is no edition '{base}'. {suggest(name, editions())}")
    if game not in (None, load_edition(name).game):
        raise InputError(f"base: {name} is not an edition of {game}. Remove base or game.")
    return load_edition(name)


def _with_board_noted(rules: Rules) -> Rules:
    noted, board = (
        rules.model_copy(update=rules.keys_for_another_board),
        getattr(rules, "board", None),
    )
    if noted == rules:  # Then there is no need to load every edition.
        return rules
    is_an_editions = any(getattr(each, "board", None) == board for each in editions_of(rules.game))
    return rules if is_an_editions else noted
