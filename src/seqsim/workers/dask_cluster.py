"""A Dask cluster as a source of slots: one for each thread of each worker that is fit to play."""

import asyncio
import logging
import pickle
import threading
import uuid
import warnings
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import CancelledError, Future, wait
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import import_module
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from seqsim.bots.source import Source
from seqsim.errors import InputError
from seqsim.plans.played import Played
from seqsim.progress import Progress
from seqsim.workers.dask_task import Reply, Request
from seqsim.workers.logs import RunLog
from seqsim.workers.messages import CannotPlayError, Chunk, Job
from seqsim.workers.scheduler import Slot, SlotLostError

if TYPE_CHECKING:
    from distributed import Client


SECONDS_TO_CONNECT = 10.0
SECONDS_TO_ANSWER = 30.0
_SECONDS_TO_CLOSE = 0.6
_LOOK_EVERY = 0.25
_VERSIONS = {
    "seqsim": "seqsim.version:VERSION",
    "Dask": "distributed:__version__",
    "Python": "sys:implementation.cache_tag",
}
_INSTALL = 'pip install ".[cluster]"'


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

        return getattr(import_module("seqsim.workers.dask_task"), function)(argument)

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


def connect(address: str, log: RunLog, progress: Progress) -> "Cluster":
    """Reaches a scheduler. Raises InputError if it, or any of its workers, cannot be used."""
    if not address.strip():
        raise InputError("--cluster needs a scheduler's address, such as tcp://10.0.0.5:8786.")
    with ExitStack() as silence:
        client = _reach(address, silence)
        return Cluster(client, address, log, progress, silence.pop_all())


def _reach(address: str, silence: ExitStack) -> "Client":
    silence.enter_context(warnings.catch_warnings())  # Dask's libraries add filters at import.
    try:
        import distributed
    except ImportError:
        raise InputError(
            f"--cluster needs Dask, which is not installed. In seqsim's folder, run: {_INSTALL}"
        ) from None
    _silence_dask(silence)
    try:
        client = _in_time(
            partial(
                distributed.Client,
                address.strip(),
                timeout=SECONDS_TO_CONNECT,
                set_as_default=False,
                name="seqsim",
            )
        )
    except (ValueError, TypeError):
        raise InputError(
            f"'{address}' is not a scheduler's address. Give one such as tcp://10.0.0.5:8786."
        ) from None
    except Exception:  # Dask raises many kinds, depending on what is at the other end.
        raise InputError(
            f"No Dask scheduler answers at {address}. Check that `dask scheduler` is running, "
            "and give the address that it prints."
        ) from None
    # A wait that is given up leaves Dask's own tasks to fail unheard, which asyncio would print.
    loop: Any = client.loop
    loop.asyncio_loop.set_exception_handler(lambda *_: None)
    return client


def _in_time(reach: Callable[[], "Client"]) -> "Client":
    """Dask's own time limit does not cover a port that takes the call and then says nothing."""
    reached: Future[Client] = Future()

    def try_to_reach() -> None:
        try:
            reached.set_result(reach())
        except Exception as error:
            reached.set_exception(error)

    threading.Thread(target=try_to_reach, daemon=True).start()
    return reached.result(SECONDS_TO_CONNECT)


def _silence_dask(until_closed: ExitStack) -> None:
    """Dask would tell the terminal of every lost connection, with a traceback."""
    for name in list(logging.root.manager.loggerDict):
        if name.partition(".")[0] == "distributed":
            logger = logging.getLogger(name)
            until_closed.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL + 1)
    warnings.filterwarnings("ignore", module="distributed")


