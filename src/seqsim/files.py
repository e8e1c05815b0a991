"""Files that users name, written so that a reader, or a crash, never meets half of one."""

import os
import reprlib
import secrets
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from seqsim.errors import InputError, RunError

if TYPE_CHECKING:
    from seqsim.runs.folder import RunFolder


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


if sys.platform != "win32":
    import fcntl

PathLike = str | os.PathLike[str]

PARTIAL_SUFFIX = ".partial"

_LONGEST_READ = 5.0  # Seconds.
_MOMENT = 0.2
_TRY_EVERY = 0.02


def write_whole(path: Path, content: bytes) -> None:
    """Writes a file under another name, and renames it into place once it is on the disk."""
    with whole_file(path) as file:
        file.write(content)


@contextmanager
def whole_file(path: Path, may_replace: bool = True) -> Iterator[BinaryIO]:
    """The same for a file that is written in parts. One that may not be replaced is an OSError."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{secrets.token_hex(8)}{PARTIAL_SUFFIX}")
    try:
        with partial.open("xb") as file:
            _claim(file)
            yield file
            file.flush()
            os.fsync(file.fileno())
        if not may_replace:
            path.touch(exist_ok=False)
        _between_readers(lambda: partial.replace(path))
    finally:
        partial.unlink(missing_ok=True)


def clear_partials(folder: Path) -> None:
    """Removes what killed commands were writing there. A live one holds a lock on its file."""
    for partial in folder.glob(f".{'[0-9a-f]' * 16}{PARTIAL_SUFFIX}"):
        with suppress(OSError):
            with partial.open("rb") as file:
                # It is unlocked for a moment after it is made, and before it is renamed.
                is_left = _claim(file) and time.time() - partial.stat().st_mtime > _MOMENT
            if is_left:
                partial.unlink()


def _claim(file: BinaryIO) -> bool:
    """Windows needs no lock, since it removes no file that is open."""
    try:
        if sys.platform != "win32":
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:  # Some file systems have no locks.
        return not isinstance(error, BlockingIOError)
    return True


def remove(path: Path) -> None:
    """Removes a file, if it is there."""
    _between_readers(lambda: path.unlink(missing_ok=True))


def _between_readers(change: Callable[[], object]) -> None:
    """Replaces or removes a file, which Windows refuses while anyone has it open."""
    deadline = time.monotonic() + _LONGEST_READ
    while sys.platform == "win32" and time.monotonic() < deadline:
        with suppress(PermissionError):
            change()
            return
        time.sleep(_TRY_EVERY)
    change()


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
