"""Cuts a job into chunks, keeps every slot busy, and decides what a fault means."""

import heapq
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import dataclass, replace
from typing import Protocol

from seqsim.engine.heartbeat import NOBODY
from seqsim.runs.played import Fault, Played
from seqsim.workers.messages import CannotPlayError, Chunk, Job, WorkerFailedError

CHUNK_SECONDS = 0.5
MOST_GAMES_IN_CHUNK = 64_000
FAILURES_TO_WITHDRAW = 3  # Hangs and crashes.
_GROWTH = 8
_MOST_DEATHS_IN_A_ROW = 8
_TICK = 0.1


def crashes_to_blame(crash: Fault) -> int:
    """How many tries must die at one place, since a process can also be killed from outside."""
    return 3 if crash.killed else 2


class SlotLostError(Exception):
    """A slot has gone with its machine, which says nothing about the chunk that it had."""


class Slot(Protocol):
    """Somewhere that plays one chunk at a time: a local worker, or a place on a cluster."""

    @property
    def games_done(self) -> int: ...
    def prepare(self, job: Job, chunk: Chunk) -> None: ...
    def play(self, job: Job, chunk: Chunk) -> Played: ...


class ResultSink(Protocol):
    """Whoever the games are played for."""

    def earlier_games(self, deals: range) -> Played | None: ...
    def take(self, played: Played) -> None: ...
    def withdraw(self, fault: Fault) -> None: ...
    def tick(self, games_under_way: int) -> None: ...


@dataclass
class _SlotState:
    """How a slot has been doing. Machines differ in speed, and die apart from each other."""

    is_ready: bool = False
    chunk_deals: int = 1
    deaths_in_a_row: int = 0


@dataclass(frozen=True)
class _Assignment:
    """What a slot has been sent to do."""

    slot: Slot
    deals: range  # Empty if it is only to get ready.
    crashes_before: int  # How many the run had seen when it was sent.


