"""A worker that can also play stored games again, and what it makes of the faults in them."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np

from seqsim.engine.heartbeat import NOBODY
from seqsim.plugins.definition import WillNotLoadError
from seqsim.runs.played import Fault
from seqsim.workers.messages import CannotPlayError, Chunk, Job, WorkerFailedError
from seqsim.workers.scheduler import crashes_to_blame
from seqsim.workers.supervisor import Worker

# Functions of `child/requests.py`, which give transcripts, a `Tabulated` and `Recorded` games.
Retelling = Literal["record", "list_events", "keep_moves"]

_TRIES_AT_STARTING = 6


def until_sure(request: Callable[[], Any]) -> Any:
    """Tries again after a crash. A failure that comes out of this is some entrant's fault."""
    crashes: list[Fault] = []
    while len(crashes) < _TRIES_AT_STARTING:
        try:
            return request()
        except WorkerFailedError as failure:
            fault = failure.fault
            crashes.append(fault)
            is_sure = fault.cause != "crash" or crashes.count(fault) >= crashes_to_blame(fault)
            if fault.entrant != NOBODY and (is_sure or len(crashes) == _TRIES_AT_STARTING):
                raise
    raise CannotPlayError("The worker process keeps dying as it starts. Is memory short?")


class ReplayingWorker(Worker):
    """Every worker of a pool is one."""

    def replay(self, retelling: Retelling, job: Job, games: Sequence[int]) -> Any:
        """Plays games again, each up to any fault. Only their own entrants are loaded."""
        seatings = np.array(games, np.int64) % job.numbering.seatings
        absent = set(range(len(job.entrants))) - set(np.unique(job.seatings[seatings]).tolist())
        chunk = Chunk(range(0), dict.fromkeys(absent, "withdrawn"))
        while True:
            try:
                return until_sure(
                    lambda: self._ask(job, job.time_limit, retelling, job, chunk, games)
                )
            except WorkerFailedError as failure:
                fault = failure.fault
                if fault.game == NOBODY:
                    raise WillNotLoadError(job.entrants[fault.entrant].name, fault.detail) from None
                chunk.known_faults[fault.game] = fault
