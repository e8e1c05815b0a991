"""A child process that answers requests, ignores Ctrl-C, and never outlives its parent.

It has pipes of its own and shares no lock, so it can be killed at any moment, even in the middle
of an answer, without leaving anyone waiting or anything to clear up.

Each takes about half a second to start, so they had better do it side by side. Keep this module
light. `child.py` is the other end.
"""

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from itertools import count
from multiprocessing import Pipe
from pathlib import Path
from typing import Any

from seqsim.bots.processes.sandbox import SAME_EVERYWHERE
from seqsim.engine.heartbeat import NOBODY, SEAT
from seqsim.interrupts import interrupts_held
from seqsim.kernels.cache import CACHE_VARIABLE, PACKAGE, cache_root
from seqsim.workers.child import HEARTBEAT_BYTES, open_heartbeat
from seqsim.workers.logs import LogChannel, LogReceiver, RunLog
from seqsim.workers.process_group import ProcessGroup

# Of our own path it gets only seqsim's folder: the rest may hold a bot named random.py.
_CHILD = (
    "import sys; sys.path[:0] = {sys.argv.pop()} - {*sys.path}; "
    "from seqsim.workers.child import serve; serve(*sys.argv[1:])"
)
_numbers = count(1)


class ChildDiedError(Exception):
    """The process ended without an answer."""


class Child:
    """Starts at once. Raises OSError if it cannot."""

    def __init__(self, log: logging.Handler, cache: Path) -> None:
        self._group = ProcessGroup()
        self._heartbeat_file = self._group.folder / "heartbeat"
        self._has_ended = threading.Event()
        try:
            if sys.platform != "win32":
                self._heartbeat_file.write_bytes(bytes(HEARTBEAT_BYTES))
            self.heartbeat = open_heartbeat(self._heartbeat_file)
            self.heartbeat[SEAT] = NOBODY
            self._start(log, cache)
        except OSError:
            self._group.clear()
            raise

    def ask(self, request: tuple[Any, ...]) -> None:
        """Sends the name of a function of `playing.py`, and its arguments."""
        with suppress(OSError):  # If it has died, waiting for the answer will say so.
            self._pipe.send(request)

    def has_answer(self, within: float) -> bool:
        """Whether `answer` would come without waiting for a strategy."""
        try:
            return self._pipe.poll(within) or self._process.poll() is not None
        except OSError:
            return True

    def answer(self) -> Any:
        """What the request returned or raised."""
        try:
            if not self._pipe.poll():
                raise EOFError
            value, error = self._pipe.recv()
        except (EOFError, OSError):
            raise ChildDiedError from None
        if error:
            raise error
        return value

    def end(self) -> None:
        """Kills it, with the processes and temporary files that it made."""
        self._process.kill()
        self._process.wait()
        self._has_ended.set()
        self._group.clear()
        self._receiver.close()

    def _start(self, log: logging.Handler, cache: Path) -> None:
        self._pipe, far_end = Pipe()
        log_reader, log_writer = Pipe(duplex=False)
        handles = [far_end.fileno(), log_writer.fileno()]
        arguments = [f"worker-{next(_numbers)}", self._heartbeat_file, *handles, PACKAGE.parent]
        command = ["-P", "-c", _CHILD, *map(str, arguments)]
        folders = {CACHE_VARIABLE: str(cache), "TMPDIR": str(self._group.folder)}
        environment = os.environ | SAME_EVERYWHERE | folders
        started: Future[subprocess.Popen[bytes]] = Future()

        def start_and_outlast() -> None:
            """Linux kills the child when the thread that started it ends, so it has its own."""
            try:
                started.set_result(self._group.start(command, handles, environment))
                self._has_ended.wait()
            except Exception as error:
                started.set_exception(error)

        threading.Thread(target=start_and_outlast, daemon=True).start()
        with far_end, log_writer:
            self._process = started.result()
        self._receiver = LogReceiver(LogChannel(log_reader), log)


_waiting: list[tuple[RunLog, Child]] = []


@contextmanager
def head_start() -> Iterator[None]:
    """Starts a process for the first pool that is made within the block."""
    try:
        with interrupts_held(), suppress(OSError):  # The pool will try again, and say why not.
            log = RunLog()
            _waiting.append((log, Child(log, cache_root())))
        yield
    finally:
        with interrupts_held():
            while _waiting:
                _waiting.pop()[1].end()


def take_over() -> tuple[RunLog, Child | None]:
    """A log for a new pool, and the process that already writes to it, if there is one."""
    return _waiting.pop() if _waiting else (RunLog(), None)
