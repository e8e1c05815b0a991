"""Finds rules by name or path, and applies a user's board and changes to them."""

import os
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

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
from seqsim.rules.overrides import BoardError, blaming, validated, with_changes
from seqsim.rules.toml_file import read_keys

__all__ = [
    "DEFAULT_EDITION",
    "describe",
    "editions",
    "first_edition",
    "load_rules",
    "parse_settings",
    "rules_from_json",
]

_OLD_BOARD = "The board is still an edition's: give your own with --board, or in the key board."


def load_rules(
    source: PathLike = DEFAULT_EDITION,
    board: PathLike | None = None,
    changes: Mapping[str, object] | None = None,
) -> Rules:
    """An edition or a rules file, with another board and other values if given.

    Rules that no longer match their name get the differences added to it: `classic (hand=5)`.
    """
    if not isinstance(changes or {}, Mapping):
        raise InputError(f"settings must be a dictionary such as {{'hand': 5}}, not {changes!r}.")
    source = source if isinstance(source, str) else Path(source)
    edition = source.strip().casefold() if isinstance(source, str) else ""
    if edition in editions():
        model, keys = type(load_edition(edition)), load_edition(edition).as_keys()
    else:
        model, keys = _from_file(_rules_path(source))
    changed = with_changes(model, keys, changes or {})
    with nullcontext() if changes or board or edition in editions() else blaming(source):
        try:
            rules = _with_board_noted(build_rules(model, changed, Path(board) if board else None))
        except BoardError as error:
            boards = (each.as_keys().get("board") for each in editions_of(changed["game"]))
            if board or changed["board"] not in boards:
                raise
            raise InputError(f"{error} {_OLD_BOARD}") from None
    return with_changes_named(rules, keys, changed | {"board": None} if board else changed)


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


def _rules_path(source: str | Path) -> Path:
    path = Path(source)
    is_bare_name = isinstance(source, str) and not path.suffix and len(path.parts) < 2
    if is_bare_name and not os.path.isfile(path):  # noqa: PTH113 (Path raises on a long name)
        raise InputError(
            f"There is no edition or rules file '{source}'. {suggest(str(source), editions())}"
        )
    return path


def _from_file(path: Path) -> tuple[type[Rules], dict[str, Any]]:
    given = read_keys(path)
    with blaming(path):
        base = _base(given.pop("base", None), given.pop("game", None))
        inherited = base.as_keys() | {"name": path.stem, "about": ""}
        return type(base), with_changes(type(base), inherited, given)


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
    board = getattr(rules, "board", None)
    if any(getattr(edition, "board", None) == board for edition in editions_of(rules.game)):
        return rules
    return rules.model_copy(update=rules.keys_for_another_board)
