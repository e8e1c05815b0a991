"""Cuts a job into chunks, keeps every slot busy, and decides what a fault means."""

import heapq
import math
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import dataclass, field
from typing import Protocol

from seqsim.engine.heartbeat import NOBODY
from seqsim.plans.plan import Plan
from seqsim.plans.played import GRAVE_CAUSES, Fault, Played
from seqsim.plans.seatings import Block
from seqsim.workers.messages import CannotPlayError, Chunk, Job, WillNotPlayError, WorkerLostError

CHUNK_SECONDS = 0.5
MOST_GAMES_IN_CHUNK = 64_000
FAILURES_TO_WITHDRAW = 3  # Grave ones.
SECONDS_WORTH_LUCK = 0.1  # Of a game. Working out its luck takes about a sixth of that.
_GROWTH = 8
_PLAY_FOR_EACH_START = 10  # Times as long as the processes took to start, before others are needed.
_TIME_TO_FIND_EARLIER_FAULTS = 5.0
_MOST_DEATHS_IN_A_ROW = 8
_TICK = 0.1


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

    def take(self, played: Played) -> None: ...
    def withdraw(self, fault: Fault) -> None: ...
    def tick(self, games_under_way: int) -> None: ...


class Supply(Protocol):
    """Games that are chosen only as they are needed, each deal with a table of its own."""

    def more(self) -> list[Block]: ...
    def seating(self, deal: int, turn: int) -> list[int]: ...
    def takes_luck(self, deal: int) -> bool: ...
    def failures_allowed(self, entrant: int) -> float: ...


@dataclass
class _SlotState:
    """How a slot has been doing. Machines differ in speed, and die apart from each other."""

    is_ready: bool = False
    deaths_in_a_row: int = 0
    # The games that fit in a chunk: by seating where bots have processes, and else under None.
    paces: dict[int | None, int] = field(default_factory=dict)
    seating: int | None = None  # The one that it stays with,
    seconds_to_stay: float = 0.0  # for so much more play.


