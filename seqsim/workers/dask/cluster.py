"""A Dask cluster as a source of slots: one for each thread of each worker that is fit to play."""

import logging
import threading
import uuid
import warnings
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from functools import partial
from importlib import import_module
from pkgutil import resolve_name
from sys import hexversion
from typing import TYPE_CHECKING, Any

from seqsim.errors import InputError
from seqsim.plugins.source import Source
from seqsim.progress import Progress
from seqsim.version import VERSION
from seqsim.workers.dask.slot import DaskSlot, Link, remote
from seqsim.workers.logs import RunLog
from seqsim.workers.messages import CannotPlayError
from seqsim.workers.scheduler import Slot

if TYPE_CHECKING:
    from distributed import Client

SECONDS_TO_CONNECT = 10.0
SECONDS_TO_ANSWER = 30.0
_SECONDS_TO_CLOSE = 0.6
_LOOK_EVERY = 0.25
_INSTALL = 'pip install ".[cluster]"'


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
            self._check_scheduler()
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

    def _check_scheduler(self) -> None:
        if why := _other_dask(self._ask_scheduler("versions")):
            raise InputError(f"The Dask scheduler at {self._address} {why}")

    def _ask_scheduler(self, request: str, **options: Any) -> dict[str, Any]:
        """Sends no pickle, so any version of Dask understands it. Silence gives nothing."""
        client: Any = self._link.client
        with suppress(Exception):
            ask = getattr(client.scheduler, request)
            return dict(client.sync(ask, callback_timeout=SECONDS_TO_ANSWER, **options))
        return {}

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
        if not workers:
            return {}
        dasks = self._ask_scheduler(
            "broadcast", msg={"op": "versions"}, workers=sorted(workers), on_error="ignore"
        )
        if unfit := {worker: why for worker, it in dasks.items() if (why := _other_dask(it))}:
            return {**self._examine(dasks.keys() - unfit.keys()), **unfit}
        pythons = self._value_on(workers, "sys:hexversion")
        versions = self._value_on(workers, "seqsim.version:VERSION")
        return {
            worker: _unfitness(pythons[worker], versions[worker])
            for worker in pythons.keys() & versions.keys()
        }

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


def _other_dask(versions: Mapping[str, Any]) -> str | None:
    for package, theirs in versions.get("packages", {}).items():
        if package in ("dask", "distributed") and theirs != (
            ours := import_module(package).__version__
        ):
            return (
                f"has {package} {theirs}, and this machine has {ours}. Dask needs the same on "
                f"every machine. There, run: pip install {package}=={ours}"
            )
    return None


def _unfitness(python: object, version: object) -> str | None:
    fix = f"Install this one there with {_INSTALL}, and start the worker again."
    if not isinstance(version, str):
        return f"has no seqsim. {fix}"
    if version != VERSION:
        return f"has seqsim {version}, and this is {VERSION}. {fix}"
    if isinstance(python, int) and _release(python) != _release(hexversion):
        return (
            f"runs Python {_release(python)}, and this is {_release(hexversion)}. "
            "Dask needs the same on every machine."
        )
    return None


def _release(python: int) -> str:
    major, minor, *_ = python.to_bytes(4, "big")
    return f"{major}.{minor}"
