"""What a bot prints. It goes to a file, so the bot never waits, and its silence is cheap to see."""

import os
import threading
from pathlib import Path

from seqsim.rules.text import as_shown

_BYTES_KEPT = 1 << 16
_LAST_LINES = 20  # Enough for a stack trace to keep its first line.
_LONGEST_LINE = 200


class Printed:
    """The file is emptied as it is read. Of a flood, only the start and the end are kept."""

    def __init__(self, path: Path, folder: Path) -> None:
        self.path, self._folder = path, folder
        self.file = os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND)
        self._last = self._news = b""
        self._lock = threading.Lock()

    def drain(self) -> None:
        """Takes in what the file holds."""
        if size := os.lseek(self.file, 0, os.SEEK_END):
            with self._lock, self.path.open("rb") as file:
                start = file.read(_BYTES_KEPT)
                file.seek(max(size - _BYTES_KEPT, len(start)))
                self._last = (self._last + start + file.read(_BYTES_KEPT))[-_BYTES_KEPT:]
                self._news = (self._news + start)[:_BYTES_KEPT]
                os.ftruncate(self.file, 0)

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
