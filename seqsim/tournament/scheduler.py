"""Cuts a job into chunks, keeps every lane busy, and decides what a fault means."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import replace
from typing import Protocol

from seqsim.errors import RunError
from seqsim.games.beacon import NOBODY
from seqsim.tournament.messages import Chunk, Fault, Job, MishapError, Played

CHUNK_SECONDS = 0.5
MOST_GAMES_IN_CHUNK = 64_000
STRIKES = 3  # Hangs and crashes, after which an entrant is withdrawn.
_GROWTH = 8
_MOST_DEATHS_IN_A_ROW = 8
_TICK = 0.1


class Lane(Protocol):
    """Somewhere that plays one chunk at a time: a local worker, or a place on a cluster."""

    @property
    def games_done(self) -> int: ...
    def prepare(self, job: Job, chunk: Chunk) -> None: ...
    def play(self, job: Job, chunk: Chunk) -> Played: ...


class Audience(Protocol):
    """Whoever the games are played for."""

    def take(self, played: Played) -> None: ...
    def withdraw(self, fault: Fault) -> None: ...
    def tick(self, games_under_way: int) -> None: ...


class Scheduler:
    """Plays some deals of one job."""

    def __init__(
        self, job: Job, deals: Iterable[range], withdrawn: dict[int, str], audience: Audience
    ) -> None:
        self._job, self._audience = job, audience
        self._waiting = sorted((each.start, each.stop) for each in deals if each)
        self._withdrawn = dict(withdrawn)
        self._known_faults: dict[int, Fault] = {}
        self._strikes: Counter[int] = Counter()
        self._suspected: set[tuple[int, int]] = set()
        self._deaths_in_a_row = 0
        self._chunk_deals = 1
        self._running: dict[Future[Played | None], tuple[Lane, range]] = {}
        self._ready: set[Lane] = set()
        self.first_faults: dict[int, Fault] = {}
        self.fatal: Fault | None = None  # The fault at which a run that stops has stopped.

    def run(self, lanes: Callable[[], Sequence[Lane]], threads: Executor) -> None:
        """Plays until every deal is in, or every deal before a fatal fault."""
        self._hand_out(lanes(), threads)
        while self._has_work():
            finished = wait(self._running, _TICK, FIRST_COMPLETED).done
            results = [self._collect(future) for future in finished]
            self._hand_out(lanes(), threads)  # First, so that no lane waits for the disk.
            for played in results:
                if played and played.deals:
                    self._audience.take(played)
            self._audience.tick(sum(lane.games_done for lane, _ in self._running.values()))

    def _wanted(self, deals: range) -> range:
        if self.fatal is None:
            return deals
        return range(deals.start, min(deals.stop, self.fatal.game // len(self._job.seatings)))

    def _has_work(self) -> bool:
        next_up = [range(*self._waiting[0])] if self._waiting else []
        return any(map(self._wanted, [*next_up, *(deals for _, deals in self._running.values())]))

    def _hand_out(self, lanes: Sequence[Lane], threads: Executor) -> None:
        busy = {lane for lane, _ in self._running.values()}
        for lane in lanes:
            if lane in busy or not (self._waiting and self._wanted(range(*self._waiting[0]))):
                continue
            is_ready = lane in self._ready
            deals = self._next_deals(len(lanes)) if is_ready else range(0)
            chunk = Chunk(deals, dict(self._withdrawn), dict(self._known_faults))
            work: Callable[..., Played | None] = lane.play if is_ready else lane.prepare
            self._running[threads.submit(work, self._job, chunk)] = lane, deals

    def _next_deals(self, lanes: int) -> range:
        # Near the end the chunks shrink, so that the lanes finish together.
        left = sum(stop - start for start, stop in self._waiting)
        size = min(self._chunk_deals, max(left // lanes, self._chunk_deals // _GROWTH, 1))
        gap = self._wanted(range(*heapq.heappop(self._waiting)))
        self._put_back(gap[size:])
        return gap[:size]

    def _put_back(self, deals: range) -> None:
        if deals:
            heapq.heappush(self._waiting, (deals.start, deals.stop))

    def _collect(self, future: Future[Played | None]) -> Played | None:
        lane, deals = self._running.pop(future)
        try:
            played = future.result()
        except MishapError as mishap:
            self._ready.discard(lane)
            self._put_back(deals)
            self._judge(mishap.fault)
            return None
        self._ready.add(lane)
        if played:
            self._deaths_in_a_row = 0
            self._pace(played)
            for fault in played.faults:
                self._note(fault)
        return played

    def _pace(self, played: Played) -> None:
        in_time = CHUNK_SECONDS * len(played.deals) / max(played.seconds, 1e-6)
        largest = MOST_GAMES_IN_CHUNK // len(self._job.seatings)
        self._chunk_deals = max(int(min(in_time, largest, self._chunk_deals * _GROWTH)), 1)

    def _note(self, fault: Fault) -> None:
        if fault.game <= self.first_faults.get(fault.entrant, fault).game:
            self.first_faults[fault.entrant] = fault
        if self._job.stops_at_fault and fault.game <= (self.fatal or fault).game:
            self.fatal = fault

    def _judge(self, fault: Fault) -> None:
        if fault.cause == "crash" and not self._is_to_blame(fault):
            return
        if fault.game == NOBODY:
            fault = replace(fault, cause="load")
        self._note(fault)
        self._known_faults[fault.game] = fault
        self._strikes[fault.entrant] += 1
        is_out = fault.cause == "load" or self._strikes[fault.entrant] >= STRIKES
        if is_out and not self._job.stops_at_fault and fault.entrant not in self._withdrawn:
            self._withdrawn[fault.entrant] = "load" if fault.cause == "load" else "withdrawn"
            self._audience.withdraw(fault)

    def _is_to_blame(self, crash: Fault) -> bool:
        """A process can be killed from outside, so a strategy is blamed only the second time."""
        place = crash.entrant, crash.game
        self._deaths_in_a_row += 1
        keeps_dying = self._deaths_in_a_row > _MOST_DEATHS_IN_A_ROW
        if crash.entrant == NOBODY:
            if keeps_dying:
                raise RunError(
                    "Worker processes keep dying while no strategy is running. "
                    "If memory is short, try fewer --workers."
                )
            return False
        if keeps_dying or place in self._suspected:
            self._deaths_in_a_row = 0
            return True
        self._suspected.add(place)
        return False
