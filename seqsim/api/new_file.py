"""The single files that users ask for, which never replace another."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from seqsim.errors import InputError, RunError
from seqsim.files import PathLike, clear_partials, whole_file
from seqsim.paths import user_path

if TYPE_CHECKING:
    from seqsim.runs.folder import RunFolder


def new_file(given: PathLike, option: str, folder: "RunFolder | None" = None) -> Path:
    """The path that an option names, if a file can be made there, clear of its run's rows."""
    path = user_path(given, option)
    if os.path.lexists(path):
        raise InputError(f"{path} already exists. Give {option} a new file.")
    parent = next(each for each in path.absolute().parents if os.path.lexists(each))
    if not (parent.is_dir() and os.access(parent, os.W_OK)):
        raise InputError(f"{parent} is not a folder that can be written. Give another {option}.")
    if folder and path.resolve().is_relative_to(folder.games.resolve()):
        raise InputError(f"{folder.games} is only for the run's own rows. Give another {option}.")
    clear_partials(path.parent)
    return path


def write_new_file(path: Path, option: str, content: bytes) -> Path:
    """Writes a file that `new_file` has accepted, whole or not at all."""
    try:
        with whole_file(path, may_replace=False) as file:
            file.write(content)
    except OSError as error:
        raise RunError(
            f"{path} could not be written: {error.strerror}. Mend that, or give another {option}."
        ) from None
    return path
