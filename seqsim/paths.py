"""Paths as users give them."""

import os
import reprlib
from pathlib import Path

from seqsim.errors import InputError


def user_path(given: object, argument: str) -> Path:
    """The path that an argument names, in which a leading ~ is the home folder."""
    text = os.fspath(given) if isinstance(given, os.PathLike) else given
    if not isinstance(text, str) or "\0" in text:
        raise InputError(
            f"{argument} must be a path, as text or a Path, not {reprlib.repr(given)}."
        )
    path = Path(os.path.expanduser(text))  # noqa: PTH111 (Path raises on ~ before an unknown name)
    # What is left of ./~ must not be expanded later, by Polars or by a shell.
    return path.absolute() if str(path).startswith("~") else path


def out_folder(given: object) -> Path | None:
    """The folder that `out` names, if it names one."""
    return None if given is None else user_path(given, "out")
