"""Turns the values that a Python caller has at hand into those that a file would hold."""

import reprlib
from collections.abc import Mapping, Sequence, Set
from numbers import Integral
from typing import Any

from seqsim.errors import InputError

_DEEPEST_NESTING = 4
_MOST_ITEMS = 2000


def plain(value: Any, argument: str, depth: int = 0) -> Any:
    """Lists for tuples and arrays, Python's numbers for NumPy's, and text for a table's keys."""
    if hasattr(value, "to_numpy"):  # A frame, of Polars or pandas.
        value = value.to_numpy()
    is_array = hasattr(value, "tolist") and hasattr(value, "size")
    if isinstance(value, str | bytes) or not (
        is_array or isinstance(value, Mapping | Sequence | Set)
    ):
        return value
    if depth > _DEEPEST_NESTING or (value.size if is_array else len(value)) > _MOST_ITEMS:
        raise InputError(
            f"{argument} is too large or too deeply nested. Check that it is the right value."
        )
    if is_array:
        return plain(value.tolist(), argument, depth)
    if isinstance(value, Mapping):
        return {str(key): plain(item, argument, depth + 1) for key, item in value.items()}
    return [plain(item, argument, depth + 1) for item in value]


def is_list_of(kind: type, value: object) -> bool:
    """Whether it is a list with something in it, all of one kind."""
    return isinstance(value, list) and bool(value) and all(isinstance(each, kind) for each in value)


def wrong_type(argument: str, wanted: str, value: object) -> InputError:
    """The refusal of an argument."""
    return InputError(f"{argument} must be {wanted}, not {reprlib.repr(value)}.")


def whole_number(value: object, argument: str) -> int:
    """From Python, "4", 4.0 or True can arrive where the command line would make an integer."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise wrong_type(argument, "a whole number", value)
    return int(value)


def switch(value: object, argument: str) -> bool:
    """An option that is on or off. Text is refused, since "no" would count as on."""
    if plain(value, argument) not in (True, False, None):
        raise wrong_type(argument, "True or False", value)
    return bool(value)
