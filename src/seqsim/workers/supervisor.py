"""One worker process, watched from outside, so that a hang or a crash costs only that process."""

import logging
import threading
import time
from collections.abc import Mapping
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any

from seqsim.bots.definition import Definition
from seqsim.bots.limits import Limits
from seqsim.bots.processes.launching import LauncherLostError
from seqsim.bots.source import Source, unpack
from seqsim.engine.heartbeat import BEATS, COMPILED, GAMES_DONE, NOBODY, SEAT, SEATING
from seqsim.kernels.cache import cache_root
from seqsim.plans.played import Played
from seqsim.workers.messages import CannotPlayError, Chunk, Job, WillNotPlayError, WorkerLostError
from seqsim.workers.process import Child, ChildDiedError

_LOOK_EVERY = 0.2
_TIME_TO_FINISH = 3.0


class Worker:
    """Its process starts when it is needed, and again after each loss."""

    def __init__(self, log: logging.Handler, started: Child | None = None) -> None:
        self._log = log
        # Settled before any thread asks, or two could each make a temporary cache of their own.
        self._cache = cache_root()
        self._process = started
        self._lock = threading.Lock()
        self._turn = threading.Lock()  # One request at a time, since they share the heartbeat.
        self._is_closed = self._has_bots = False
        self._unpacked: set[str] = set()
        self.has_prepared = False

    @property
    def games_done(self) -> int:
        """How far it has come with its chunk."""
        return self._read(GAMES_DONE)

    @property
    def is_running(self) -> bool:
        """Whether its process has been started."""
        return self._process is not None

    @property
    def has_compiled(self) -> bool:
        """Whether it has had to compile something."""
        return self._read(COMPILED) > 0

    def start(self) -> Child:
        """Starts the process, if it is not running, without waiting for it."""
        with self._lock:
            if self._is_closed:
                raise CancelledError
            try:
                self._process = self._process or Child(self._log, self._cache)
            except OSError as error:
                raise CannotPlayError(
                    f"A worker process could not be started: {error}. Check that there is free "
                    "memory, and room in the folder for temporary files."
                ) from None
            return self._process

    def define(
        self, source: Source, bundled_for: str | None, limits: Limits
    ) -> tuple[Definition, str]:
        """What a plug-in or a bundled strategy is, and what it printed. Raises LoadError."""
        self.unpack({source.digest: source})
        self._has_bots |= bundled_for is None
        request = "define", source.digest, source.main, bundled_for, limits
        found: tuple[Definition, str] = self._ask(limits.move, *request)
        return found

    def unpack(self, sources: Mapping[str, Source]) -> None:
        """Puts plug-ins where the process will look for them."""
        for digest in sources.keys() - self._unpacked:
            unpack(sources[digest])
            self._unpacked.add(digest)

    def prepare(self, job: Job, chunk: Chunk, is_thorough: bool = False) -> None:
        """Compiles what plays within the worker. A thorough one builds and tries every bot."""
        self._has_bots |= bool(job.outside)
        self._ask(job.limits.move, "prepare", job, chunk, is_thorough)
        self.has_prepared = True

    def compile_share(self, job: Job, chunk: Chunk, share: slice) -> None:
        """Helps the worker that is preparing a job, which will meet and report any fault."""
        self._has_bots |= bool(job.outside)
        with suppress(WillNotPlayError, WorkerLostError):
            self._ask(job.limits.move, "compile_share", job, chunk, share)

    def play(self, job: Job, chunk: Chunk) -> Played:
        """Plays a chunk."""
        played: Played = self._ask(job.limits.move, "play", job, chunk)
        return played

    def close(self) -> None:
        """Ends the process for good. Any thread may call this."""
        self._is_closed = True
        if self._has_bots and (process := self._process) and self._turn.acquire(blocking=False):
            process.ask(("finish",))  # So that its bots have gone by the time that it has.
            process.has_answer(_TIME_TO_FINISH)
            self._turn.release()
        self._end_process()

    def _read(self, field: int) -> int:
        process = self._process
        return int(process.heartbeat[field]) if process else 0

    def _end_process(self) -> None:
        with self._lock:
            process, self._process = self._process, None
            if process:
                process.end()

    def _ask(self, time_limit: float, *request: Any) -> Any:
        with self._turn:
            process, has_hung = self.start(), False
            try:
                process.ask(request)
                if not (has_hung := _hangs(process, time_limit)):
                    return process.answer()
            except (ChildDiedError, LauncherLostError):
                pass
            finally:
                process.heartbeat[GAMES_DONE] = 0
            loss = WorkerLostError(has_hung, process.heartbeat[SEATING], process.heartbeat[SEAT])
            self._end_process()
            raise loss


def _hangs(process: Child, time_limit: float) -> bool:
    """Waits for the answer, unless a strategy within the worker overruns."""
    beats, since = NOBODY, 0.0
    while not process.has_answer(_LOOK_EVERY):
        if process.heartbeat[BEATS] != beats or process.heartbeat[SEAT] == NOBODY:
            beats, since = process.heartbeat[BEATS], time.monotonic()
        elif time.monotonic() - since > time_limit:
            return True
    return False
