"""Reads an entrant as it is typed: `[label=]name-or-path[:parameter=value,…]`."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from seqsim.errors import InputError
from seqsim.files import PathLike
from seqsim.plugins.source import local_name, spelled

Entrants = PathLike | Iterable[PathLike]

MAX_NAME = 400
_WITH_PARAMETERS = re.compile(r"(?P<rest>.*):(?P<parameters>\s*[^\W\d][\w.-]*\s*=.*)", re.DOTALL)


@dataclass(frozen=True)
class EntrantText:
    """An entrant as typed, in its parts."""

    name: str  # What results call it.
    target: str  # A strategy's name or a plug-in's path.
    parameters: dict[str, str]

    @property
    def bundled_name(self) -> str:
        """The target as bundled strategies are listed."""
        return self.target.lower().replace("_", "-")

    @property
    def is_path(self) -> bool:
        """Whether the target is a plug-in's path rather than a bundled strategy's name."""
        return self.target.lower().endswith(".py") or "/" in self.target or "\\" in self.target


def entrant_texts(entrants: Entrants) -> list[str]:
    """Entrants as they would be typed."""
    several = (
        [entrants] if isinstance(entrants, str | os.PathLike) or callable(entrants) else entrants
    )
    texts = []
    for entrant in several:
        if not isinstance(entrant, str | os.PathLike):
            raise InputError(
                f"An entrant is a name or a path, not {entrant!r}. A run keeps a copy of each "
                "entrant's file, so save the strategy as one (in a notebook: %%writefile mine.py)."
            )
        text = spelled(os.fspath(entrant))
        is_bare_folder = isinstance(entrant, os.PathLike) and Path(local_name(text)).is_dir()
        texts.append(text + os.sep if is_bare_folder else text)
    return texts


def parse_entrant(typed: str) -> EntrantText:
    """Splits an entrant into its parts, without looking for the strategy."""
    text = spelled(typed).strip()
    if len(text) > MAX_NAME * 10:
        raise InputError(f"An entrant is {len(text):,} characters long. Shorten it.")
    rest, parameters = text, {}
    if not _exists(text) and (match := _WITH_PARAMETERS.fullmatch(text)):
        rest, parameters = match["rest"], _parse_parameters(match["parameters"], text)
    label, equals, target = ("", "", rest) if _exists(rest) else rest.rpartition("=")
    if not target.strip() or (equals and not label.strip()):
        raise InputError(
            f"'{typed}' is not an entrant. Write a strategy's name or a plug-in's path, as in "
            "blocking, ./mine.py or calm=line-value:attack=0.2."
        )
    return EntrantText(check_name(label.strip() or text), target.strip(), parameters)


def _exists(text: str) -> bool:
    try:
        return os.path.lexists(local_name(text))
    except UnicodeError:
        return False


def check_name(name: str) -> str:
    """The name, if results can show it."""
    if not name.isprintable():
        raise InputError(f"The entrant {name!r} holds a character that cannot be shown. Remove it.")
    if len(name) > MAX_NAME:
        raise InputError(
            f"The name '{name[:40]}…' is longer than {MAX_NAME} characters. "
            "Put a short label before it, as in mine=…"
        )
    return name


def _parse_parameters(text: str, entrant: str) -> dict[str, str]:
    parameters: dict[str, str] = {}
    for item in filter(str.strip, text.split(",")):
        name, equals, value = (part.strip() for part in item.partition("="))
        if not (name and equals):
            raise InputError(
                f"In '{entrant}', '{item}' is not a parameter. Write name=value with commas "
                "between, and a point in decimals: attack=0.2,defend=1."
            )
        if name in parameters:
            raise InputError(f"In '{entrant}', {name} is given twice. Keep one.")
        parameters[name] = value
    return parameters


def with_parameters(target: str, parameters: Mapping[str, str]) -> str:
    """An entrant as it would be typed."""
    settings = ",".join(f"{name}={value}" for name, value in parameters.items())
    return f"{target}:{settings}" if settings else target
