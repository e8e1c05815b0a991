"""`run.log`: what the workers did."""

import logging
import queue
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from logging.handlers import QueueHandler
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from multiprocessing_logging import MultiProcessingHandler

from seqsim.progress import NOTICE

_MOST_HELD = 10_000


class RunLog(logging.Handler):
    """Holds records until there is a file for them. Failing to log never stops a run."""

    def __init__(self) -> None:
        super().__init__()
        self.setFormatter(logging.Formatter("%(asctime)s %(processName)s: %(message)s"))
        self.on_notice: Callable[[str], None] | None = None
        self._path: Path | None = None
        self._held: deque[str] = deque(maxlen=_MOST_HELD)
        self._writing = threading.Lock()

    def write_to(self, path: Path) -> None:
        """Appends to this file from now on."""
        self._path = path

    def note(self, message: str) -> None:
        """Logs something that the main process has to say."""
        self.emit(logging.makeLogRecord({"msg": message, "processName": "main"}))

    def emit(self, record: logging.LogRecord) -> None:
        if record.name == NOTICE and self.on_notice:
            self.on_notice(record.getMessage())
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
        # The library's own start would make a queue that reaches only processes that are forked.
        logging.Handler.__init__(self)
        self.queue, self.sub_handler, self._is_closed = channel, sink, False
        self._receive_thread = threading.Thread(target=self._receive, daemon=True)
        self._receive_thread.start()


def log_from_worker(channel: LogChannel) -> None:
    """Sends this process's logs to the parent."""
    own = logging.getLogger("seqsim")
    own.addHandler(QueueHandler(channel))
    own.setLevel(logging.INFO)
    own.propagate = False
