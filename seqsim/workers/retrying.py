"""Tells a strategy's crash from a process that was lost by chance, by trying again."""

from collections.abc import Callable
from typing import Any

from seqsim.engine.heartbeat import NOBODY
from seqsim.runs.played import Fault
from seqsim.workers.messages import CannotPlayError, WorkerFailedError
from seqsim.workers.scheduler import crashes_to_blame

_TRIES_AT_STARTING = 6


def retry_crashes(request: Callable[[], Any]) -> Any:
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
