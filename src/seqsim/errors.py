"""The two ways in which seqsim says no."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

_MOST_CHOICES_LISTED = 16


class InputError(ValueError):
    """Something that the user gave cannot be used. The message names the cause and the fix."""


class RunError(RuntimeError):
    """A run could not go on. Its finished games are kept."""


def suggest(typed: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or lists them if none is near."""
    by_folded_name = {choice.casefold(): choice for choice in choices}
    nearest = difflib.get_close_matches(typed.casefold(), by_folded_name, n=1)
    if nearest:
        return f"Did you mean '{by_folded_name[nearest[0]]}'?"
    names = sorted(by_folded_name.values())
    more = ", …" if len(names) > _MOST_CHOICES_LISTED else "."
    return f"Choose from {', '.join(names[:_MOST_CHOICES_LISTED])}{more}"


@contextmanager
def blaming(place: object) -> Iterator[None]:
    """Starts the message of a refusal with the file, key or value that led to it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
