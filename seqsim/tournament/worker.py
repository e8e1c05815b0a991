"""One worker process, watched from outside, so that a hang or a crash costs only that process."""

import logging
import os
import re
import signal
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import CancelledError, Future, wait
from contextlib import contextmanager, suppress
from importlib import import_module
from multiprocessing import Pipe
from pathlib import Path
from typing import Any

import loky
import numpy as np

from seqsim.errors import RunError
from seqsim.games import beacon as slots
from seqsim.games.beacon import NOBODY
from seqsim.games.spec import Transcript
from seqsim.kernels.cache import CACHE_VARIABLE, cache_root
from seqsim.plugins.definition import Definition
from seqsim.plugins.importer import unpack
from seqsim.plugins.source import Source
from seqsim.tournament.logs import LogChannel, LogReceiver
from seqsim.tournament.messages import Chunk, Fault, Job, MishapError, Numbers, Played

_LOOK_EVERY = 0.05
_LEAST_TIME_TO_LOAD = 10.0
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",  # A set of strings then has the same order in every worker.
    "POLARS_MAX_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
}
_starting = threading.Lock()


class Worker:
    """Its process starts when it is needed, and again after each loss."""

    def __init__(self, log: logging.Handler) -> None:
        self._log = log
        self._process: _Process | None = None
        self._lock = threading.Lock()
        self._turn = threading.Lock()  # One request at a time, since they share the beacon.
        self._is_closed = False
        self._unpacked: set[str] = set()

    @property
    def games_done(self) -> int:
        """How far it has come with its chunk."""
        return self._read(slots.GAMES_DONE)

    @property
    def has_compiled(self) -> bool:
        """Whether it has had to compile something."""
        return self._read(slots.COMPILED) > 0

    def start(self) -> "_Process":
        """Starts the process, if it is not running, without waiting for it."""
        with self._lock:
            if self._is_closed:
                raise CancelledError
            self._process = self._process or _Process(self._log)
            return self._process

    def define(self, source: Source, time_limit: float) -> Definition:
        """Imports a plug-in and says what it is."""
        self.stock({source.digest: source})
        definition: Definition = self._ask(None, time_limit, "define", source.digest, source.main)
        return definition

    def stock(self, sources: Mapping[str, Source]) -> None:
        """Puts plug-ins where the process will look for them."""
        for digest in sources.keys() - self._unpacked:
            unpack(sources[digest])
            self._unpacked.add(digest)

    def prepare(self, job: Job, chunk: Chunk) -> None:
        """Loads and compiles all that a job needs."""
        self._ask(job, job.time_limit, "prepare", job, chunk)

    def play(self, job: Job, chunk: Chunk) -> Played:
        """Plays a chunk."""
        played: Played = self._ask(job, job.time_limit, "play", job, chunk)
        return played

    def record(self, job: Job, chunk: Chunk, games: Sequence[int]) -> list[Transcript]:
        """Plays games again, move by move."""
        transcripts: list[Transcript] = self._ask(job, job.time_limit, "record", job, chunk, games)
        return transcripts

    def close(self) -> None:
        """Ends the process for good. Any thread may call this."""
        self._is_closed = True
        self._end_process()

    def _read(self, slot: int) -> int:
        process = self._process
        return int(process.beacon[slot]) if process else 0

    def _end_process(self) -> None:
        with self._lock:
            process, self._process = self._process, None
        if process:
            process.end()

    def _ask(self, job: Job | None, time_limit: float, request: str, *arguments: Any) -> Any:
        with self._turn:
            return self._watch(self.start(), job, time_limit, (request, *arguments))

    def _watch(
        self, process: "_Process", job: Job | None, time_limit: float, request: tuple[Any, ...]
    ) -> Any:
        beacon = process.beacon
        try:
            answer = process.submit(*request)
            if (limit := _wait_for(answer, beacon, time_limit)) is None:
                return answer.result()
            cause, detail = "hang", f"it ran past the time limit of {limit:g} s"
        except loky.BrokenProcessPool as error:
            cause, detail = "crash", f"it ended its process{_how(error)}"
        finally:
            beacon[slots.GAMES_DONE] = 0
        seen = beacon.tolist()
        self._end_process()
        raise MishapError(_lay_blame(cause, detail, seen, job))


