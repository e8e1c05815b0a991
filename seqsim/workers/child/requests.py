"""Inside a worker: the requests that it takes."""

import gc
import io
import logging
import math
import time
from collections.abc import Iterable
from contextlib import ExitStack, redirect_stderr

import numpy as np

from seqsim.engine.heartbeat import COMPILED, HEARTBEAT_FIELDS
from seqsim.engine.loop import play_deals
from seqsim.kernels.activity import on_cache_miss
from seqsim.plugins.copies import plugin_folder
from seqsim.plugins.definition import Definition
from seqsim.plugins.limits import Limits
from seqsim.plugins.loading import bundled_plugin
from seqsim.plugins.processes.launching import close_launchers
from seqsim.plugins.running_bot import end_kept
from seqsim.runs.played import Numbers, Played
from seqsim.workers.child.chunk_play import ChunkPlay
from seqsim.workers.child.seating import loading, player_of
from seqsim.workers.messages import Chunk, Job

_SECONDS_BETWEEN_LOGS = 60.0  # A line for every chunk would outweigh a slow run's rows.
_logged_at = -math.inf
_log = logging.getLogger("seqsim.worker")
_heartbeat: Numbers = np.zeros(HEARTBEAT_FIELDS, np.int64)
_for_good = ExitStack()


def start_up(heartbeat: memoryview) -> None:
    """Comes before any request."""
    global _heartbeat
    _heartbeat = np.asarray(heartbeat).view(np.int64)
    _for_good.enter_context(on_cache_miss(_count_cache_miss))
    _log.info("started")


def define(
    digest: str, main: str, bundled_for: str | None, limits: Limits
) -> tuple[Definition, str]:
    """What a plug-in is, and what it prints on import."""
    if bundled_for:
        return bundled_plugin(main, bundled_for).definition, ""
    from seqsim.plugins.outside import outside_definition

    with redirect_stderr(io.StringIO()) as printed:
        return outside_definition(plugin_folder(digest), main, limits), printed.getvalue()


def prepare(job: Job, chunk: Chunk, is_thorough: bool) -> None:
    """Loads and compiles what a job needs."""
    _load(job, _playing(job, chunk), is_thorough)
    _ = play_deals.address
    gc.freeze()  # The compiler leaves much for the collector to search, and none to free.


def compile_share(job: Job, chunk: Chunk, share: slice) -> None:
    """Puts some of a job's code into the cache, from the end that `prepare` comes to last."""
    _ = play_deals.address
    _load(job, _playing(job, chunk)[::-1][share], is_thorough=True)


def play(job: Job, chunk: Chunk) -> Played:
    """Plays a chunk."""
    global _logged_at
    played = ChunkPlay(job, chunk, _heartbeat).play()
    if time.monotonic() - _logged_at > _SECONDS_BETWEEN_LOGS:
        _logged_at = time.monotonic()
        deal = chunk.block.deals.start
        _log.info("played %d games from deal %d in %.2f s", len(played.games), deal, played.seconds)
    return played


def finish() -> None:
    """Ends its bots' processes."""
    end_kept()
    close_launchers()


def _playing(job: Job, chunk: Chunk) -> list[int]:
    return [number for number in range(len(job.entrants)) if number not in chunk.withdrawn]


def _load(job: Job, entrants: Iterable[int], is_thorough: bool) -> None:
    for entrant in entrants:
        for place, member in enumerate(job.entrants[entrant].members):
            with loading(job, entrant, place):
                player = player_of(job, member)
                if is_thorough:
                    player.try_out()


def _count_cache_miss() -> None:
    _heartbeat[COMPILED] += 1
