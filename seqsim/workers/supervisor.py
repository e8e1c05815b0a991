"""One worker process, watched from outside, so that a hang or a crash costs only that process."""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from seqsim.engine.heartbeat import (
    BEATS,
    COMPILED,
    DEAL,
    EVENTS,
    GAMES_DONE,
    IN_COMPILER,
    LOADING,
    MEMBER,
    NOBODY,
    SEAT,
    SEATING,
)
from seqsim.kernels.cache import cache_root
from seqsim.plugins.definition import Definition, WillNotLoadError
from seqsim.plugins.isolation import importer
from seqsim.plugins.source import Source
from seqsim.runs.played import Fault, Played
from seqsim.workers.messages import CannotPlayError, Chunk, Job, ReplayRequest, WorkerFailedError
from seqsim.workers.process import (
    NOT_COMPILING,
    SEQSIM_COMPILING,
    STRATEGY_COMPILING,
    Child,
    ChildDiedError,
)
from seqsim.workers.retrying import retry_crashes

_LOOK_EVERY = 0.05
_MOVES_WORTH_OF_LOADING = 3
_LEAST_TIME_TO_LOAD = 10.0
LEAST_TIME_TO_COMPILE = {STRATEGY_COMPILING: 30.0, SEQSIM_COMPILING: 1800.0}


class Worker:
    """Its process starts when it is needed, and again after each loss."""

    def __init__(self, log: logging.Handler, started: Child | None = None) -> None:
        self._log = log
        # Settled before any thread asks, or two could each make a temporary cache of their own.
        self._cache = cache_root()
        self._process = started
        self._lock = threading.Lock()
        self._turn = threading.Lock()  # One request at a time, since they share the heartbeat.
        self._is_closed = False
        self._unpacked: dict[str, Source] = {}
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

    def define(self, source: Source, time_limit: float) -> Definition:
        """Imports a plug-in and says what it is."""
        self.unpack({source.digest: source})
        definition: Definition = self._ask(None, time_limit, "define", source.digest, source.main)
        return definition

    def unpack(self, sources: Mapping[str, Source]) -> None:
        """Puts plug-ins where the process will look for them."""
        for digest in sources.keys() - self._unpacked.keys():
            importer.unpack(sources[digest])
            self._unpacked[digest] = sources[digest]

    def prepare(self, job: Job, chunk: Chunk) -> None:
        """Loads and compiles all that a job needs."""
        self._ask(job, job.time_limit, "prepare", job, chunk)
        self.has_prepared = True

    def compile_share(self, job: Job, chunk: Chunk, share: slice) -> None:
        """Helps the worker that is preparing a job, which will meet and report any fault."""
        with suppress(WorkerFailedError):
            self._ask(job, job.time_limit, "compile_share", job, chunk, share)

    def play(self, job: Job, chunk: Chunk) -> Played:
        """Plays a chunk."""
        played: Played = self._ask(job, job.time_limit, "play", job, chunk)
        return played

    def replay(self, request: ReplayRequest, job: Job, games: Sequence[int]) -> Any:
        """Plays games again, each up to any fault. Only their own entrants are loaded."""
        seatings = np.array(games, np.int64) % job.numbering.seatings
        absent = set(range(len(job.entrants))) - set(np.unique(job.seatings[seatings]).tolist())
        chunk = Chunk(range(0), dict.fromkeys(absent, "withdrawn"))
        while True:
            try:
                return retry_crashes(
                    lambda: self._ask(job, job.time_limit, request, job, chunk, games)
                )
            except WorkerFailedError as failure:
                fault = failure.fault
                if fault.game == NOBODY:
                    raise WillNotLoadError(job.entrants[fault.entrant].name, fault.detail) from None
                chunk.known_faults[fault.game] = fault

    def close(self) -> None:
        """Ends the process for good. Any thread may call this."""
        self._is_closed = True
        self._end_process()

    def _read(self, field: int) -> int:
        process = self._process
        return int(process.heartbeat[field]) if process else 0

    def _end_process(self) -> None:
        with self._lock:
            process, self._process = self._process, None
            if process:
                process.end()

    def _ask(self, job: Job | None, time_limit: float, request: str, *arguments: Any) -> Any:
        with self._turn:
            return self._watch(self.start(), job, time_limit, (request, *arguments))

    def _watch(
        self, process: Child, job: Job | None, time_limit: float, request: tuple[Any, ...]
    ) -> Any:
        heartbeat = process.heartbeat
        try:
            process.ask(request)
            if (overrun := _wait_for(process, time_limit, job)) is None:
                return process.answer()
            fault = Fault("hang", overrun)
        except ChildDiedError as death:
            fault = Fault("crash", str(death), killed=death.was_killed)
        finally:
            heartbeat[GAMES_DONE] = 0
        seen = heartbeat.tolist()
        self._end_process()
        if not self._is_closed:
            for source in list(self._unpacked.values()):  # The next process reads them afresh.
                importer.unpack(source)
        raise WorkerFailedError(_located(fault, seen, job))