class _Process:
    def __init__(self, log: logging.Handler) -> None:
        descriptor, name = tempfile.mkstemp(prefix="seqsim-")
        self._beacon_file = Path(name)
        with os.fdopen(descriptor, "wb") as file:
            file.write(np.zeros(slots.SLOTS, np.int64).tobytes())
        self.beacon: Numbers = np.asarray(np.memmap(self._beacon_file, np.int64))
        self.beacon[[slots.SIDE, slots.LOADING]] = NOBODY
        reading, writing = Pipe(duplex=False)
        with _clean_start():
            self._receiver = LogReceiver(LogChannel(reading), log)
            self._executor = loky.ProcessPoolExecutor(
                max_workers=1,
                initializer=_serve,
                initargs=("settle_in", self._beacon_file, LogChannel(writing), os.getpid()),
                env=_ENVIRONMENT | {CACHE_VARIABLE: str(cache_root())},
            )
            with _interrupts_held():
                self._executor.submit(int)
        writing.close()

    def submit(self, request: str, *arguments: Any) -> Future[Any]:
        answer: Future[Any] = self._executor.submit(_serve, request, *arguments)
        return answer

    def end(self) -> None:
        self._executor.shutdown(kill_workers=True)
        self._receiver.close()
        with suppress(OSError):
            self._beacon_file.unlink()


def _serve(request: str, *arguments: Any) -> Any:
    """Runs in the worker. Asking by name spares the parent from importing the compiler."""
    return getattr(import_module("seqsim.tournament.worker_process"), request)(*arguments)


@contextmanager
def _clean_start() -> Iterator[None]:
    """Keeps the working folder, which may hold a bot named random.py, off new processes' path."""
    with _starting:
        is_set = "PYTHONSAFEPATH" in os.environ
        os.environ.setdefault("PYTHONSAFEPATH", "1")
        try:
            yield
        except OSError as error:
            raise RunError(f"A worker process could not be started: {error}.") from None
        finally:
            if not is_set:
                del os.environ["PYTHONSAFEPATH"]


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A process started meanwhile cannot be hit by Ctrl-C before it has learnt to ignore it."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _wait_for(answer: Future[Any], beacon: Numbers, time_limit: float) -> float | None:
    """Waits for the answer, or until a strategy overruns; then gives the limit that it passed."""
    beats, stuck_for, last_look = NOBODY, 0.0, time.monotonic()
    while not wait([answer], _LOOK_EVERY).done:
        # A long gap means that this process was suspended, which is no strategy's fault.
        elapsed, last_look = min(time.monotonic() - last_look, 4 * _LOOK_EVERY), time.monotonic()
        is_loading = beacon[slots.LOADING] != NOBODY
        if beacon[slots.BEATS] != beats or (beacon[slots.SIDE] == NOBODY and not is_loading):
            beats, stuck_for = beacon[slots.BEATS], 0.0
        elif not beacon[slots.IN_COMPILER]:
            stuck_for += elapsed
        limit = max(3 * time_limit, _LEAST_TIME_TO_LOAD) if is_loading else time_limit
        if stuck_for > limit:
            return limit
    return None


def _lay_blame(cause: str, detail: str, seen: list[int], job: Job | None) -> Fault:
    if seen[slots.LOADING] != NOBODY:
        return Fault(cause, detail, seen[slots.LOADING])
    if job is None or seen[slots.SIDE] == NOBODY:
        return Fault(cause, detail)
    seating, side = seen[slots.SEATING], seen[slots.SIDE]
    game = seen[slots.DEAL] * len(job.seatings) + seating
    return Fault(cause, detail, int(job.seatings[seating, side]), game, side, seen[slots.EVENTS])


def _how(error: Exception) -> str:
    found = re.search(r"\{(\w+)\((-?\d+)\)\}", str(error))
    if found is None:
        return ""
    return f" ({found[1]})" if found[1].startswith("SIG") else f" (exit code {found[2]})"
