"""Inside a worker: the requests that it takes."""

import gc
import logging
import math
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from seqsim.engine.heartbeat import COMPILED, HEARTBEAT_FIELDS, IN_COMPILER
from seqsim.engine.loop import play_deals
from seqsim.games.spec import Transcript
from seqsim.kernels.activity import watch_compiler
from seqsim.plugins.definition import Definition
from seqsim.plugins.isolation.containment import watch_process
from seqsim.runs.played import Numbers, Played
from seqsim.workers.child.chunk_play import ChunkPlay
from seqsim.workers.child.game_runner import (
    GameRunner,
    contained_plugin,
    load_players,
    loading,
    name_timer_setters,
)
from seqsim.workers.messages import Chunk, Job, Recorded, Tabulated
from seqsim.workers.process import NOT_COMPILING, SEQSIM_COMPILING, STRATEGY_COMPILING

if TYPE_CHECKING:
    from seqsim.workers.child.recorder import Recorder

_SECONDS_BETWEEN_LOGS = 60.0  # A line for every chunk would outweigh a slow run's rows.
_logged_at = -math.inf
_log = logging.getLogger("seqsim.worker")
_heartbeat: Numbers = np.zeros(HEARTBEAT_FIELDS, np.int64)


def start_up(heartbeat: memoryview) -> None:
    """Comes before any request."""
    global _heartbeat
    _heartbeat = np.asarray(heartbeat).view(np.int64)
    watch_compiler(_show_compiler, _count_cache_miss)
    watch_process()
    _log.info("started")


def define(digest: str, main: str) -> Definition:
    """Imports a plug-in and says what it is."""
    with loading(_heartbeat, 0):
        return contained_plugin(digest, main).definition


def prepare(job: Job, chunk: Chunk) -> None:
    """Loads and compiles all that a job needs."""
    GameRunner(job, chunk.withdrawn, _heartbeat)
    _ = play_deals.address
    gc.freeze()  # The compiler leaves much for the collector to search, and none to free.


def compile_share(job: Job, chunk: Chunk, share: slice) -> None:
    """Puts some of a job's code into the cache, from the end that `prepare` comes to last."""
    _ = play_deals.address
    load_players(job, job.playing(chunk.withdrawn)[::-1][share], _heartbeat)


def play(job: Job, chunk: Chunk) -> Played:
    """Plays a chunk."""
    global _logged_at
    played = ChunkPlay(GameRunner(job, chunk.withdrawn, _heartbeat), chunk).play()
    name_timer_setters(job)
    if played.deals and time.monotonic() - _logged_at > _SECONDS_BETWEEN_LOGS:
        _logged_at = time.monotonic()
        first, last = played.deals[0], played.deals[-1]
        _log.info("played deals %d to %d in %.2f s", first, last, played.seconds)
    return played


def record(job: Job, chunk: Chunk, games: Sequence[int]) -> list[Transcript]:
    """Plays games again, move by move."""
    from seqsim.workers.child.transcribing import transcribe

    return transcribe(_recorder(job, chunk), games)


def list_events(job: Job, chunk: Chunk, games: Sequence[int]) -> Tabulated:
    """Plays games again, for a row about each event."""
    from seqsim.workers.child.tabulating import tabulate

    return tabulate(_recorder(job, chunk), games)


def keep_moves(job: Job, chunk: Chunk, games: Sequence[int]) -> list[Recorded]:
    """Plays games again, for the packed moves of each."""
    from seqsim.workers.child.recorder import each_game

    kept: dict[int, Recorded] = {}
    for places, _, recorded in _recorder(job, chunk).by_seating(games):
        kept.update(zip(places.tolist(), each_game(recorded), strict=True))
    return [kept[place] for place in range(len(games))]


def _recorder(job: Job, chunk: Chunk) -> "Recorder":
    from seqsim.workers.child.recorder import Recorder

    return Recorder(GameRunner(job, chunk.withdrawn, _heartbeat), chunk.known_faults)


def _show_compiler(caller: str | None) -> None:
    """A strategy that calls on the compiler itself is still timed."""
    states = {None: NOT_COMPILING, "seqsim": SEQSIM_COMPILING}
    _heartbeat[IN_COMPILER] = states.get(caller, STRATEGY_COMPILING)


def _count_cache_miss() -> None:
    _heartbeat[COMPILED] += 1