class Scheduler:
    """Plays some games of one plan, the earliest deals first.

    No bot's process may see a deal twice. So where there are such processes, a chunk is a range of
    deals in one seating, which they can play right through.
    """

    def __init__(
        self,
        plan: Plan,
        job: Job,
        blocks: Iterable[Block],
        sink: ResultSink,
        may_withdraw: bool,
        supply: Supply | None = None,
        deadline: float = math.inf,
    ) -> None:
        self._supply, self._deadline, self._has_luck = supply, deadline, plan.takes_luck
        self._job, self._sink, self._seatings = job, sink, plan.numbered_seatings
        self._by_seating = job.needs_processes
        self._may_withdraw = may_withdraw and not job.stops_at_fault
        self._waiting: list[tuple[int, int, int, int]] = []  # A heap; see `_put_back`.
        self._games_waiting = 0
        self._put_back(*blocks)
        self._withdrawn = plan.withdrawal_causes
        self._apart: set[int] = set()
        self._failures: Counter[int] = Counter()
        self._running: dict[Future[Played | None], tuple[Slot, Block]] = {}
        self._states: defaultdict[Slot, _SlotState] = defaultdict(_SlotState)
        self._give_up_at = math.inf
        self.first_faults: dict[int, Fault] = {}
        self.fatal: Fault | None = None  # The fault at which a run that stops has stopped.

    def run(self, slots: Callable[[], Sequence[Slot]], threads: Executor) -> None:
        """Plays until every game is in. After a fatal fault, only earlier games are of interest."""
        self._hand_out(slots(), threads)
        while self._next_is_wanted() or any(self._wanted(it) for _, it in self._running.values()):
            if not self._running:
                time.sleep(_TICK)  # A cluster may have no workers for a while.
            finished = wait(self._running, _TICK, FIRST_COMPLETED).done
            results: list[Played | None] = []
            try:
                results.extend(map(self._collect, finished))
                self._hand_out(slots(), threads)  # First, so that no slot waits for the disk.
            finally:
                for played in filter(None, results):
                    self._sink.take(played)
            self._sink.tick(sum(slot.games_done for slot, _ in self._running.values()))

    def _wanted(self, block: Block) -> bool:
        first = self._job.numbering.game(block.deals.start, block.seatings.start)
        if (now := time.monotonic()) > self._deadline:
            return False
        return not self.fatal or (first < self.fatal.game and now < self._give_up_at)

    def _next_is_wanted(self) -> bool:
        if self._supply and not (self._waiting or self.fatal):
            self._put_back(*self._supply.more())
        return bool(self._waiting) and self._wanted(_block(self._waiting[0]))

    def _hand_out(self, slots: Sequence[Slot], threads: Executor) -> None:
        busy = {slot for slot, _ in self._running.values()}
        for slot in slots:
            if slot not in busy and self._next_is_wanted():
                state = self._states[slot]
                block = (
                    self._next(state, len(slots)) if state.is_ready else Block(range(0), range(0))
                )
                takes_luck = self._has_luck and bool(block.deals) and self._is_slow(block, state)
                seatings = [self._seating(block, number) for number in block.seatings]
                chunk = Chunk(
                    block, seatings, dict(self._withdrawn), frozenset(self._apart), takes_luck
                )
                work: Callable[..., Played | None] = slot.play if state.is_ready else slot.prepare
                self._running[threads.submit(work, self._job, chunk)] = slot, block

    def _seating(self, block: Block, number: int) -> list[int]:
        if self._supply:
            return self._supply.seating(block.deals.start, number)
        return self._seatings[number]

    def _is_slow(self, block: Block, state: _SlotState) -> bool:
        """By earlier games alone, or the luck that is taken would not average zero."""
        if self._supply:
            return self._supply.takes_luck(block.deals.start)
        return state.paces.get(state.seating, math.inf) <= CHUNK_SECONDS / SECONDS_WORTH_LUCK

    def _next(self, state: _SlotState, slots: int) -> Block:
        if self._supply:  # Its blocks are cut to size.
            return _block(heapq.heappop(self._waiting))
        share = self._games_waiting // slots
        staying = state.seconds_to_stay > 0 and not self.fatal
        same = [it for it in self._waiting if it[1] == state.seating] if staying else []
        if same:
            self._waiting.remove(entry := min(same))
            heapq.heapify(self._waiting)
        deals, seatings = whole = _block(entry if same else heapq.heappop(self._waiting))
        self._games_waiting -= whole.games
        if not same:
            state.seating = seatings.start if self._by_seating else None
            state.seconds_to_stay = CHUNK_SECONDS * self._by_seating
        # Near the end the chunks shrink, so that the slots finish together.
        pace = state.paces.get(state.seating, 1)
        games = min(pace, max(share, pace // _GROWTH, 1))
        width = 1 if self._by_seating else min(games, len(seatings))
        length = games // width
        if self._by_seating:
            self._put_back(Block(deals[length:], seatings[:1]), Block(deals, seatings[1:]))
        else:
            self._put_back(Block(deals[:length], seatings[width:]), Block(deals[length:], seatings))
        return Block(deals[:length], seatings[:width])

    def _put_back(self, *blocks: Block) -> None:
        for deals, seatings in blocks:
            if deals and seatings:
                entry = deals.start, seatings.start, deals.stop, seatings.stop
                heapq.heappush(self._waiting, entry)
                self._games_waiting += len(deals) * len(seatings)

    def _collect(self, future: Future[Played | None]) -> Played | None:
        slot, block = self._running.pop(future)
        state = self._states[slot]
        try:
            played = future.result()
        except (WillNotPlayError, WorkerLostError, SlotLostError) as error:
            state.is_ready = False
            self._put_back(block)
            if isinstance(error, WillNotPlayError):
                self._note(error.fault)
            elif isinstance(error, WorkerLostError):
                self._note_loss(error, state, block)
            return None
        state.is_ready = True
        if played:
            state.deaths_in_a_row = 0
            self._put_back(*played.left)
            self._pace(played, state)
            for fault in played.faults:
                self._note(fault)
        return played

    def _pace(self, played: Played, state: _SlotState) -> None:
        in_time = CHUNK_SECONDS * len(played.games) / max(played.seconds, 1e-6)
        largest = min(MOST_GAMES_IN_CHUNK, state.paces.get(state.seating, 1) * _GROWTH)
        state.paces[state.seating] = max(int(min(in_time, largest)), 1)
        if self._by_seating:
            worth_staying = _PLAY_FOR_EACH_START * played.seconds_starting
            state.seconds_to_stay = max(state.seconds_to_stay, worth_staying) - played.seconds

    def _note(self, fault: Fault) -> None:
        if fault.game <= self.first_faults.get(fault.entrant, fault).game:
            self.first_faults[fault.entrant] = fault
        if self._job.stops_at_fault or not (self._may_withdraw or fault.game != NOBODY):
            self.fatal = fault if fault.game <= (self.fatal or fault).game else self.fatal
            self._give_up_at = min(
                self._give_up_at, time.monotonic() + _TIME_TO_FIND_EARLIER_FAULTS
            )
        self._failures[fault.entrant] += fault.cause in GRAVE_CAUSES
        allowed = (
            self._supply.failures_allowed(fault.entrant) if self._supply else FAILURES_TO_WITHDRAW
        )
        is_out = fault.cause == "load" or self._failures[fault.entrant] >= allowed
        if is_out and self._may_withdraw and fault.entrant not in self._withdrawn:
            self._withdrawn[fault.entrant] = "load" if fault.cause == "load" else "withdrawn"
            self._sink.withdraw(fault)

    def _note_loss(self, loss: WorkerLostError, state: _SlotState, block: Block) -> None:
        """Nobody is blamed. A suspect gets a process of its own, where any fault is plainly its."""
        state.deaths_in_a_row += 1
        if loss.seat != NOBODY and (loss.has_hung or state.deaths_in_a_row > 1):
            self._apart.add(self._seating(block, loss.seating)[loss.seat % self._job.sides])
            state.deaths_in_a_row = 0
        elif state.deaths_in_a_row > _MOST_DEATHS_IN_A_ROW:
            raise CannotPlayError(
                "Worker processes keep dying while no strategy is running. "
                "If memory is short, try fewer --workers."
            )


def _block(entry: tuple[int, int, int, int]) -> Block:
    return Block(range(entry[0], entry[2]), range(entry[1], entry[3]))
