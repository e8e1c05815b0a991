"""Inside a worker: takes its requests, and plays each chunk a seating at a time."""

import gc
import io
import logging
import math
import time
from collections.abc import Iterable
from contextlib import ExitStack, redirect_stderr, suppress
from typing import TYPE_CHECKING

import numpy as np

from seqsim.bots.definition import Definition
from seqsim.bots.limits import Limits
from seqsim.bots.processes.launching import close_launchers
from seqsim.bots.python.loading import bundled_plugin
from seqsim.bots.running_bot import end_kept
from seqsim.bots.source import plugin_folder
from seqsim.engine import outcome
from seqsim.engine.heartbeat import COMPILED, GAMES_DONE, HEARTBEAT_FIELDS, NOBODY, SEAT, SEATING
from seqsim.engine.loop import play_deals
from seqsim.engine.outcome import END_ROW, FORFEIT, PLAYING, forfeit_winners
from seqsim.games.notation import play_and_write, read
from seqsim.kernels.cache import on_cache_miss
from seqsim.plans.played import CAUSES, GRAVE_CAUSES, Clock, Fault, Numbers, Played, Print
from seqsim.workers.messages import Chunk, Job
from seqsim.workers.seating import SeatApart, loading, player_of, seat_entrants, stepper_of

if TYPE_CHECKING:
    from seqsim.workers.referee import Referee


_LONGEST_CHUNK = 2.0  # Seconds, after which no more is begun: the games were slower than thought.

_SECONDS_BETWEEN_LOGS = 60.0  # A line for every chunk would outweigh a slow run's rows.
_logged_at = -math.inf
_log = logging.getLogger("seqsim.worker")
_heartbeat: Numbers = np.zeros(HEARTBEAT_FIELDS, np.int64)
_for_good = ExitStack()


class ChunkPlay:
    """Plays in the engine's own loop where it can, and with a referee where bots have processes."""

    def __init__(self, job: Job, chunk: Chunk, heartbeat: Numbers) -> None:
        self._job, self._chunk, self._heartbeat = job, chunk, heartbeat
        self._stepper, self._apart = stepper_of(job), set(chunk.apart)
        self._stepper.reseed(job.seed)
        shape = len(chunk.block.deals), len(chunk.block.seatings)
        self._outcomes = np.zeros((job.outcome_rows, *shape), np.int32)
        self._forfeiters, self._causes = np.full((2, *shape), NOBODY, np.int8)
        self._moves: Numbers | None = (
            np.empty(shape, object) if job.outside or chunk.takes_luck else None
        )
        self._luck = np.full((job.sides, *shape), np.nan) if chunk.takes_luck else None
        self._faults: list[Fault] = []
        self._prints: list[Print] = []
        self._clocks: dict[int, Clock] = {}
        self._started, self._seconds_starting = time.perf_counter(), 0.0

    def play(self) -> Played:
        """Plays it all, or up to a fault that the scheduler must hear of."""
        block = self._chunk.block
        for column, entrants in enumerate(self._chunk.seatings):
            if self._chunk.withdrawn.keys().isdisjoint(entrants):
                self._play_seating(column, entrants)
                self._take_luck(column)
            else:
                self._forfeit_seating(column, entrants)
            if self._must_stop():
                break
        is_played = self._outcomes[END_ROW] != PLAYING
        kept = slice(None) if (is_whole := is_played.all()) else is_played.ravel()
        first_games = np.arange(block.deals.start, block.deals.stop) * self._job.numbering.seatings
        return Played(
            games=np.add.outer(first_games, block.seatings).ravel()[kept],
            outcomes=self._outcomes.reshape(len(self._outcomes), -1)[:, kept],
            forfeiters=self._forfeiters.ravel()[kept],
            causes=self._causes.ravel()[kept],
            moves=None if self._moves is None else self._moves.ravel()[kept].tolist(),
            faults=self._faults,
            prints=self._prints,
            clocks=self._clocks,
            left=[] if is_whole else block.parts(~is_played),
            luck=None if self._luck is None else self._luck.reshape(self._job.sides, -1)[:, kept],
            seconds=self._seconds(),
            seconds_starting=self._seconds_starting,
        )

    def _take_luck(self, column: int) -> None:
        """Its time is kept out of the games', which decides whether luck is worth taking."""
        if self._luck is None or self._moves is None:
            return
        started, stepper = time.perf_counter(), self._stepper
        for row in np.flatnonzero(self._outcomes[END_ROW, :, column] != PLAYING):
            deal, stored = self._chunk.block.deals[row], [self._moves[row, column]]
            moves = read(stepper, np.array([deal]), stored, self._job.outcome_rows).moves
            self._luck[:, row, column] = stepper.luck_of(deal, moves.tolist())
        self._seconds_starting += time.perf_counter() - started

    def _seconds(self) -> float:
        return time.perf_counter() - self._started - self._seconds_starting

    def _must_stop(self) -> bool:
        last = self._faults[-1] if self._faults else None
        if last and (self._job.stops_at_fault or last.cause in GRAVE_CAUSES):
            return True
        return self._seconds() > _LONGEST_CHUNK

    def _forfeit_seating(self, column: int, entrants: list[int]) -> None:
        withdrawn, outcomes = self._chunk.withdrawn, self._outcomes[:, :, column]
        absent = [side for side, entrant in enumerate(entrants) if entrant in withdrawn]
        outcomes[END_ROW], outcomes[outcome.FIRST_EXTRA_ROW :] = FORFEIT, NOBODY
        outcomes[outcome.WINNERS_ROW] = forfeit_winners(absent, len(entrants))
        self._forfeiters[:, column] = absent[0]
        self._causes[:, column] = CAUSES.index(withdrawn[entrants[absent[0]]])

    def _play_seating(self, column: int, entrants: list[int]) -> None:
        self._heartbeat[SEATING], row = self._chunk.block.seatings[column], 0
        members = (member for entrant in entrants for member in self._job.entrants[entrant].members)
        keeps_moves = self._chunk.takes_luck or any(
            member.hash in self._job.outside for member in members
        )
        while True:
            if seats := seat_entrants(self._job, entrants, self._apart):
                row = self._play_apart(seats, column, row)
            else:
                row = self._play_compiled(column, row, keeps_moves)
            if (seat := self._heartbeat[SEAT]) == NOBODY:
                return
            # A strategy within the worker has failed. In a process of its own, it can say why.
            self._apart.add(entrants[seat % self._job.sides])
            self._heartbeat[SEAT] = NOBODY

    def _play_compiled(self, column: int, row: int, keeps_moves: bool) -> int:
        """Says where it got to: the end, or the game in which a strategy failed."""
        stepper, heartbeat, deals = self._stepper, self._heartbeat, self._chunk.block.deals[row:]
        outcomes, done_before = self._outcomes[:, row:, column], heartbeat[GAMES_DONE]
        if keeps_moves and self._moves is not None:
            moves = play_and_write(stepper, np.arange(deals.start, deals.stop), outcomes, heartbeat)
            self._moves[row : row + len(moves), column] = np.fromiter(moves, object, len(moves))
        else:
            routines, play = stepper.routines, play_deals.native
            with suppress(Exception):
                play(stepper.table, routines, deals.start, outcomes, heartbeat)
        return row + int(heartbeat[GAMES_DONE] - done_before)

    def _play_apart(self, seats: dict[int, SeatApart], column: int, row: int) -> int:
        from seqsim.workers.referee import Referee

        deals, seating = self._chunk.block
        if self._moves is None:
            self._moves = np.empty(self._causes.shape, object)
        referee = Referee(self._job, seats, seating[column], deals[row:], self._heartbeat)
        try:
            while row < len(deals) and (count := self._play_some(referee, column, row)):
                row += count
                if self._must_stop():
                    break
        finally:
            referee.leave()
        self._prints += referee.prints
        for entrant, clock in referee.clocks():
            self._clocks[entrant] = clock.plus(self._clocks.get(entrant, Clock()))
        return row

    def _play_some(self, referee: "Referee", column: int, row: int) -> int:
        starting = referee.seconds_starting
        moves, faults = referee.play(self._chunk.block.deals[row:], self._outcomes[:, row:, column])
        self._seconds_starting += referee.seconds_starting - starting
        assert self._moves is not None
        self._moves[row : row + len(moves), column] = np.fromiter(moves, object, len(moves))
        for place, side, fault in faults:
            self._forfeiters[row + place, column] = side
            self._causes[row + place, column] = CAUSES.index(fault.cause)
            self._faults.append(fault)
        self._heartbeat[GAMES_DONE] += len(moves)
        return len(moves)


