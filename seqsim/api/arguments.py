"""Lists as a Python caller gives them, made into what the commands would have been given."""

import os
from collections.abc import Iterable, Mapping, Set

from seqsim.plugins.entrant_text import entrant_texts
from seqsim.rules.python_values import wrong_type


def entrant_list(given: object, argument: str) -> list[str]:
    """Entrants as they would be typed, from one, several, or a dictionary by label."""
    if given is None:
        return []
    if isinstance(given, Mapping):
        if not all(isinstance(label, str) for label in given):
            raise wrong_type(argument, "a dictionary whose keys are labels, as text", given)
        typed = entrant_texts(given.values())
        return [f"{label}={text}" for label, text in zip(given, typed, strict=True)]
    if isinstance(given, str | os.PathLike) or callable(given):
        return entrant_texts([given])  # type: ignore[list-item]
    if isinstance(given, bytes) or not isinstance(given, Iterable):
        raise wrong_type(argument, "a strategy's name, a path, or a list of those", given)
    typed = entrant_texts(given)
    return sorted(typed) if isinstance(given, Set) else typed  # A set's order differs by process.


def card_list(given: object, argument: str) -> str | list[str]:
    """Cards as one text, or as a list of names."""
    if isinstance(given, str):
        return given
    if isinstance(given, Iterable) and not isinstance(given, Mapping):
        cards = list(given)
        if all(isinstance(card, str) for card in cards):
            return sorted(cards) if isinstance(given, Set) else cards
    raise wrong_type(argument, "the names of cards, as in '7H JD' or ['7H', 'JD']", given)
