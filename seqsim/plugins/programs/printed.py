"""What a program writes to its standard error. All is read, and only the end is kept."""

import os
import threading
from contextlib import suppress
from pathlib import Path

from seqsim.rules.typography import without_terminal_codes

_BYTES_KEPT = 1 << 16
_LAST_LINES = 20  # Enough for a stack trace to keep its first line.
_LONGEST_LINE = 200
_LONGEST_WAIT = 1.0  # Seconds.
_MARK = b"\0"


class Printed:
    """A pipe, with a thread that keeps it empty. The program writes to `inlet`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        outlet, self.inlet = os.pipe()
        self._last = self._news = b""
        self._lock, self._met_mark = threading.Lock(), threading.Event()
        self._reader = threading.Thread(target=self._read, args=[outlet], daemon=True)
        self._reader.start()

    def __bool__(self) -> bool:
        return bool(self._last)

    def catch_up(self) -> None:
        """Waits until all that has been written so far has been read."""
        self._met_mark.clear()
        with suppress(OSError):
            os.write(self.inlet, _MARK)
            self._met_mark.wait(_LONGEST_WAIT)

    def news(self) -> str:
        """What has come since this was last asked."""
        if not self._news:
            return ""
        with self._lock:
            news, self._news = self._news, b""
        return self._text(news)

    def close(self) -> None:
        """Reads to the end, once the program has gone."""
        os.close(self.inlet)
        self._reader.join(_LONGEST_WAIT)

    def lines(self) -> list[str]:
        """The lines that are kept, cut to a length that a message can hold."""
        return [shown(line) for line in self._text(self._last).splitlines() if line.strip()]

    def last_words(self) -> str:
        """The end of a message about a fault."""
        lines = self.lines()[-_LAST_LINES:]
        return "\n  ".join(["\nIts last words:", *lines]) if lines else ""

    def _text(self, data: bytes) -> str:
        text = without_terminal_codes(data.decode(errors="replace"))
        return text.replace(f"{self._folder}{os.sep}", "")

    def _read(self, outlet: int) -> None:
        with open(outlet, "rb", buffering=0) as pipe:
            while data := pipe.read(_BYTES_KEPT):
                text = data.replace(_MARK, b"")
                with self._lock:
                    self._last = (self._last + text)[-_BYTES_KEPT:]
                    self._news = (self._news + text)[-_BYTES_KEPT:]
                if text != data:
                    self._met_mark.set()


def shown(line: str) -> str:
    """A program's line in a form that is short, and safe to print."""
    start = line[:_LONGEST_LINE].expandtabs(4).rstrip()
    safe = "".join(each if each.isprintable() else "\ufffd" for each in start)
    return safe + "…" * (len(line) > _LONGEST_LINE)
