"""Inside a worker: makes the process safe for other people's code, and takes requests."""

import ctypes
import gc
import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from loky import process_executor
from numba.core import event

from seqsim.games import beacon as slots
from seqsim.games.bulk_play import play_deals, write_outcome
from seqsim.games.choosing import best_move
from seqsim.games.spec import Transcript
from seqsim.plugins.definition import Definition
from seqsim.plugins.loading import load_plugin
from seqsim.tournament.chunk_play import ChunkPlay
from seqsim.tournament.host import Host, loading
from seqsim.tournament.logs import LogChannel, log_from_worker
from seqsim.tournament.messages import Chunk, Job, Numbers, Played

_SET_PARENT_DEATH_SIGNAL = 1
_log = logging.getLogger("seqsim.worker")
_beacon: Numbers = np.zeros(slots.SLOTS, np.int64)


def settle_in(beacon_file: Path, channel: LogChannel, parent: int) -> None:
    """The first request to a new worker."""
    global _beacon
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    _die_with(parent)
    _beacon = np.asarray(np.memmap(beacon_file, np.int64))
    with suppress(OSError):
        beacon_file.unlink()
    log_from_worker(channel)
    event.register("numba:compiler_lock", _Signaller(slots.IN_COMPILER, leaving=-1))
    event.register("numba:compile", _Signaller(slots.COMPILED, leaving=0))
    # loky would take a bot's large model for a leak, and replace this process.
    process_executor._MAX_MEMORY_LEAK_SIZE = sys.maxsize
    _log.info("started")


def define(digest: str, main: str) -> Definition:
    """Imports a plug-in and says what it is."""
    with loading(_beacon, 0):
        return load_plugin(digest, main).definition


def prepare(job: Job, chunk: Chunk) -> None:
    """Loads and compiles all that a job needs."""
    Host(job, chunk.withdrawn, _beacon)
    for routine in (play_deals, write_outcome, best_move):
        _ = routine.address
    gc.freeze()  # The compiler leaves much for the collector to search, and none to free.


def play(job: Job, chunk: Chunk) -> Played:
    """Plays a chunk."""
    played = ChunkPlay(Host(job, chunk.withdrawn, _beacon), chunk).play()
    if played.deals:
        first, last = played.deals[0], played.deals[-1]
        _log.info("played deals %d to %d in %.2f s", first, last, played.seconds)
    return played


def record(job: Job, chunk: Chunk, games: Sequence[int]) -> list[Transcript]:
    """Plays games again, move by move."""
    host = Host(job, chunk.withdrawn, _beacon)
    return [host.record(game, chunk.known_faults.get(game)) for game in games]


class _Signaller(event.Listener):  # type: ignore[misc]
    def __init__(self, slot: int, leaving: int) -> None:
        self._slot, self._leaving = slot, leaving

    def on_start(self, _event: Any) -> None:
        _beacon[self._slot] += 1

    def on_end(self, _event: Any) -> None:
        _beacon[self._slot] += self._leaving


def _die_with(parent: int) -> None:
    if sys.platform == "linux":  # Works even while a strategy holds the interpreter.
        ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()