def start_up(heartbeat: memoryview) -> None:
    """Comes before any request."""
    global _heartbeat
    _heartbeat = np.asarray(heartbeat).view(np.int64)
    _for_good.enter_context(on_cache_miss(_count_cache_miss))
    _log.info("started")


def define(
    digest: str, main: str, bundled_for: str | None, limits: Limits
) -> tuple[Definition, str]:
    """What a plug-in is, and what it prints on import."""
    if bundled_for:
        return bundled_plugin(main, bundled_for).definition, ""
    from seqsim.bots.outside import outside_definition

    with redirect_stderr(io.StringIO()) as printed:
        return outside_definition(plugin_folder(digest), main, limits), printed.getvalue()


def prepare(job: Job, chunk: Chunk, is_thorough: bool) -> None:
    """Loads and compiles what a job needs."""
    _load(job, _playing(job, chunk), is_thorough)
    _load_engine(job)
    gc.freeze()  # The compiler leaves much for the collector to search, and none to free.


def compile_share(job: Job, chunk: Chunk, share: slice) -> None:
    """Puts some of a job's code into the cache, from the end that `prepare` comes to last."""
    _load_engine(job)
    _load(job, _playing(job, chunk)[::-1][share], is_thorough=True)


def play(job: Job, chunk: Chunk) -> Played:
    """Plays a chunk."""
    global _logged_at
    played = ChunkPlay(job, chunk, _heartbeat).play()
    if time.monotonic() - _logged_at > _SECONDS_BETWEEN_LOGS:
        _logged_at = time.monotonic()
        deal = chunk.block.deals.start
        _log.info("played %d games from deal %d in %.2f s", len(played.games), deal, played.seconds)
    return played


def finish() -> None:
    """Ends its bots' processes."""
    end_kept()
    close_launchers()


def _playing(job: Job, chunk: Chunk) -> list[int]:
    return [number for number in range(len(job.entrants)) if number not in chunk.withdrawn]


def _load_engine(job: Job) -> None:
    _ = stepper_of(job).routines, play_deals.address
    if job.needs_processes and not job.limits.trust:
        from seqsim.workers.referee import load_code

        load_code(stepper_of(job))


def _load(job: Job, entrants: Iterable[int], is_thorough: bool) -> None:
    for entrant in entrants:
        for place, member in enumerate(job.entrants[entrant].members):
            with loading(job, entrant, place):
                player = player_of(job, member)
                if is_thorough:
                    player.try_out()


def _count_cache_miss() -> None:
    _heartbeat[COMPILED] += 1
