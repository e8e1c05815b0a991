"""One place on a Dask worker, which plays a chunk at a time as a local worker does."""

import asyncio
import logging
import pickle
import uuid
from collections.abc import Callable, Mapping
from concurrent.futures import CancelledError, wait
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from seqsim.plugins.source import Source
from seqsim.runs.played import Played
from seqsim.workers.dask.task import Reply, Request
from seqsim.workers.logs import RunLog
from seqsim.workers.messages import CannotPlayError, Chunk, Job
from seqsim.workers.scheduler import SlotLostError

if TYPE_CHECKING:
    from distributed import Client

_LOOK_EVERY = 0.1


@dataclass
class Link:
    """What the slots of one command share."""

    client: "Client"
    name: str
    log: RunLog
    sources: Mapping[str, Source] = field(default_factory=dict)

    def log_from(self, worker: str, records: list[logging.LogRecord]) -> None:
        """Logs what a worker's processes said, under its address."""
        for record in records:
            record.processName = f"{worker} {record.processName}"
            self.log.emit(record)


def remote(function: str) -> Callable[[Any], Any]:
    """A function of `dask.task`, in a form that a scheduler without seqsim can pass on."""

    def call(argument: Any) -> Any:
        from importlib import import_module

        return getattr(import_module("seqsim.workers.dask.task"), function)(argument)

    return call


class DaskSlot:
    """Its tasks are tied to its worker, so that we, and not Dask, decide what a loss means."""

    games_done = 0  # A chunk is heard of only when it is whole.

    def __init__(self, link: Link, worker: str) -> None:
        self._link, self._worker = link, worker
        self._name = uuid.uuid4().hex
        self.is_gone = False

    def prepare(self, job: Job, chunk: Chunk) -> None:
        """Loads and compiles all that a job needs."""
        self._ask(Request(self._link.name, self._name, "prepare", job, chunk))

    def play(self, job: Job, chunk: Chunk) -> Played:
        """Plays a chunk."""
        played = self._ask(Request(self._link.name, self._name, "play", job, chunk))
        assert played is not None
        return played

    def _ask(self, request: Request) -> Played | None:
        sources = self._link.sources
        reply = self._send(request)
        while reply.lacks:
            reply = self._send(replace(request, sources={it: sources[it] for it in reply.lacks}))
        if reply.trouble:
            raise CannotPlayError(f"The Dask worker at {self._worker} cannot play: {reply.trouble}")
        if reply.fault:
            name = request.job.entrants[reply.fault.entrant].name
            raise CannotPlayError(
                f"{name} will not load on the Dask worker at {self._worker}: {reply.fault.detail}\n"
                "Install there whatever it imports or runs."
            )
        if reply.loss:
            raise reply.loss
        return reply.played

    def _send(self, request: Request) -> Reply:
        from distributed import KilledWorker

        if self.is_gone:
            raise SlotLostError
        try:
            reply: Reply = pickle.loads(self._run(pickle.dumps(request)))
        except (KilledWorker, CancelledError, OSError):
            raise SlotLostError from None
        except SlotLostError:
            raise
        except Exception as error:
            return Reply(trouble=f"{error}. Check how seqsim is installed there.")
        self._link.log_from(self._worker, reply.records)
        return reply

    def _run(self, request: bytes) -> bytes:
        client: Any = self._link.client

        async def run_task() -> bytes:
            key = f"seqsim-{uuid.uuid4().hex}"
            task = client.submit(remote("serve"), request, key=key, workers=[self._worker])
            try:
                reply: bytes = await client.gather(task, asynchronous=True)
            finally:
                task.release()
            return reply

        # Dask would wait for ever for a worker that has gone, so the wait must be one we can end.
        answer = asyncio.run_coroutine_threadsafe(run_task(), client.loop.asyncio_loop)
        while not wait([answer], _LOOK_EVERY).done:
            if self.is_gone or answer.cancelled():
                answer.cancel()
                raise SlotLostError
        return answer.result()
