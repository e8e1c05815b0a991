"""The workers of one command, and everything that can be asked of them."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from operator import methodcaller
from types import TracebackType
from typing import TYPE_CHECKING, Self, TypeVar

import loky

from seqsim.engine.heartbeat import NOBODY
from seqsim.errors import InputError
from seqsim.games.spec import Transcript
from seqsim.interrupts import interrupts_held
from seqsim.plugins.definition import Definition, LoadError, check_game
from seqsim.plugins.source import Source
from seqsim.runs.options import Conditions, TableSetup
from seqsim.tournament.planning import Draft, described, notices, outline, withdrawal
from seqsim.tournament.progress import COMPILING, Progress
from seqsim.workers.logs import RunLog
from seqsim.workers.messages import Chunk, Fault, WorkerFailedError
from seqsim.workers.scheduler import HaltError, ResultSink, Scheduler, Slot, crashes_to_blame
from seqsim.workers.supervisor import Worker

if TYPE_CHECKING:
    from seqsim.workers.dask.cluster import Cluster

Answer = TypeVar("Answer")

_GAMES_WORTH_A_HEAD_START = 50_000
_MOST_SLOTS = 4096
_TRIES_AT_STARTING = 6


class WorkerPool:
    """Use it in a `with` block: its workers end with that, however it ends."""

    def __init__(self, conditions: Conditions, progress: Progress) -> None:
        self.conditions, self.progress = conditions, progress
        self.log = RunLog()
        count = 1 if conditions.cluster else conditions.workers or loky.cpu_count()
        self._workers = [Worker(self.log) for _ in range(count)]
        self._threads = ThreadPoolExecutor(_MOST_SLOTS)
        self._definitions: dict[str, Definition] = {}
        self._cluster: Cluster | None = None
        if conditions.cluster is not None:
            from seqsim.workers.dask import cluster

            self._cluster = cluster.connect(conditions.cluster, self.log, progress)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        with interrupts_held():
            wait([self._threads.submit(worker.close) for worker in self._workers])
            if self._cluster:
                self._cluster.close()
            self._threads.shutdown(wait=False, cancel_futures=True)

    def draft(
        self, setup: TableSetup, entrants: Sequence[str], against: Sequence[str], games: int
    ) -> Draft:
        """Plans a run, and loads and compiles its entrants. All bad input is refused here."""
        draft = outline(setup, self.conditions, entrants, against, games)
        if draft.plan.games >= _GAMES_WORTH_A_HEAD_START:
            self._give_head_start(self._workers[: draft.plan.deals])
        checked = list(draft.plan.entrants)
        for number, entrant in enumerate(checked):
            try:
                definition = self.define(draft.sources[entrant.hash])
                check_game(definition, setup.rules.game)
            except LoadError as error:
                draft = self._without(draft, entrant.name, Fault("load", str(error)))
            else:
                checked[number] = described(entrant, definition)
        draft = self._compiled(draft.changed(entrants=checked))
        for notice in notices(draft.plan):
            self.progress.notice(notice)
        return draft

    def _give_head_start(self, workers: Sequence[Worker]) -> None:
        with interrupts_held():
            for worker in workers:
                self._threads.submit(worker.start)

    def define(self, source: Source) -> Definition:
        """What a plug-in declares. Raises LoadError if it will not load."""
        if source.digest not in self._definitions:
            try:
                request = methodcaller("define", source, self.conditions.time_limit)
                self._definitions[source.digest] = self._ask(request)
            except WorkerFailedError as failure:
                raise LoadError(failure.fault.detail) from None
        return self._definitions[source.digest]

    def _compiled(self, draft: Draft) -> Draft:
        while True:
            job, chunk = draft.job(), Chunk(range(0), draft.withdrawn())
            try:
                self._ask(methodcaller("prepare", job, chunk))
            except WorkerFailedError as failure:
                draft = self._without(draft, draft.plan.names[failure.fault.entrant], failure.fault)
            else:
                return draft

    def _without(self, draft: Draft, name: str, fault: Fault) -> Draft:
        if draft.plan.on_error == "stop":
            raise InputError(f"{name} will not load: {fault.detail}")
        self.progress.notice(f"{name} is withdrawn: {withdrawal(fault).reason}")
        return draft.changed(withdrawn=draft.plan.withdrawn | {name: withdrawal(fault)})

    def play(self, draft: Draft, deals: Iterable[range], sink: ResultSink) -> Scheduler:
        """Plays deals on every worker. The scheduler that did it knows what went wrong."""
        scheduler = Scheduler(draft.job(), deals, draft.withdrawn(), sink)
        workers = self._workers[: draft.plan.deals]
        for worker in workers:
            worker.stock(draft.sources)
        if not workers[0].has_prepared and not self._cluster:
            self._give_head_start(workers)

        def slots() -> Sequence[Slot]:
            let_interrupt_through()
            self._mention_compiling()
            if self._cluster:
                return self._cluster.slots(draft.sources)
            return workers if workers[0].has_prepared else workers[:1]  # One compiles for all.

        with interrupts_held() as let_interrupt_through:
            scheduler.run(slots, self._threads)
        return scheduler

    def record(self, draft: Draft, games: Sequence[int]) -> list[Transcript]:
        """Plays games again, move by move, up to any fault."""
        job, seatings = draft.job(), draft.plan.numbered_seatings
        seated = {entrant for game in games for entrant in seatings[game % len(seatings)]}
        absent = dict.fromkeys(set(range(len(job.contestants))) - seated, "withdrawn")
        chunk = Chunk(range(0), absent)
        self._workers[0].stock(draft.sources)
        while True:
            try:
                transcripts: list[Transcript] = self._ask(methodcaller("record", job, chunk, games))
            except WorkerFailedError as failure:
                fault = failure.fault
                if fault.game == NOBODY:
                    name = draft.plan.names[fault.entrant]
                    raise InputError(f"{name} will not load: {fault.detail}") from None
                chunk.known_faults[fault.game] = fault
            else:
                return transcripts

    def _ask(self, request: Callable[[Worker], Answer]) -> Answer:
        """Asks the first worker. A failure that comes out of this is some entrant's fault."""
        crashes: list[Fault] = []
        while len(crashes) < _TRIES_AT_STARTING:
            try:
                return self._wait_for(request)
            except WorkerFailedError as failure:
                fault = failure.fault
                crashes.append(fault)
                is_sure = fault.cause != "crash" or crashes.count(fault) >= crashes_to_blame(fault)
                if fault.entrant != NOBODY and (is_sure or len(crashes) == _TRIES_AT_STARTING):
                    raise
        raise HaltError("The worker process keeps dying as it starts. Is memory short?")

    def _wait_for(self, request: Callable[[Worker], Answer]) -> Answer:
        with interrupts_held() as let_interrupt_through:
            answer = self._threads.submit(request, self._workers[0])
            while not wait([answer], 0.1).done:
                let_interrupt_through()
                self._mention_compiling()
        return answer.result()

    def _mention_compiling(self) -> None:
        if any(worker.has_compiled for worker in self._workers):
            self.progress.notice(COMPILING)
