"""Finds rules by name or path, and applies a user's board and changes to them."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from functools import cache
from pathlib import Path
from typing import Any

from seqsim.errors import InputError, suggest
from seqsim.files import PathLike
from seqsim.games.spec import find_game, game_names
from seqsim.rules.board_file import parse_grid, read_grid
from seqsim.rules.model import MAX_NAME, Rules
from seqsim.rules.overrides import blaming, check_keys, validated, with_changes
from seqsim.rules.toml_file import read_keys, toml_value
from seqsim.wording import counted, listed

DEFAULT_EDITION = "classic"

_GAMES_FOLDER = Path(__file__).parent
_LABELS = ("name", "about")
_OLD_BOARD = "The board is still an edition's: give your own with --board, or in the key board."
_LONGEST_VALUE_SHOWN = 24
_MOST_CHANGES_IN_NAME = 3
_CHANGES_IN_NAME = re.compile(r" \((\d+ changes|(another \w+|\w+(\.[^=]+)?=.*?)(, .+)?)\)$")


def editions() -> dict[str, Path]:
    """The file of every edition of every game, the default first."""
    paths = _GAMES_FOLDER.glob("*/editions/*.toml")
    ordered = sorted(paths, key=lambda path: (path.stem != DEFAULT_EDITION, path.stem))
    return {path.stem: path for path in ordered}


def first_edition(game: str) -> str:
    """The name of a game's usual rules."""
    return _editions_of(game)[0].name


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
        model, keys = type(_edition(edition)), _keys_of(_edition(edition))
    else:
        model, keys = _from_file(_rules_path(source))
    changed = with_changes(model, keys, changes or {})
    with nullcontext() if changes or board or edition in editions() else blaming(source):
        try:
            rules = _with_board_noted(_built(model, changed, Path(board) if board else None))
        except InputError as error:
            if board or not _has_outgrown_its_board(changed, str(error)):
                raise
            raise InputError(f"{error} {_OLD_BOARD}") from None
    return _with_honest_name(rules, keys, changed | {"board": None} if board else changed)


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
    return validated(_model(data.get("game")), data)


def describe(rules: Rules) -> str:
    """A few lines on what the rules are, and how they differ from the nearest edition."""
    keys = _keys_of(rules)
    lines = [f"{rules.name}: {rules.about}" if rules.about else rules.name]
    lines.append(f"Players: {listed(rules.player_counts, 'or')}.")
    if "board" in keys:
        lines.append(f"Board: {len(keys['board'])} rows by {len(keys['board'][0])} columns.")
    lines += rules.summary()
    nearest = min(
        _editions_of(rules.game),
        key=lambda edition: (
            len(_differences(keys, _keys_of(edition))),
            edition.name != rules.name,
        ),
    )
    if differences := _differences(keys, _keys_of(nearest)):
        lines.append(f"Differs from {nearest.name} in: {', '.join(differences)}.")
    elif nearest.name != rules.name:
        lines.append(f"Plays the same as {nearest.name}.")
    return "\n".join(lines + rules.notices())


def _model(game: object) -> type[Rules]:
    if not isinstance(game, str) or game not in game_names():
        raise InputError(f"There is no game '{game}'. {suggest(str(game), game_names())}")
    return find_game(game).rules_type


def _keys_of(rules: Rules) -> dict[str, Any]:
    return rules.model_dump(mode="json")


@cache
def _edition(name: str) -> Rules:
    keys = read_keys(editions()[name])
    if "base" in keys:
        keys = _keys_of(_edition(keys.pop("base"))) | keys
    return _built(_model(keys["game"]), keys)


def _editions_of(game: str) -> list[Rules]:
    folder = find_game(game).editions_folder
    return [_edition(name) for name, path in editions().items() if folder in path.parents]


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
        inherited = _keys_of(base) | {"name": path.stem, "about": ""}
        return type(base), with_changes(type(base), inherited, given)


def _base(base: object, game: object) -> Rules:
    """The edition that fills in what a file leaves out."""
    if game is not None:
        game = str(game).strip().casefold()
        _model(game)
    if base is None:
        return _editions_of(game)[0] if game else _edition(DEFAULT_EDITION)
    name = str(base).strip().casefold()
    if name not in editions():
        raise InputError(f"base: there is no edition '{base}'. {suggest(name, editions())}")
    if game not in (None, _edition(name).game):
        raise InputError(f"base: {name} is not an edition of {game}. Remove base or game.")
    return _edition(name)


def _built(model: type[Rules], keys: dict[str, Any], board: Path | None = None) -> Rules:
    """Rules from keys whose board may still be in a file, or be a grid of text."""
    if board is None and not isinstance(keys.get("board"), str):
        return validated(model, keys)
    check_keys(model, keys, but="board")
    read_cell = model.cell_reader(keys)
    if read_cell is None:
        raise InputError(f"{keys['name']} has no board. Leave out --board.")
    if board is not None:
        return validated(model, keys | {"board": read_grid(board, read_cell)})
    with blaming("board"):
        grid = parse_grid(keys["board"], read_cell)
    return validated(model, keys | {"board": grid})


def _has_outgrown_its_board(keys: Mapping[str, Any], fault: str) -> bool:
    """Whether the fault is in a board that the user kept while changing its cards."""
    boards = (_keys_of(edition).get("board") for edition in _editions_of(keys["game"]))
    return fault.startswith("board: ") and keys["board"] in boards


def _with_board_noted(rules: Rules) -> Rules:
    board = getattr(rules, "board", None)
    if any(getattr(edition, "board", None) == board for edition in _editions_of(rules.game)):
        return rules
    return rules.model_copy(update=rules.keys_for_another_board)


def _with_honest_name(rules: Rules, source: Mapping[str, Any], changed: Mapping[str, Any]) -> Rules:
    """Adds to the name whatever differs from the edition or file that goes by it."""
    keys = _keys_of(rules)
    # A printed file's name lists its changes, and may have been edited since.
    name = _CHANGES_IN_NAME.sub("", rules.name)
    if name.casefold() in editions():
        rules = rules.model_copy(update={"name": name})
        differences = _differences(keys, _keys_of(_edition(name.casefold())))
    elif rules.name == source["name"]:
        touched = {key: value for key, value in keys.items() if changed[key] != source[key]}
        differences = _differences(touched, source)
    else:
        differences = []
    if not differences:
        return rules
    if len(differences) > _MOST_CHANGES_IN_NAME:
        differences = [counted(len(differences), "change")]
    name = f"{rules.name} ({', '.join(differences)})"[:MAX_NAME]
    # An edition's sentence about itself may no longer be true.
    is_stale = any(rules.about == edition.about for edition in _editions_of(rules.game))
    return rules.model_copy(update={"name": name, "about": "" if is_stale else rules.about})


def _differences(keys: Mapping[str, Any], reference: Mapping[str, Any]) -> list[str]:
    labels = (*_LABELS, *_model(reference["game"]).keys_for_another_board)
    return [
        _difference(key, value, reference.get(key))
        for key, value in keys.items()
        if key not in labels and value != reference.get(key)
    ]


def _difference(key: str, value: object, before: object) -> str:
    if isinstance(value, dict) and isinstance(before, dict) and value.keys() >= before.keys():
        entries = [entry for entry in value if value[entry] != before.get(entry)]
        if len(entries) <= _MOST_CHANGES_IN_NAME:
            return ", ".join(f"{key}.{entry}={value[entry]}" for entry in entries)
    shown = toml_value(value).replace('"', "").replace(" ", "")
    return f"{key}={shown}" if len(shown) <= _LONGEST_VALUE_SHOWN else f"another {key}"
