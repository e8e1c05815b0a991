"""Inside a worker: the requests that it takes."""

import gc
import logging
import math
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numba.core import caching, event

from seqsim.engine.choosing import best_move
from seqsim.engine.heartbeat import COMPILED, HEARTBEAT_FIELDS, IN_COMPILER
from seqsim.engine.loop import play_deals, write_outcome
from seqsim.games.spec import Transcript
from seqsim.plugins.definition import Definition
from seqsim.plugins.loading import load_plugin
from seqsim.runs.played import Numbers, Played
from seqsim.workers.child.chunk_play import ChunkPlay
from seqsim.workers.child.game_runner import GameRunner, loading
from seqsim.workers.messages import Chunk, Job
from seqsim.workers.process import NOT_COMPILING, SEQSIM_COMPILING, STRATEGY_COMPILING

_SECONDS_BETWEEN_LOGS = 60.0  # A line for every chunk would outweigh a slow run's rows.
_logged_at = -math.inf
_log = logging.getLogger("seqsim.worker")
_heartbeat: Numbers = np.zeros(HEARTBEAT_FIELDS, np.int64)


def start_up(heartbeat: memoryview) -> None:
    """Comes before any request."""
    global _heartbeat
    _heartbeat = np.asarray(heartbeat).view(np.int64)
    event.register("numba:compiler_lock", _CompilerSignal())
    event.register("numba:compile", _CacheMissSignal())
    # On a full disk, code that cannot be cached must still run, and no entrant is at fault.
    caching.Cache.save_overload = _without_disk_errors(caching.Cache.save_overload)
    _log.info("started")


def define(digest: str, main: str) -> Definition:
    """Imports a plug-in and says what it is."""
    with loading(_heartbeat, 0):
        return load_plugin(digest, main).definition


def prepare(job: Job, chunk: Chunk) -> None:
    """Loads and compiles all that a job needs."""
    GameRunner(job, chunk.withdrawn, _heartbeat)
    for routine in (play_deals, write_outcome, best_move):
        _ = routine.address
    gc.freeze()  # The compiler leaves much for the collector to search, and none to free.


def play(job: Job, chunk: Chunk) -> Played:
    """Plays a chunk."""
    global _logged_at
    played = ChunkPlay(GameRunner(job, chunk.withdrawn, _heartbeat), chunk).play()
    if played.deals and time.monotonic() - _logged_at > _SECONDS_BETWEEN_LOGS:
        _logged_at = time.monotonic()
        first, last = played.deals[0], played.deals[-1]
        _log.info("played deals %d to %d in %.2f s", first, last, played.seconds)
    return played


def record(job: Job, chunk: Chunk, games: Sequence[int]) -> list[Transcript]:
    """Plays games again, move by move."""
    runner = GameRunner(job, chunk.withdrawn, _heartbeat)
    return [runner.record(game, chunk.known_faults.get(game)) for game in games]


def _without_disk_errors(save: Callable[..., None]) -> Callable[..., None]:
    def try_to_save(*arguments: Any) -> None:
        with suppress(OSError):
            save(*arguments)

    return try_to_save


class _CompilerSignal(event.Listener):  # type: ignore[misc]
    """Shows who has called on the compiler, since a strategy that does so is still timed."""

    _depth = 0

    def on_start(self, _event: Any) -> None:
        self._depth += 1
        if self._depth == 1:
            is_ours = _caller_of_numba() == "seqsim"
            _heartbeat[IN_COMPILER] = SEQSIM_COMPILING if is_ours else STRATEGY_COMPILING

    def on_end(self, _event: Any) -> None:
        self._depth -= 1
        if self._depth == 0:
            _heartbeat[IN_COMPILER] = NOT_COMPILING


class _CacheMissSignal(event.Listener):  # type: ignore[misc]
    def on_start(self, _event: Any) -> None:
        _heartbeat[COMPILED] += _heartbeat[IN_COMPILER] == SEQSIM_COMPILING

    def on_end(self, _event: Any) -> None:
        pass


def _caller_of_numba() -> str:
    """The package whose code has led to the present event."""
    modules = (str(frame.f_globals.get("__name__")) for frame, _ in traceback.walk_stack(None))
    packages = (module.partition(".")[0] for module in modules if module != __name__)
    return next((package for package in packages if package not in ("numba", "contextlib")), "")
