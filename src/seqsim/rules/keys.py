"""Makes rules from their keys, after any typed changes, and puts their faults into plain words."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, get_origin

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from seqsim.arguments import is_list_of
from seqsim.errors import InputError, blaming, suggest
from seqsim.rules.grid import Notation, as_texts, read_grid
from seqsim.rules.model import Rules
from seqsim.rules.text import read_file

_LONGEST_VALUE_QUOTED = 40
_GRID_FILES = (".csv", ".tsv", ".txt", ".xlsx")
_NOTHING = ("", "none", "unlimited")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+")
_OPTIONS_OUTSIDE_RULES = {
    "players": "--players",
    "sides": "--sides",
    "games": "--games",
    "seed": "--seed",
    "base": "--rules",
}
_WANTED = {
    "int_type": "a whole number",
    "int_parsing": "a whole number",
    "int_parsing_size": "a smaller number",
    "int_from_float": "a whole number",
    "finite_number": "a whole number",
    "bool_type": "true or false",
    "bool_parsing": "true or false",
    "string_type": "text in quotes",
    "tuple_type": "a list in square brackets",
    "dict_type": "a table, as in {{ name = 2 }}",
    "literal_error": "{expected}",
    "greater_than_equal": "at least {ge}",
    "less_than_equal": "at most {le}",
    "too_long": "at most {max_length} entries",
    "too_short": "at least {min_length} entries",
    "string_too_long": "at most {max_length} characters",
    "string_too_short": "some text",
}


class BoardError(InputError):
    """The fault is in the key `board`."""


def with_changes(
    model: type[Rules], keys: Mapping[str, Any], changes: Mapping[str, object]
) -> dict[str, Any]:
    """The keys after changes such as `hand=5` or `deck.JD=0`, given as text or as values."""
    changed, seen = dict(keys), set()
    # Whole keys go first, so that a change to a part is never overwritten.
    for typed_key, value in sorted(changes.items(), key=lambda change: "." in change[0]):
        name, dot, entry = typed_key.strip().partition(".")
        key = _known_key(model, name)
        if (key, entry.casefold()) in seen:
            raise InputError(f"{key}{dot}{entry} is given twice. Keep one.")
        seen.add((key, entry.casefold()))
        if key == "board" and isinstance(value, str) and value.casefold().endswith(_GRID_FILES):
            raise InputError(f"board holds the grid itself. For a file, use --board {value}.")
        if dot:
            changed[key] = model.table_with(changed, key, entry, value)
        else:
            changed[key] = _as_value(model.model_fields[key].annotation, value)
    if changed["game"] != keys["game"]:
        raise InputError("game cannot be changed. Choose another game with --rules.")
    return changed


def validated(model: type[Rules], keys: Mapping[str, Any]) -> Rules:
    """The rules that these keys make, or an InputError for their first fault."""
    try:
        return model.model_validate(keys)
    except ValidationError as error:
        kind = BoardError if error.errors()[0]["loc"][:1] == ("board",) else InputError
        raise kind(_explained(model, error.errors())) from None


def check_keys(model: type[Rules], keys: Mapping[str, Any], but: str) -> None:
    """Raises InputError if any key but one is wrong in itself."""
    try:
        model.model_validate(keys)
    except ValidationError as error:
        if faults := [fault for fault in error.errors() if fault["loc"][:1] not in ((), (but,))]:
            raise InputError(_explained(model, faults)) from None


def plain_key(typed: str) -> str:
    """`Turn-Limit` as `turn_limit`. What follows a dot, such as a card's name, stays as it is."""
    name, dot, entry = typed.strip().partition(".")
    return name.casefold().replace("-", "_").replace(" ", "_") + dot + entry


def _known_key(model: type[Rules], typed: str) -> str:
    key = plain_key(typed)
    if key in _OPTIONS_OUTSIDE_RULES and key not in model.model_fields:
        raise InputError(f"{key} is not a rule. Use the option {_OPTIONS_OUTSIDE_RULES[key]}.")
    if key == "handicap":
        raise InputError(
            "A handicap goes with an entrant, as in expert:handicap.hand=4. To give one to a "
            "side, list each side's hand or goal, as in hand=[4,7]."
        )
    if key not in model.model_fields:
        raise InputError(f"There is no rule '{typed}'. {suggest(key, model.model_fields)}")
    return key


def _as_value(annotation: object, value: object) -> object:
    if annotation is str or not isinstance(value, str) or "\n" in value:
        return value
    text = value.strip()
    try:
        parsed = tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        parsed = text
    if not isinstance(parsed, str | int):
        return parsed if isinstance(parsed, list | dict) else text
    if "tuple" not in str(annotation):  # The key takes no list, so a comma separates nothing.
        return text.replace(",", "") if _THOUSANDS.fullmatch(text) else parsed
    if text.casefold() in _NOTHING:
        return []
    if get_origin(annotation) is tuple or "," in text or text.startswith("["):
        listing = text[1:-1] if text[:1] + text[-1:] in ("[]", "()") else text
        items = (item.strip(" \"'") for item in listing.split(","))
        return [item for item in items if item]
    return parsed


def _explained(model: type[Rules], faults: list[ErrorDetails]) -> str:
    fault = _most_telling(fault for fault in faults if fault["loc"][:1] == faults[0]["loc"][:1])
    key = _key_path(fault["loc"])
    if fault["type"] == "value_error":
        cause = str(fault["ctx"]["error"])
        return f"{key}: {cause}" if key else cause
    if fault["type"] == "extra_forbidden":
        return f"There is no rule '{key}'. {suggest(key, model.model_fields)}"
    if fault["type"] == "missing":
        return f"{key} is missing. Add it to the rules."
    given = repr(fault["input"])
    if len(given) > _LONGEST_VALUE_QUOTED:
        given = given[:_LONGEST_VALUE_QUOTED] + "…"
    if fault["type"] in _WANTED:
        return f"{key}: give {_WANTED[fault['type']].format(**fault.get('ctx', {}))}, not {given}."
    return f"{key}: {given} cannot be used. {fault['msg']}."


def _most_telling(faults: Iterable[ErrorDetails]) -> ErrorDetails:
    """A key with two forms fails as both; the form that got further is the one that was meant."""
    return max(faults, key=lambda fault: (len(fault["loc"]), not fault["type"].endswith("_type")))


def _key_path(location: tuple[int | str, ...]) -> str:
    """`hand.2`, without pydantic's labels for the forms of a key or positions in a list."""
    entries = [
        part
        for part in location[1:]
        if isinstance(part, str) and "[" not in part and part not in ("int", "constrained-int")
    ]
    return ".".join([*map(str, location[:1]), *entries])


def build_rules(model: type[Rules], keys: dict[str, Any]) -> Rules:
    """Rules from keys whose board may still be a file, a text, or Python's values."""
    board = keys.get("board")
    if is_list_of(list, board):
        return validated(model, keys | {"board": as_texts(keys["board"])})
    if is_list_of(str, board):
        board = "\n".join(keys["board"])
    if not isinstance(board, str | Path):
        return validated(model, keys)
    check_keys(model, keys, but="board")
    read_cell = model.cell_reader(keys)
    assert read_cell is not None  # Only games with a board have the key.
    text = read_file(board) if isinstance(board, Path) else board
    with blaming(board if isinstance(board, Path) else "board"):
        cells, remarks = read_grid(text, Notation(read_cell))
    return validated(model, keys | {"board": cells}).with_remarks(remarks)
