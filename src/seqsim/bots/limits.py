"""What a bot that is not bundled is held to."""

import os
import re
from typing import NamedTuple

from seqsim.errors import InputError

TRUST_VARIABLE = "SEQSIM_TRUST"
DEFAULT_MEMORY = 2 * 2**30
BUILD_SECONDS = 600.0
COMPILE_SECONDS = 180.0
SCRATCH_BYTES = 2**28
BUILD_BYTES = 2**31
MOST_PROCESSES = 32
MOST_THREADS = 512

_LEAST_TIME_TO_START = 10.0
_MOVES_WORTH_OF_STARTING = 3
_LEAST_MEMORY, _MOST_MEMORY = 2**24, 2**50
_SIZE = re.compile(r"(\d{1,16}(?:\.\d{1,6})?) ?(?:([kmgt])i?)?b?")


class Limits(NamedTuple):
    """The defaults are for a game that is stepped by hand."""

    move: float = 60.0  # Seconds.
    start: float = 60.0  # For loading, and for a process's first move.
    memory: int = DEFAULT_MEMORY
    trust: bool = False  # Whether it goes without the sandbox.
    own_work: bool = False  # Whether it is kept from seqsim's own players and model.


def usual_start_limit(time_limit: float) -> float:
    """The start limit where none is given."""
    return max(_MOVES_WORTH_OF_STARTING * time_limit, _LEAST_TIME_TO_START)


def is_trusted(given: bool | None) -> bool:
    """What a `trust` argument comes to. Without one, the environment says."""
    if given is not None:
        if not isinstance(given, bool):
            raise InputError(f"trust must be True or False, not {given!r}.")
        return given
    typed = os.environ.get(TRUST_VARIABLE, "").strip().lower()
    if typed not in ("", "0", "false", "1", "true"):
        raise InputError(f"{TRUST_VARIABLE} must be 1 or 0, not '{typed}'.")
    return typed in ("1", "true")


def parse_size(typed: int | str) -> int:
    """Bytes, from a number of them or from text such as 500M."""
    match = _SIZE.fullmatch(str(typed).strip().lower())
    size = int(float(match[1]) * 1024 ** " kmgt".index(match[2] or " ")) if match else 0
    if not _LEAST_MEMORY <= size <= _MOST_MEMORY:
        raise InputError(
            f"--memory-limit must be a size from 16M up, such as 500M or 2G, not '{typed}'."
        )
    return size


def size_text(size: int) -> str:
    """A size as it would be typed."""
    return f"{size // 2**30}G" if size % 2**30 == 0 else f"{size / 2**20:g}M"
