"""Writing files so that a reader, or a crash, never meets half of one."""

import os
import secrets
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

PathLike = str | os.PathLike[str]

PARTIAL_SUFFIX = ".partial"

_LONGEST_READ = 5.0  # Seconds.
_TRY_EVERY = 0.02


def write_whole(path: Path, content: bytes) -> None:
    """Writes a file under another name, and renames it into place once it is on the disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{secrets.token_hex(8)}{PARTIAL_SUFFIX}")
    try:
        with partial.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        _between_readers(lambda: partial.replace(path))
    finally:
        partial.unlink(missing_ok=True)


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
