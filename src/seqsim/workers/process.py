"""A child process that answers requests, ignores Ctrl-C, and never outlives its parent.

It has pipes of its own and shares no lock, so it can be killed at any moment, even in the middle
of an answer, without leaving anyone waiting or anything to clear up.

Each takes about half a second, so they had better do it side by side. Keep this module light.
"""

import ctypes
import gc
import logging
import mmap
import os
import pickle
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import traceback
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from importlib import import_module
from itertools import count
from multiprocessing import (
    Pipe,
    get_start_method,
    resource_tracker,
    set_start_method,
)
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from loky.backend import resource_tracker as loky_tracker
from loky.backend.process import LokyProcess

from seqsim.bots.processes.sandbox import SAME_EVERYWHERE
from seqsim.engine.heartbeat import HEARTBEAT_FIELDS, NOBODY, SEAT
from seqsim.interrupts import interrupts_held
from seqsim.kernels.cache import CACHE_VARIABLE, cache_root
from seqsim.workers import OBJECTS_BETWEEN_COLLECTIONS
from seqsim.workers.logs import LogChannel, LogReceiver, RunLog, log_from_worker

_REQUESTS = "seqsim.workers.playing"  # By name, so that the parent needs no compiler.
_SET_PARENT_DEATH_SIGNAL = 1
_HEARTBEAT_BYTES = 8 * HEARTBEAT_FIELDS
_starting = threading.Lock()
_numbers = count(1)


if sys.platform == "win32":
    from seqsim.bots.processes.windows_job import WindowsJob

# Its input closes only when this process dies. A shell costs a hundredth of another Python.
_GUARD = 'read -r line; rm -rf -- "$FOLDER"; kill -s KILL 0'


class ProcessGroup:
    """A temporary folder and a process group, or on Windows a job. Raises OSError if it fails.

    A guard leads the group, and clears up if this process is killed before it can. A job then ends
    by itself, but leaves the folder.
    """

    def __init__(self) -> None:
        self.folder = Path(tempfile.gettempdir(), f"seqsim-{secrets.token_hex(5)}")
        self._guard = _start_guard(self.folder) if os.name == "posix" else None
        if sys.platform == "win32":
            self._job = WindowsJob()
        self.group = self._guard.pid if self._guard else None
        try:
            self.folder.mkdir(mode=0o700)
        except OSError:
            self._end_group()
            raise

    def admit(self, handle: int) -> None:
        """Puts a new process into the job. Elsewhere it joins `group` by itself."""
        if sys.platform == "win32":
            self._job.admit(handle)

    def clear(self) -> None:
        """Kills every process in the group, and removes the folder."""
        self._end_group()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _end_group(self) -> None:
        if sys.platform == "win32":
            self._job.end()
        elif self._guard:
            # The guard has not been waited for, so its number cannot have passed to another.
            with suppress(OSError):
                os.killpg(self._guard.pid, signal.SIGKILL)
            self._guard.communicate()


def _start_guard(folder: Path) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        ["/bin/sh", "-c", _GUARD],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"FOLDER": str(folder)},
        process_group=0,
    )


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
                self._heartbeat_file.write_bytes(bytes(_HEARTBEAT_BYTES))
            self.heartbeat = _open_heartbeat(self._heartbeat_file)
            self.heartbeat[SEAT] = NOBODY
            self._start(log, cache)
        except OSError:
            self._group.clear()
            raise

    def ask(self, request: tuple[Any, ...]) -> None:
        """Sends the name of a function of `child.requests`, and its arguments."""
        with suppress(OSError):  # If it has died, waiting for the answer will say so.
            self._pipe.send(request)

    def has_answer(self, within: float) -> bool:
        """Whether `answer` would come without waiting for a strategy."""
        try:
            return self._pipe.poll(within) or not self._process.is_alive()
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
        if sys.platform == "win32":
            self._process.terminate()
        elif self._process.is_alive():
            with suppress(OSError):
                os.kill(self._process.pid, signal.SIGKILL)
        self._process.join()
        self._has_ended.set()
        self._group.clear()
        self._receiver.close()

    def _start(self, log: logging.Handler, cache: Path) -> None:
        self._pipe, far_end = Pipe()
        log_reader, log_writer = Pipe(duplex=False)
        self._process = LokyProcess(
            target=_serve,
            args=(far_end, LogChannel(log_writer), self._heartbeat_file, self._group.group),
            name=f"worker-{next(_numbers)}",
            daemon=True,
            env=SAME_EVERYWHERE | {CACHE_VARIABLE: str(cache), "TMPDIR": str(self._group.folder)},
        )
        started: Future[None] = Future()
        arguments = started, LogChannel(log_reader), log
        threading.Thread(target=self._start_and_outlast, args=arguments, daemon=True).start()
        with far_end, log_writer:
            started.result()

    def _start_and_outlast(
        self, started: Future[None], channel: LogChannel, log: logging.Handler
    ) -> None:
        """Linux kills the child when the thread that started it ends, so it has one to itself."""
        try:
            with _clean_start(), _start_method_left_open():
                self._receiver = LogReceiver(channel, log)  # On a Mac, this starts a process too.
                self._process.start()
            self._group.admit(self._process.sentinel)
        except Exception as error:
            started.set_exception(error)
        else:
            started.set_result(None)
            self._has_ended.wait()


@contextmanager
def _start_method_left_open() -> Iterator[None]:
    """Making a queue settles how the whole program starts processes, which is not ours to do."""
    chosen = get_start_method(allow_none=True)
    try:
        yield
    finally:
        set_start_method(chosen, force=True)


@contextmanager
def _clean_start() -> Iterator[None]:
    """Keeps the working folder, which may hold a bot named random.py, off new processes' path."""
    with _starting:
        is_set = "PYTHONSAFEPATH" in os.environ
        os.environ.setdefault("PYTHONSAFEPATH", "1")
        try:
            if sys.platform != "win32":
                # Starting these would lift the block, which lasts until the child ignores Ctrl-C.
                resource_tracker.ensure_running()
                loky_tracker.ensure_running()
                signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            yield
        finally:
            if not is_set:
                del os.environ["PYTHONSAFEPATH"]


def _open_heartbeat(path: Path) -> memoryview:
    if sys.platform == "win32":  # It cannot remove a mapped file, but shares memory by name.
        return memoryview(mmap.mmap(-1, _HEARTBEAT_BYTES, tagname=path.parent.name)).cast("q")
    with path.open("r+b") as file:
        return memoryview(mmap.mmap(file.fileno(), 0)).cast("q")


def _serve(pipe: Connection, log: LogChannel, heartbeat_file: Path, group: int | None) -> None:
    """The whole life of the child."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    log_from_worker(log)
    _die_with_parent(group)
    # If the parent has died already, this file has gone too.
    heartbeat = _open_heartbeat(heartbeat_file)
    requests = import_module(_REQUESTS)
    requests.start_up(heartbeat)
    while True:
        name, *arguments = pipe.recv()
        try:
            # The pipe's own protocol would copy each array twice more.
            pipe.send_bytes(pickle.dumps((getattr(requests, name)(*arguments), None), protocol=5))
        except BaseException as error:
            error.add_note(traceback.format_exc())
            pipe.send((None, error))


def _die_with_parent(group: int | None) -> None:
    """Both ways work while a strategy holds the interpreter."""
    if sys.platform == "linux":  # Even if the group's guard is killed first.
        ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
    if sys.platform != "win32" and group is not None:
        with suppress(OSError):  # A guard that was killed is no reason to stop playing.
            os.setpgid(0, group)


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
