"""Finds rules among the editions or in a file, applies a user's changes, and names the result."""

import os
import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, Union

from seqsim.arguments import is_list_of, plain, wrong_type
from seqsim.errors import InputError, blaming, suggest
from seqsim.files import PathLike
from seqsim.games.spec import find_game, game_names
from seqsim.rules.grid import as_texts
from seqsim.rules.keys import BoardError, build_rules, validated, with_changes
from seqsim.rules.model import MAX_NAME, Rules
from seqsim.rules.toml_file import read_keys, toml_value, without_format
from seqsim.wording import counted, listed

if TYPE_CHECKING:
    from numpy.typing import NDArray


DEFAULT_EDITION = "classic"

_LABELS = ("name", "about")
_LONGEST_VALUE_SHOWN = 24
_MOST_CHANGES_IN_NAME = 3
_CHANGES_IN_NAME = re.compile(r" \((\d+ changes|(another \w+|\w+(\.[^=]+)?=.*?)(, .+)?)\)$")


# An edition's name, a rules file, or the keys of one.
RulesSource: TypeAlias = PathLike | Mapping[str, object]
# A file, a text of several lines, or rows: each a line of text or a list of cells.
BoardSource: TypeAlias = Union[PathLike, Sequence[Sequence[object]], "NDArray[Any]"]
# The same for a position, but a `str` is always the drawing itself.
DrawingSource: TypeAlias = BoardSource
Settings: TypeAlias = Mapping[str, object]

_OLD_BOARD = "The board is still an edition's: give your own with --board, or in the key board."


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


def describe(rules: Rules) -> str:
    """A few lines on what the rules are, and how they differ from the nearest edition."""
    keys = rules.as_keys()
    lines = [f"{rules.name}: {rules.about}" if rules.about else rules.name]
    lines.append(f"Players: {listed(rules.player_counts, 'or')}.")
    if "board" in keys:
        lines.append(f"Board: {len(keys['board'])} rows by {len(keys['board'][0])} columns.")
    lines += [*rules.remarks.account, *rules.summary()]
    nearest = min(
        editions_of(rules.game),
        key=lambda edition: (
            len(_differences(keys, edition.as_keys())),
            edition.name != rules.name,
        ),
    )
    if differences := _differences(keys, nearest.as_keys()):
        lines.append(f"Differs from {nearest.name} in: {', '.join(differences)}.")
    elif nearest.name != rules.name:
        lines.append(f"Plays the same as {nearest.name}.")
    return "\n".join(lines + rules.notices())


def differences_in_play(rules: Rules, others: Rules) -> list[str]:
    """What rules have that others of the same game do not, leaving names aside."""
    return _differences(rules.as_keys(), others.as_keys())


def with_changes_named(
    rules: Rules, source: Mapping[str, Any], changed: Mapping[str, Any]
) -> Rules:
    """Adds to the name whatever differs from the edition or file that goes by it."""
    keys = rules.as_keys()
    # A printed file's name lists its changes, and may have been edited since.
    name = _CHANGES_IN_NAME.sub("", rules.name)
    if name.casefold() in editions():
        rules = rules.model_copy(update={"name": name})
        differences = _differences(keys, load_edition(name.casefold()).as_keys())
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
    is_stale = any(rules.about == edition.about for edition in editions_of(rules.game))
    return rules.model_copy(update={"name": name, "about": "" if is_stale else rules.about})


def _differences(keys: Mapping[str, Any], reference: Mapping[str, Any]) -> list[str]:
    labels = (*_LABELS, *rules_type(reference["game"]).keys_for_another_board)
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
    if hasattr(
        board, "columns"
    ):  # A frame that was read from a file may have a row for its header.
        return "\n".join("\t".join(row) for row in as_texts([board.columns, *rows]))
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
