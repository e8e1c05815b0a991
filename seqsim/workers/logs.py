"""`run.log`: what the workers did, and what strategies printed."""

import io
import logging
import os
import queue
import sys
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from logging.handlers import QueueHandler
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from multiprocessing_logging import MultiProcessingHandler

from seqsim.plugins.notices import NOTICE

PRINTED = "seqsim.printed"
MOST_PRINTED = 200_000  # Characters of strategies' output that a command logs.
_MOST_HELD = 10_000
_LONGEST_LINE = 2_000
_LINE_OVERHEAD = 50
_STANDARD_ERROR = 2


class RunLog(logging.Handler):
    """Holds records until there is a file for them. Failing to log never stops a run."""

    def __init__(self) -> None:
        super().__init__()
        self.setFormatter(logging.Formatter("%(asctime)s %(processName)s: %(message)s"))
        self.on_printed: Callable[[str], None] | None = None
        self.on_notice: Callable[[str], None] | None = None
        self._path: Path | None = None
        self._held: deque[str] = deque(maxlen=_MOST_HELD)
        self._writing = threading.Lock()
        self._allowance = _Allowance()

    def write_to(self, path: Path) -> None:
        """Appends to this file from now on."""
        self._path = path

    def note(self, message: str) -> None:
        """Logs something that the main process has to say."""
        self.emit(logging.makeLogRecord({"msg": message, "processName": "main"}))

    def emit(self, record: logging.LogRecord) -> None:
        if record.name == NOTICE and self.on_notice:
            self.on_notice(record.getMessage())
        if record.name == PRINTED:
            if (text := self._allowance.admit(record.getMessage())) is None:
                return
            if self.on_printed:
                self.on_printed(text)
            record.msg, record.args = f"printed: {text}", None
        with self._writing:
            self._held.append(self.format(record) + "\n")
            if self._path:
                with suppress(OSError), self._path.open("ab") as file:
                    file.write("".join(self._held).encode(errors="replace"))
                self._held.clear()


class LogChannel:
    """One end of a worker's own pipe, in the shape of a queue.

    A queue shared by all workers would stay locked if one were killed while writing to it.
    """

    def __init__(self, end: Connection) -> None:
        self._end = end

    def put_nowait(self, record: logging.LogRecord) -> None:
        with suppress(OSError):
            self._end.send(record)

    def get(self, timeout: float | None = None) -> Any:
        if not self._end.poll(timeout):
            raise queue.Empty
        return self._end.recv()

    def qsize(self) -> int:
        return int(self._end.poll())

    def close(self) -> None:
        self._end.close()

    def join_thread(self) -> None:
        """There is no thread: a record is in the pipe before `put_nowait` returns."""


class LogReceiver(MultiProcessingHandler):  # type: ignore[misc]
    """Hands the records of one worker to a handler in this process."""

    def __init__(self, channel: LogChannel, sink: logging.Handler) -> None:
        self._channel = channel
        super().__init__("seqsim-worker-log", sink)

    @property
    def queue(self) -> LogChannel:
        return self._channel

    @queue.setter
    def queue(self, unused: Any) -> None:
        unused.close()  # The library's own queue reaches only processes that are forked.


def log_from_worker(channel: LogChannel) -> None:
    """Sends this process's logs and prints to the parent, and shuts off its terminal."""
    # Only our own logger: what a strategy logs goes to its output, and is capped with that.
    own = logging.getLogger("seqsim")
    own.addHandler(QueueHandler(channel))
    own.setLevel(logging.INFO)
    own.propagate = False
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in range(3):
        os.dup2(nowhere, descriptor)
    sys.stdout = sys.stderr = _PrintsToLog()


class _Allowance:
    def __init__(self) -> None:
        self.left = MOST_PRINTED

    def admit(self, line: str) -> str | None:
        if self.left <= 0:
            return None
        self.left -= len(line) + _LINE_OVERHEAD
        return line if self.left > 0 else "(too much was printed; the rest is left out)"


class StrategyOutput(io.TextIOBase):
    """Base of what a worker's strategies have in place of standard output."""

    def close(self) -> None:
        """Stays open, since every strategy prints here."""

    def reconfigure(self, **_: object) -> None:
        """Scripts call this to print any character, which the log takes already."""

    def fileno(self) -> int:
        return _STANDARD_ERROR  # For libraries that write past Python; it leads nowhere.


class _PrintsToLog(StrategyOutput):
    def __init__(self) -> None:
        self._line = ""
        self._allowance = _Allowance()

    def write(self, text: str) -> int:
        if self._allowance.left > 0:
            *whole, rest = (self._line + text).split("\n")
            self._line = rest[:_LONGEST_LINE]
            for line in whole:
                if admitted := self._allowance.admit(line[:_LONGEST_LINE]):
                    logging.getLogger(PRINTED).info("%s", admitted)
        return len(text)