class Cluster:
    """Keeps watch on which workers there are."""

    def __init__(
        self, client: "Client", address: str, log: RunLog, progress: Progress, silence: ExitStack
    ) -> None:
        self._silence = silence
        self._link = Link(client, uuid.uuid4().hex, log)
        self._address, self._progress = address, progress
        self._workers: dict[str, list[DaskSlot]] = {}  # Replaced whole, never changed.
        self._unfit: dict[str, str] = {}
        self._has_scheduler = True
        self._is_closed = threading.Event()
        try:
            self._look()
            if trouble := next(iter(self._unfit.values()), None) or self._scheduler_trouble():
                raise InputError(trouble)
        except BaseException:
            self.close()
            raise
        threading.Thread(target=self._watch, daemon=True).start()

    def slots(self, sources: Mapping[str, Source]) -> Sequence[Slot]:
        """Where games of these plug-ins can be played now."""
        self._link.sources = sources
        slots = [slot for each in self._workers.values() for slot in each]
        if trouble := self._scheduler_trouble():
            raise CannotPlayError(trouble)
        for trouble in self._unfit.values():
            if not slots:
                raise CannotPlayError(trouble)
            self._progress.notice(f"{trouble} The run goes on without it.")
        if not slots:
            self._progress.notice(
                "The cluster has no workers, so the run waits. "
                f"To add one: dask worker {self._address}"
            )
        return slots

    def close(self) -> None:
        """Ends this command's processes on the workers, and leaves the cluster running."""
        self._is_closed.set()
        self._keep_only({})
        client, link = self._link.client, self._link
        with suppress(Exception):  # A worker that does not hear ends them when they fall idle.
            last_records = client.run(
                remote("release"), link.name, on_error="ignore", callback_timeout=_SECONDS_TO_CLOSE
            )
            for worker, records in last_records.items():
                link.log_from(worker, records)
        with suppress(Exception):
            client.close(timeout=_SECONDS_TO_CLOSE)
        self._silence.close()

    def _scheduler_trouble(self) -> str | None:
        if self._has_scheduler:
            return None
        return f"The Dask scheduler at {self._address} has stopped answering. Start it again."

    def _watch(self) -> None:
        while self._has_scheduler and not self._is_closed.wait(_LOOK_EVERY):
            self._look()

    def _look(self) -> None:
        try:
            threads = self._link.client.nthreads(callback_timeout=SECONDS_TO_ANSWER)
        except Exception:
            self._has_scheduler = False
            return
        self._keep_only(threads)
        unfit = {worker: why for worker, why in self._unfit.items() if worker in threads}
        joined = {}
        for worker, why in self._examine(set(threads) - {*self._workers, *unfit}).items():
            if why:
                unfit[worker] = f"The Dask worker at {worker} {why}"
            else:
                joined[worker] = [DaskSlot(self._link, worker) for _ in range(threads[worker])]
                self._link.log.note(f"{worker} has joined")
        self._workers, self._unfit = self._workers | joined, unfit

    def _keep_only(self, present: Mapping[str, int]) -> None:
        before = self._workers
        self._workers = {worker: slots for worker, slots in before.items() if worker in present}
        for worker in before.keys() - present.keys():
            if not self._is_closed.is_set():
                self._link.log.note(f"{worker} has left; others will play what it had")
            for slot in before[worker]:
                slot.is_gone = True

    def _examine(self, workers: set[str]) -> dict[str, str | None]:
        """What is wrong with each worker that answers, if anything."""
        found = {what: self._value_on(workers, name) for what, name in _VERSIONS.items() if workers}
        answered = workers.intersection(*found.values())
        return {it: _unfitness({what: found[what][it] for what in found}) for it in answered}

    def _value_on(self, workers: set[str], name: str) -> dict[str, Any]:
        """Sends only a name from the standard library, which any worker can make sense of."""
        with suppress(Exception):  # Whoever has not answered is asked again at the next look.
            values = self._link.client.run(
                resolve_name,
                name,
                workers=sorted(workers),
                on_error="return",
                callback_timeout=SECONDS_TO_ANSWER,
            )
            return {worker: it for worker, it in values.items() if not isinstance(it, OSError)}
        return {}


def _unfitness(versions: Mapping[str, object]) -> str | None:
    for what, theirs in versions.items():
        if theirs != (ours := resolve_name(_VERSIONS[what])):
            has = f"no {what}" if isinstance(theirs, Exception) else f"{what} {theirs}"
            return (
                f"has {has}, and this machine has {ours}. Install the same there with {_INSTALL}, "
                "and start the worker again."
            )
    return None
