"""Writing files so that a reader, or a crash, never meets half of one."""

import os
import secrets
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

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
