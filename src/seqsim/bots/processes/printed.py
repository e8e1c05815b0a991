"""What a bot's process prints, which it appends to a file and so never has to wait."""

import os
import threading
from pathlib import Path

from seqsim.bots.limits import SCRATCH_BYTES
from seqsim.rules.text import as_shown

_BYTES_KEPT = 1 << 16
_FLOOD_BYTES = SCRATCH_BYTES // 8
_MARK = b"\0"  # Over the first byte that was taken. A bot that opens /dev/stderr anew wipes it.
_LAST_LINES = 20  # Enough for a stack trace to keep its first line.
_LONGEST_LINE = 200


class Printed:
    """Of a flood, only the start and the end are kept."""

    def __init__(self, path: Path, folder: Path) -> None:
        self.path, self._folder = path, folder
        self.file = os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND)
        self._own = path.open("r+b", buffering=0)
        self._last = self._news = b""
        self._taken, self._lock = 0, threading.Lock()

    def drain(self) -> None:
        """Takes in what is new. The file is seldom emptied, as that loses what comes meanwhile."""
        if not (size := os.lseek(self.file, 0, os.SEEK_END)):
            return
        with self._lock:
            file, end = self._own, b""
            file.seek(0)
            file.seek(self._taken if file.read(1) == _MARK else 0)
            if not (start := file.read(_BYTES_KEPT)):
                return
            if len(start) == _BYTES_KEPT:
                file.seek(max(size - _BYTES_KEPT, file.tell()))
                end = file.read(_BYTES_KEPT)
            self._last = (self._last + start + end)[-_BYTES_KEPT:]
            self._news, self._taken = (self._news + start)[:_BYTES_KEPT], file.tell()
            file.seek(0)
            file.truncate() if size > _FLOOD_BYTES else file.write(_MARK)

    def close(self) -> None:
        """What has been drained can still be read."""
        self._own.close()
        os.close(self.file)

    def news(self) -> str:
        """What has been drained since this was last asked."""
        if not self._news:
            return ""
        with self._lock:
            news, self._news = self._news, b""
        return self._text(news)

    def lines(self) -> list[str]:
        """The last lines of all, cut to a length that a message can hold."""
        return [shown(line) for line in self._text(self._last).splitlines() if line.strip()]

    def last_words(self) -> str:
        """The end of a message about a fault."""
        lines = self.lines()[-_LAST_LINES:]
        return "\n  ".join(["\nIts last words:", *lines]) if lines else ""

    def _text(self, data: bytes) -> str:
        text = as_shown(data.decode(errors="replace"))
        return text.replace(f"{self._folder}{os.sep}", "")


def shown(line: str, longest: int = _LONGEST_LINE) -> str:
    """A bot's line in a form that is short, and safe to print."""
    start = line[:longest].expandtabs(4).rstrip()
    safe = "".join(each if each.isprintable() else "\ufffd" for each in start)
    return safe + "…" * (len(line) > longest)
