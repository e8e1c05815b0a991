"""The workers of one command, and everything that can be asked of them."""

import math
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from importlib import import_module
from operator import methodcaller
from typing import TYPE_CHECKING, Any, Self, TypeVar

import loky

from seqsim.interrupts import interrupts_held
from seqsim.plugins.definition import Definition, LoadError
from seqsim.plugins.source import Source
from seqsim.progress import COMPILING, Progress
from seqsim.runs.options import Conditions
from seqsim.runs.plan import Plan, PlannedRun
from seqsim.runs.played import Fault
from seqsim.workers.head_start import take_over
from seqsim.workers.messages import Chunk, Job, ReplayRequest, WorkerFailedError
from seqsim.workers.retrying import retry_crashes
from seqsim.workers.scheduler import ResultSink, Scheduler, Slot
from seqsim.workers.supervisor import Worker

if TYPE_CHECKING:
    from seqsim.workers.dask.cluster import Cluster

Answer = TypeVar("Answer")

_GAMES_WORTH_STARTING_EARLY = 50_000
_SECONDS_NOT_WORTH_SHARING = 0.15  # A process that starts for less would only slow the others.
_MOST_SLOTS = 4096


class WorkerPool:
    """Use it in a `with` block: its workers end with that, however it ends."""

    def __init__(self, conditions: Conditions) -> None:
        self.conditions, self.progress = conditions, Progress(conditions.quiet)
        self.log, started = take_over()
        self.log.on_notice = self.progress.notice
        count = 1 if conditions.cluster else conditions.workers or loky.cpu_count()
        self._workers = [Worker(self.log, each) for each in [started] + [None] * (count - 1)]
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

    def replay(
        self, request: ReplayRequest, planned: PlannedRun, batches: Iterable[Sequence[int]]
    ) -> Iterator[Any]:
        """Plays batches of games again, and gives each answer in turn. Few wait to be taken."""
        job, waiting = Job.of(planned.plan), iter(batches)
        running: deque[tuple[Worker, Future[Any], int]] = deque()
        reserve = self._workers[1:]

        def hand_out(workers: Sequence[Worker]) -> None:
            for worker, games in zip(workers, waiting, strict=False):
                worker.unpack(planned.sources)
                with interrupts_held():
                    answer = self._threads.submit(worker.replay, request, job, games)
                running.append((worker, answer, len(games)))

        def show_progress() -> None:
            self.progress.show(sum(n if it.done() else by.games_done for by, it, n in running))

        hand_out(self._workers[:1])
        first_answer = math.inf  # Until then, one worker compiles for all.
        while running:
            result = self._wait_for(running[0][1], show_progress)
            worker, _, games = running.popleft()
            self.progress.add(games)
            show_progress()
            first_answer = min(first_answer, time.monotonic())
            hand_out([worker])
            if time.monotonic() - first_answer > _SECONDS_NOT_WORTH_SHARING:
                hand_out(reserve)
                reserve = []
            yield result

    def _start(self, workers: Sequence[Worker]) -> None:
        with interrupts_held():
            for worker in workers:
                self._threads.submit(worker.start)

    def _ask(
        self, request: Callable[[Worker], Answer], meanwhile: Callable[[], None] = lambda: None
    ) -> Answer:
        """Asks the first worker. A failure that comes out of this is some entrant's fault."""
        with interrupts_held():
            answer: Future[Answer] = self._threads.submit(
                retry_crashes, partial(request, self._workers[0])
            )
        return self._wait_for(answer, meanwhile)

    def _wait_for(self, answer: Future[Answer], meanwhile: Callable[[], None]) -> Answer:
        with interrupts_held() as let_interrupt_through:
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
