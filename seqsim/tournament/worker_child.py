"""A child process that answers requests, ignores Ctrl-C, and never outlives its parent.

It has pipes of its own and shares no lock, so it can be killed at any moment, even in the middle
of an answer, without leaving anyone waiting or anything to clear up.
"""

import ctypes
import logging
import mmap
import os
import signal
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from importlib import import_module
from itertools import count
from multiprocessing import Pipe, current_process, resource_tracker
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from loky.backend import resource_tracker as loky_tracker
from loky.backend.process import LokyProcess

from seqsim.games import beacon as slots
from seqsim.games.beacon import NOBODY
from seqsim.kernels.cache import CACHE_VARIABLE, cache_root
from seqsim.tournament.logs import LogChannel, LogReceiver, log_from_worker

_REQUESTS = "seqsim.tournament.worker_process"  # By name, so that the parent needs no compiler.
_SET_PARENT_DEATH_SIGNAL = 1
_SLOT_BYTES = 8
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",  # A set of strings then has the same order in every worker.
    "POLARS_MAX_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
}
_starting = threading.Lock()
_numbers = count(1)


class ChildDiedError(Exception):
    """The process ended without an answer."""


class Child:
    """Starts at once. Raises OSError if it cannot."""

    def __init__(self, log: logging.Handler) -> None:
        descriptor, name = tempfile.mkstemp(prefix="seqsim-")
        self._beacon_file = Path(name)
        self._has_ended = threading.Event()
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(bytes(slots.SLOTS * _SLOT_BYTES))
            self.beacon = _open_beacon(self._beacon_file)
            self.beacon[slots.SIDE] = self.beacon[slots.LOADING] = NOBODY
            self._start(log)
        except OSError:
            self._beacon_file.unlink()
            raise

    def ask(self, request: tuple[Any, ...]) -> None:
        """Sends the name of a function of `worker_process`, and its arguments."""
        with suppress(OSError):  # If it has died, waiting for the answer will say so.
            self._line.send(request)

    def has_answer(self, within: float) -> bool:
        """Whether `answer` would come without waiting for a strategy."""
        try:
            return self._line.poll(within) or not self._process.is_alive()
        except OSError:
            return True

    def answer(self) -> Any:
        """What the request returned or raised."""
        try:
            if not self._line.poll():
                raise EOFError
            value, error = self._line.recv()
        except (EOFError, OSError):
            self._process.join(1)
            raise ChildDiedError(_how_it_ended(self._process.exitcode)) from None
        if error:
            raise error
        return value

    def end(self) -> None:
        """Kills it, with any processes that its strategies started."""
        if os.name != "posix":
            self._process.terminate()
        elif self._process.is_alive():
            for kill in (os.killpg, os.kill):  # Early on, it has no group yet.
                with suppress(OSError):
                    kill(self._process.pid, signal.SIGKILL)
        self._process.join()
        self._has_ended.set()
        self._receiver.close()
        with suppress(OSError):
            self._beacon_file.unlink()

    def _start(self, log: logging.Handler) -> None:
        self._line, far_end = Pipe()
        log_reader, log_writer = Pipe(duplex=False)
        self._receiver = LogReceiver(LogChannel(log_reader), log)
        self._process = LokyProcess(
            target=_serve,
            args=(far_end, LogChannel(log_writer), self._beacon_file, os.getpid()),
            name=f"worker-{next(_numbers)}",
            daemon=True,
            env=_ENVIRONMENT | {CACHE_VARIABLE: str(cache_root())},
        )
        started: Future[None] = Future()
        threading.Thread(target=self._keep, args=(started,), daemon=True).start()
        with far_end, log_writer:
            started.result()

    def _keep(self, started: Future[None]) -> None:
        """Linux kills the child when the thread that started it ends, so it has one to itself."""
        try:
            with _clean_start():
                self._process.start()
        except Exception as error:
            started.set_exception(error)
        else:
            started.set_result(None)
            self._has_ended.wait()


@contextmanager
def _clean_start() -> Iterator[None]:
    """Keeps the working folder, which may hold a bot named random.py, off new processes' path."""
    with _starting:
        is_set = "PYTHONSAFEPATH" in os.environ
        os.environ.setdefault("PYTHONSAFEPATH", "1")
        try:
            if os.name == "posix":
                # Starting these would lift the block, which lasts until the child ignores Ctrl-C.
                resource_tracker.ensure_running()
                loky_tracker.ensure_running()
                signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            yield
        finally:
            if not is_set:
                del os.environ["PYTHONSAFEPATH"]


def _open_beacon(path: Path) -> memoryview:
    with path.open("r+b") as file:
        return memoryview(mmap.mmap(file.fileno(), 0)).cast("q")


def _how_it_ended(code: int | None) -> str:
    if code is None:
        return ""
    with suppress(ValueError):
        return f" ({signal.Signals(-code).name})"
    return f" (exit code {code})"


def _serve(line: Connection, log: LogChannel, beacon_file: Path, parent: int) -> None:
    """The whole life of the child."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    log_from_worker(log)
    beacon = _open_beacon(beacon_file)
    with suppress(OSError):
        beacon_file.unlink()
    _die_with(parent)
    current_process().daemon = False  # A strategy may start processes of its own.
    requests = import_module(_REQUESTS)
    requests.settle_in(beacon)
    while True:
        name, *arguments = line.recv()
        try:
            line.send((getattr(requests, name)(*arguments), None))
        except BaseException as error:
            error.add_note(traceback.format_exc())
            line.send((None, error))


def _die_with(parent: int) -> None:
    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if sys.platform == "linux":  # Works even while a strategy holds the interpreter.
        ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
    if os.name == "posix":
        os.setpgid(0, 0)
        threading.Thread(target=watch, daemon=True).start()