class Scheduler:
    """Plays some deals of one job."""

    def __init__(
        self, job: Job, deals: Iterable[range], withdrawn: dict[int, str], sink: ResultSink
    ) -> None:
        self._job, self._sink = job, sink
        self._waiting = sorted((each.start, each.stop) for each in deals if each)
        self._withdrawn = dict(withdrawn)
        self._known_faults: dict[int, Fault] = {}
        self._failures: Counter[int] = Counter()
        self._crashes = 0
        # For an entrant, game and move: which of those crashes ended a new try there.
        self._suspected: dict[tuple[int, int, int], list[int]] = {}
        self._running: dict[Future[Played | None], _Assignment] = {}
        self._states: defaultdict[Slot, _SlotState] = defaultdict(_SlotState)
        self.first_faults: dict[int, Fault] = {}
        self.fatal: Fault | None = None  # The fault at which a run that stops has stopped.

    def run(self, slots: Callable[[], Sequence[Slot]], threads: Executor) -> None:
        """Plays until every deal is in, or every deal before a fatal fault."""
        self._hand_out(slots(), threads)
        while self._has_work():
            if not self._running:
                time.sleep(_TICK)  # A cluster may have no workers for a while.
            finished = wait(self._running, _TICK, FIRST_COMPLETED).done
            results: list[Played | None] = []
            try:
                results.extend(map(self._collect, finished))
                self._hand_out(slots(), threads)  # First, so that no slot waits for the disk.
            finally:
                for played in results:
                    if played and played.deals:
                        self._sink.take(played)
            self._sink.tick(sum(each.slot.games_done for each in self._running.values()))

    def _wanted(self, deals: range) -> range:
        if self.fatal is None:
            return deals
        return range(deals.start, min(deals.stop, self._job.numbering.deal(self.fatal.game)))

    def _has_work(self) -> bool:
        next_up = [range(*self._waiting[0])] if self._waiting else []
        return any(map(self._wanted, [*next_up, *(each.deals for each in self._running.values())]))

    def _hand_out(self, slots: Sequence[Slot], threads: Executor) -> None:
        busy = {each.slot for each in self._running.values()}
        for slot in slots:
            if slot in busy or not (self._waiting and self._wanted(range(*self._waiting[0]))):
                continue
            state = self._states[slot]
            deals = self._next_deals(state.chunk_deals, len(slots)) if state.is_ready else range(0)
            earlier = self._sink.earlier_games(deals)
            chunk = Chunk(deals, dict(self._withdrawn), dict(self._known_faults), earlier)
            work: Callable[..., Played | None] = slot.play if state.is_ready else slot.prepare
            assignment = _Assignment(slot, deals, self._crashes)
            self._running[threads.submit(work, self._job, chunk)] = assignment

    def _next_deals(self, most: int, slots: int) -> range:
        # Near the end the chunks shrink, so that the slots finish together.
        left = sum(stop - start for start, stop in self._waiting)
        size = min(most, max(left // slots, most // _GROWTH, 1))
        gap = self._wanted(range(*heapq.heappop(self._waiting)))
        self._put_back(gap[size:])
        return gap[:size]

    def _put_back(self, deals: range) -> None:
        if deals:
            heapq.heappush(self._waiting, (deals.start, deals.stop))

    def _collect(self, future: Future[Played | None]) -> Played | None:
        assignment = self._running.pop(future)
        state = self._states[assignment.slot]
        try:
            played = future.result()
        except (WorkerFailedError, SlotLostError) as error:
            state.is_ready = False
            self._put_back(assignment.deals)
            if isinstance(error, WorkerFailedError) and self._is_to_blame(error.fault, assignment):
                self._count_failure(error.fault)
            return None
        state.is_ready = True
        if played:
            state.deaths_in_a_row = 0
            state.chunk_deals = self._paced(played, state.chunk_deals)
            for fault in played.faults:
                self._note(fault)
        else:  # Every entrant has just been seen to load.
            self._suspected = {at: it for at, it in self._suspected.items() if at[1] != NOBODY}
        return played

    def _paced(self, played: Played, chunk_deals: int) -> int:
        in_time = CHUNK_SECONDS * len(played.deals) / max(played.seconds, 1e-6)
        largest = MOST_GAMES_IN_CHUNK // self._job.numbering.seatings
        return max(int(min(in_time, largest, chunk_deals * _GROWTH)), 1)

    def _note(self, fault: Fault) -> None:
        if fault.game <= self.first_faults.get(fault.entrant, fault).game:
            self.first_faults[fault.entrant] = fault
        if self._job.stops_at_fault and fault.game <= (self.fatal or fault).game:
            self.fatal = fault

    def _count_failure(self, fault: Fault) -> None:
        if fault.game == NOBODY:
            fault = replace(fault, cause="load")
            self._forget_games_of(fault.entrant)
        self._note(fault)
        self._known_faults[fault.game] = fault
        self._failures[fault.entrant] += 1
        is_out = fault.cause == "load" or self._failures[fault.entrant] >= FAILURES_TO_WITHDRAW
        if is_out and not self._job.stops_at_fault and fault.entrant not in self._withdrawn:
            self._withdrawn[fault.entrant] = "load" if fault.cause == "load" else "withdrawn"
            self._sink.withdraw(fault)

    def _forget_games_of(self, entrant: int) -> None:
        """A game cannot be played up to its fault with an entrant that no longer loads."""
        seatings, numbering = self._job.seatings, self._job.numbering
        self._known_faults = {
            game: fault
            for game, fault in self._known_faults.items()
            if entrant not in seatings[numbering.seating(game)]
        }

    def _is_to_blame(self, fault: Fault, assignment: _Assignment) -> bool:
        """A crash counts only when new tries repeat it."""
        if fault.cause != "crash":
            return True
        state = self._states[assignment.slot]
        state.deaths_in_a_row += 1
        self._crashes += 1
        keeps_dying = state.deaths_in_a_row > _MOST_DEATHS_IN_A_ROW
        if fault.entrant == NOBODY:
            if keeps_dying:
                raise CannotPlayError(
                    "Worker processes keep dying while no strategy is running. "
                    "If memory is short, try fewer --workers."
                )
            return False
        tries = self._suspected.setdefault((fault.entrant, fault.game, fault.events), [])
        if not tries or tries[-1] <= assignment.crashes_before:
            tries.append(self._crashes)
        if keeps_dying or len(tries) >= crashes_to_blame(fault):
            state.deaths_in_a_row = 0
            return True
        return False
