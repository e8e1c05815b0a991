"""The workers of one command, and everything that can be asked of them."""

import math
import time
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from importlib import import_module
from operator import methodcaller
from typing import TYPE_CHECKING, Self, TypeVar

import loky

from seqsim.bots.definition import Definition
from seqsim.bots.entrants import installed
from seqsim.bots.limits import TRUST_VARIABLE
from seqsim.bots.processes.sandbox import sandbox_notice
from seqsim.bots.source import Source
from seqsim.interrupts import interrupts_held
from seqsim.kernels.cache import check_compiler_is_on
from seqsim.plans.options import Conditions
from seqsim.plans.plan import Plan
from seqsim.plans.played import Fault
from seqsim.plans.seatings import Block
from seqsim.progress import COMPILING, Progress
from seqsim.workers.messages import CannotPlayError, Chunk, Job, WillNotPlayError, WorkerLostError
from seqsim.workers.process import take_over
from seqsim.workers.scheduler import ResultSink, Scheduler, Slot, Supply
from seqsim.workers.supervisor import Worker

if TYPE_CHECKING:
    from seqsim.workers.dask_cluster import Cluster

Answer = TypeVar("Answer")

_GAMES_WORTH_STARTING_EARLY = 50_000
_SECONDS_NOT_WORTH_SHARING = 0.15  # A process that starts for less would only slow the others.
_SECONDS_NOT_WORTH_FILLING = 0.01
_LONG_PREPARATION = 3.0
_TRIES_AT_STARTING = 6
_MOST_SLOTS = 4096


class WorkerPool:
    """Use it in a `with` block: its workers end with that, however it ends."""

    def __init__(self, conditions: Conditions) -> None:
        check_compiler_is_on()
        self.conditions, self.progress = conditions, Progress(conditions.quiet)
        self.log, started = take_over()
        self.log.on_notice = self.progress.notice
        count = 1 if conditions.cluster else conditions.workers or loky.cpu_count()
        self._workers = [Worker(self.log, each) for each in [started] + [None] * (count - 1)]
        self._threads = ThreadPoolExecutor(_MOST_SLOTS)
        self._definitions: dict[str, Definition] = {}
        self.printed_on_import: dict[str, str] = {}  # By hash.
        self._cluster: Cluster | None = None
        self._to_import: list[str] = []

    def __enter__(self) -> Self:
        if self.conditions.cluster is not None:
            from seqsim.workers import dask_cluster

            self._cluster = dask_cluster.connect(self.conditions.cluster, self.log, self.progress)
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
            self._start(self._workers)

    def import_meanwhile(self, *modules: str) -> None:
        """Names slow modules that will be needed, to import while a worker is waited for."""
        self._to_import += modules

    def inspect(self, source: Source, game: str) -> Definition:
        """What a plug-in declares when it is entered for a game. Raises LoadError."""
        if source.digest not in self._definitions:
            is_bundled = source == installed(source.main, game)
            if not is_bundled:
                self._mention_sandbox()
            request = methodcaller(
                "define", source, game if is_bundled else None, self.conditions.limits
            )
            self._definitions[source.digest], self.printed_on_import[source.digest] = self._ask(
                request
            )
        return self._definitions[source.digest].for_game(game)

    def compile(self, plan: Plan) -> Fault | None:
        """Compiles a plan's inspected entrants, and gives the fault of the first that fails."""
        job = Job.of(plan, self.conditions.trust)
        chunk = Chunk(Block(range(0), range(0)), [], plan.withdrawal_causes)
        others = self._workers[1 : len(job.entrants) + 1]
        shares = {worker: slice(place, None, len(others)) for place, worker in enumerate(others)}
        began = time.monotonic()

        def share_out() -> None:
            is_long = self._workers[0].has_compiled or time.monotonic() - began > _LONG_PREPARATION
            while shares and is_long and not self._workers[0].has_prepared:
                worker, share = shares.popitem()
                self._threads.submit(worker.compile_share, job, chunk, share)

        try:
            self._ask(methodcaller("prepare", job, chunk, is_thorough=True), meanwhile=share_out)
        except WillNotPlayError as failure:
            return failure.fault
        return None

    def play(
        self,
        planned: Plan,
        blocks: list[Block],
        sink: ResultSink,
        may_withdraw: bool = True,
        deadline: float = math.inf,
        supply: Supply | None = None,
    ) -> Scheduler:
        """Plays games on every worker. The scheduler that did it knows what went wrong."""
        plan, job = planned, Job.of(planned, self.conditions.trust)
        workers = self._workers[: None if supply else sum(it.games for it in blocks)]
        scheduler = Scheduler(plan, job, blocks, sink, may_withdraw, supply, deadline)
        if plan.outside:
            self._mention_sandbox()
        for worker in workers:
            worker.unpack(planned.sources)
        if workers and not workers[0].has_prepared and not self._cluster:
            self._start(workers)
        began = time.monotonic()

        def slots() -> Sequence[Slot]:
            let_interrupt_through()
            self._mention_compiling()
            if self._cluster:
                return self._cluster.slots(planned.sources)
            if workers and not workers[0].has_prepared:  # One compiles for all.
                return workers[:1]
            is_brief = time.monotonic() - began < _SECONDS_NOT_WORTH_SHARING
            return [worker for worker in workers if worker.is_running or not is_brief] or workers

        with interrupts_held() as let_interrupt_through:
            scheduler.run(slots, self._threads)
        return scheduler

    def _mention_sandbox(self) -> None:
        if not self.conditions.trust and (notice := sandbox_notice()):
            self.progress.notice(notice)
        if self.conditions.trust and not self.conditions.needs_flag:
            self.progress.notice(f"{TRUST_VARIABLE} is set, so there is no sandbox.")

    def _start(self, workers: Sequence[Worker]) -> None:
        with interrupts_held():
            for worker in workers:
                self._threads.submit(worker.start)

    def _ask(
        self, request: Callable[[Worker], Answer], meanwhile: Callable[[], None] = lambda: None
    ) -> Answer:
        """Asks the first worker, again if it is lost."""
        for _ in range(_TRIES_AT_STARTING):
            with interrupts_held():
                answer = self._threads.submit(request, self._workers[0])
            with suppress(WorkerLostError):
                return self._wait_for(answer, meanwhile)
        raise CannotPlayError("The worker process keeps dying as it starts. Is memory short?")

    def _wait_for(self, answer: Future[Answer], meanwhile: Callable[[], None]) -> Answer:
        with interrupts_held() as let_interrupt_through:
            while self._to_import and not wait([answer], _SECONDS_NOT_WORTH_FILLING).done:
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