def _wait_for(process: Child, time_limit: float, job: Job | None = None) -> str | None:
    """Waits for the answer, or until a strategy overruns; then says which limit it passed."""
    beats, last_look = NOBODY, _clock(process)
    spent: defaultdict[int, float] = defaultdict(float)  # Compiling has clocks of its own.
    while not process.has_answer(_LOOK_EVERY):
        # A long gap means that this process was suspended, which is no strategy's fault.
        now = _clock(process)
        elapsed, last_look = min(now - last_look, 4 * _LOOK_EVERY), now
        heartbeat = list(process.heartbeat)  # It goes on changing.
        is_loading, compiling = heartbeat[LOADING] != NOBODY, heartbeat[IN_COMPILER]
        if heartbeat[BEATS] != beats or (heartbeat[SEAT] == NOBODY and not is_loading):
            beats = heartbeat[BEATS]
            spent.clear()
            continue
        spent[compiling] += elapsed
        limit = _allowed(time_limit, is_loading, compiling)
        if compiling == NOT_COMPILING and job and _awaits_program(heartbeat, job):
            from seqsim.plugins.programs.limits import Limits

            limit = Limits.under(time_limit).longest_wait(is_loading)
        if spent[compiling] > limit:
            did = "ran" if compiling == NOT_COMPILING else "compiled"
            return f"it {did} past the time limit of {limit:g} s"
    return None


def _awaits_program(seen: list[int], job: Job) -> bool:
    """A program's player keeps the time itself, and can say more about an overrun."""
    member, entrant = seen[MEMBER], seen[LOADING]
    if entrant == NOBODY:
        member, side = divmod(seen[SEAT], job.sides)
        entrant = int(job.seatings[seen[SEATING], side])
    members = job.entrants[entrant].members
    return members[member % len(members)].is_program


def _clock(process: Child) -> float:
    """Stands still while the process waits for a core: a busy machine is no strategy's fault."""
    return time.monotonic() - process.seconds_queued()


def _allowed(time_limit: float, is_loading: bool, compiling: int) -> float:
    if compiling == NOT_COMPILING and not is_loading:
        return time_limit
    least = LEAST_TIME_TO_COMPILE.get(compiling, _LEAST_TIME_TO_LOAD)
    return max(_MOVES_WORTH_OF_LOADING * time_limit, least)


def _located(fault: Fault, seen: list[int], job: Job | None) -> Fault:
    """The fault with the entrant, game and move that the heartbeat last showed."""
    if seen[LOADING] != NOBODY:
        entrant = seen[LOADING]
        detail = job.entrants[entrant].blamed(seen[MEMBER], fault.detail) if job else fault.detail
        return replace(fault, entrant=entrant, detail=detail)
    if job is None or seen[SEAT] == NOBODY:
        return fault
    return job.placed(fault, seen[DEAL], seen[SEATING], seen[SEAT], seen[EVENTS])
