"""The workers of one command, and everything that can be asked of them."""

import time
import warnings
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from importlib import import_module
from operator import methodcaller
from typing import TYPE_CHECKING, Self, TypeVar

import loky

from seqsim.engine.heartbeat import NOBODY
from seqsim.games.spec import Transcript
from seqsim.interrupts import interrupts_held
from seqsim.plugins.definition import Definition, LoadError, WillNotLoadError
from seqsim.plugins.source import Source
from seqsim.progress import COMPILING, Progress
from seqsim.runs.options import Conditions
from seqsim.runs.plan import Plan, PlannedRun
from seqsim.runs.played import Fault
from seqsim.workers.head_start import take_over
from seqsim.workers.messages import CannotPlayError, Chunk, Job, WorkerFailedError
from seqsim.workers.scheduler import ResultSink, Scheduler, Slot, crashes_to_blame
from seqsim.workers.supervisor import Worker

if TYPE_CHECKING:
    from seqsim.workers.dask.cluster import Cluster

Answer = TypeVar("Answer")

_GAMES_WORTH_STARTING_EARLY = 50_000
_SECONDS_NOT_WORTH_SHARING = 0.15  # A process that starts for less would only slow the others.
_MOST_SLOTS = 4096
_TRIES_AT_STARTING = 6


class WorkerPool:
    """Use it in a `with` block: its workers end with that, however it ends."""

    def __init__(self, conditions: Conditions) -> None:
        self.conditions, self.progress = conditions, Progress(conditions.quiet)
        self.log, started = take_over()
        self.log.on_notice = self.progress.notice
        count = 1 if conditions.cluster else conditions.workers or loky.cpu_count()
        self._workers = [Worker(self.log, started), *(Worker(self.log) for _ in range(1, count))]
        self._threads = ThreadPoolExecutor(_MOST_SLOTS)
        self._definitions: dict[str, Definition] = {}
        self._cluster: Cluster | None = None
        self._to_import: list[str] = []

    def __enter__(self) -> Self:
        if self.conditions.cluster is not None:
            from seqsim.workers.dask import cluster

            self._cluster = cluster.connect(self.conditions.cluster, self.log, self.progress)
        return self

    def __exit__(self, *_: object) -> None:
        with interrupts_held():
            wait([self._threads.submit(worker.close) for worker in self._workers])
            if self._cluster:
                self._cluster.close()
            self._threads.shutdown(wait=False, cancel_futures=True)

    def expect(self, plan: Plan) -> None:
        """Lets the workers start while a large run is still being planned."""
        if plan.games >= _GAMES_WORTH_STARTING_EARLY:
            self._start(self._workers[: plan.deals])

    def import_meanwhile(self, *modules: str) -> None:
        """Names slow modules that will be needed, to import while a worker is waited for."""
        self._to_import += modules

    def inspect(self, source: Source) -> Definition:
        """What a plug-in declares. Raises LoadError if it will not load."""
        if source.digest not in self._definitions:
            try:
                request = methodcaller("define", source, self.conditions.time_limit)
                self._definitions[source.digest] = self._ask(request)
            except WorkerFailedError as failure:
                raise LoadError(failure.fault.detail) from None
        return self._definitions[source.digest]

    def compile(self, plan: Plan) -> Fault | None:
        """Compiles a plan's inspected entrants, and gives the fault of the first that fails."""
        job, chunk = Job.of(plan), Chunk(range(0), plan.withdrawal_causes)
        others = self._workers[1 : len(job.entrants) + 1]
        shares = {worker: slice(place, None, len(others)) for place, worker in enumerate(others)}

        def share_out() -> None:
            while shares and self._workers[0].has_compiled and not self._workers[0].has_prepared:
                worker, share = shares.popitem()
                self._threads.submit(worker.compile_share, job, chunk, share)

        try:
            self._ask(methodcaller("prepare", job, chunk), meanwhile=share_out)
        except WorkerFailedError as failure:
            return failure.fault
        return None

    def play(self, planned: PlannedRun, deals: Iterable[range], sink: ResultSink) -> Scheduler:
        """Plays deals on every worker. The scheduler that did it knows what went wrong."""
        plan = planned.plan
        scheduler = Scheduler(Job.of(plan), deals, plan.withdrawal_causes, sink)
        workers = self._workers[: plan.deals]
        for worker in workers:
            worker.unpack(planned.sources)
        if not workers[0].has_prepared and not self._cluster:
            self._start(workers)
        began = time.monotonic()

        def slots() -> Sequence[Slot]:
            let_interrupt_through()
            self._mention_compiling()
            if self._cluster:
                return self._cluster.slots(planned.sources)
            if not workers[0].has_prepared:  # One compiles for all.
                return workers[:1]
            is_brief = time.monotonic() - began < _SECONDS_NOT_WORTH_SHARING
            return [worker for worker in workers if worker.is_running or not is_brief] or workers

        with interrupts_held() as let_interrupt_through:
            scheduler.run(slots, self._threads)
        return scheduler

    def record(self, planned: PlannedRun, games: Sequence[int]) -> list[Transcript]:
        """Plays games again, move by move, up to any fault."""
        job = Job.of(planned.plan)
        seated = {each for game in games for each in job.seatings[job.numbering.seating(game)]}
        chunk = Chunk(range(0), dict.fromkeys(set(range(len(job.entrants))) - seated, "withdrawn"))
        self._workers[0].unpack(planned.sources)
        while True:
            try:
                transcripts: list[Transcript] = self._ask(methodcaller("record", job, chunk, games))
            except WorkerFailedError as failure:
                fault = failure.fault
                if fault.game == NOBODY:
                    raise WillNotLoadError(job.entrants[fault.entrant].name, fault.detail) from None
                chunk.known_faults[fault.game] = fault
            else:
                return transcripts

    def _start(self, workers: Sequence[Worker]) -> None:
        with interrupts_held():
            for worker in workers:
                self._threads.submit(worker.start)

    def _ask(
        self, request: Callable[[Worker], Answer], meanwhile: Callable[[], None] = lambda: None
    ) -> Answer:
        """Asks the first worker. A failure that comes out of this is some entrant's fault."""
        crashes: list[Fault] = []
        while len(crashes) < _TRIES_AT_STARTING:
            try:
                return self._wait_for(request, meanwhile)
            except WorkerFailedError as failure:
                fault = failure.fault
                crashes.append(fault)
                is_sure = fault.cause != "crash" or crashes.count(fault) >= crashes_to_blame(fault)
                if fault.entrant != NOBODY and (is_sure or len(crashes) == _TRIES_AT_STARTING):
                    raise
        raise CannotPlayError("The worker process keeps dying as it starts. Is memory short?")

    def _wait_for(
        self, request: Callable[[Worker], Answer], meanwhile: Callable[[], None]
    ) -> Answer:
        with interrupts_held() as let_interrupt_through:
            answer = self._threads.submit(request, self._workers[0])
            while self._to_import and not answer.done():
                with warnings.catch_warnings():  # Libraries add filters, which a script would keep.
                    import_module(self._to_import.pop(0))
            while not wait([answer], 0.1).done:
                let_interrupt_through()
                self._mention_compiling()
                meanwhile()
        return answer.result()

    def _mention_compiling(self) -> None:
        if any(worker.has_compiled for worker in self._workers):
            self.progress.notice(COMPILING)
