"""Inside a worker: plays a chunk's deals in every seating."""

import time
from contextlib import suppress

import numpy as np

from seqsim.engine.heartbeat import GAMES_DONE, NOBODY, SEAT
from seqsim.engine.loop import play_deals, write_outcome
from seqsim.engine.outcome import END_ROW, FIRST_EXTRA_ROW, FORFEIT, PLAYING, WINNERS_ROW
from seqsim.runs.played import CAUSES, Fault, Played
from seqsim.workers.child.game_runner import GameRunner, forfeit_winners
from seqsim.workers.messages import Chunk


class ChunkPlay:
    """Plays in compiled code where it can, and from Python where a strategy or a fault needs it."""

    def __init__(self, runner: GameRunner, chunk: Chunk) -> None:
        self._runner, self._chunk = runner, chunk
        job = runner.job
        shape = len(chunk.deals), len(job.seatings)
        start = chunk.earlier or Played.blank(chunk.deals, len(job.seatings), job.outcome_rows)
        self._outcomes = start.outcomes.reshape(job.outcome_rows, *shape)
        self._forfeiters, self._causes = (
            start.forfeiters.reshape(shape),
            start.causes.reshape(shape),
        )
        self._is_reused = self._outcomes[END_ROW] != PLAYING
        self._faults: dict[int, Fault] = {}
        self._deals = len(chunk.deals)  # Falls when the run is to stop at a fault.

    def play(self) -> Played:
        """Plays it all."""
        started = time.perf_counter()
        for seating, entrants in enumerate(self._runner.job.seatings.tolist()):
            if self._chunk.withdrawn.keys().isdisjoint(entrants):
                self._play_seating(seating)
            else:
                self._forfeit_seating(seating, entrants)
        whole = self._deals
        return Played(
            deals=self._chunk.deals[:whole],
            outcomes=self._outcomes[:, :whole].reshape(len(self._outcomes), -1),
            forfeiters=self._forfeiters[:whole].ravel(),
            causes=self._causes[:whole].ravel(),
            faults=list(self._faults.values()),
            seconds=time.perf_counter() - started,
            reused=int(self._is_reused[:whole].sum()),
        )

    def _forfeit_seating(self, seating: int, entrants: list[int]) -> None:
        withdrawn = self._chunk.withdrawn
        absent = [side for side, entrant in enumerate(entrants) if entrant in withdrawn]
        self._is_reused[:, seating] = False
        self._outcomes[:, :, seating] = 0
        self._outcomes[END_ROW, :, seating] = FORFEIT
        self._outcomes[WINNERS_ROW, :, seating] = forfeit_winners(absent, len(entrants))
        self._outcomes[FIRST_EXTRA_ROW:, :, seating] = NOBODY
        self._forfeiters[:, seating] = absent[0]
        self._causes[:, seating] = CAUSES.index(withdrawn[entrants[absent[0]]])
        # The games that it was withdrawn for were played, and keep their own cause.
        played = self._known_faults(seating)
        self._runner.heartbeat[GAMES_DONE] += self._deals - len(played)
        for index, fault in played.items():
            self._runner.seat(seating)
            self._forfeiters[index, seating] = self._causes[index, seating] = NOBODY
            self._play_from_python(seating, index, fault)

    def _known_faults(self, seating: int) -> dict[int, Fault]:
        """By the deal's place in the chunk."""
        numbering, deals = self._runner.job.numbering, self._chunk.deals[: self._deals]
        return {
            numbering.deal(game) - deals.start: fault
            for game, fault in self._chunk.known_faults.items()
            if numbering.seating(game) == seating and numbering.deal(game) in deals
        }

    def _play_seating(self, seating: int) -> None:
        is_reused = self._is_reused[:, seating]
        self._runner.heartbeat[GAMES_DONE] += is_reused.sum()
        if is_reused.all():
            return
        self._runner.seat(seating)
        known = self._known_faults(seating)
        edges = np.flatnonzero(np.diff(is_reused, prepend=True, append=True))
        for start, stop in edges.reshape(-1, 2).tolist():
            self._play_stretch(seating, start, stop, known)

    def _play_stretch(self, seating: int, index: int, end: int, known: dict[int, Fault]) -> None:
        while index < min(end, self._deals):
            if self._runner.all_compiled:
                stop = min([end, self._deals, *(each for each in known if each >= index)])
                index = self._play_compiled(seating, index, stop)
            if index < min(end, self._deals):
                self._play_from_python(seating, index, known.get(index))
                index += 1

    def _play_compiled(self, seating: int, start: int, stop: int) -> int:
        """Says where it got to: `stop`, or the game in which a strategy failed."""
        stepper, heartbeat = self._runner.stepper, self._runner.heartbeat
        done_before = heartbeat[GAMES_DONE]
        outcomes = self._outcomes[:, start:stop, seating]
        with suppress(BaseException):  # Playing that game again from Python names the fault.
            play_deals(
                stepper.table,
                stepper.routines,
                self._chunk.deals.start + start,
                outcomes,
                heartbeat,
            )
        heartbeat[SEAT] = NOBODY
        return start + int(heartbeat[GAMES_DONE] - done_before)

    def _play_from_python(self, seating: int, index: int, known: Fault | None) -> None:
        fault = self._runner.play(self._chunk.deals[index], known)
        write_outcome(self._runner.stepper.table, self._outcomes[:, :, seating], index)
        self._runner.heartbeat[GAMES_DONE] += 1
        if fault:
            self._forfeiters[index, seating] = fault.side
            self._causes[index, seating] = CAUSES.index(fault.cause)
            if self._runner.job.stops_at_fault:
                self._deals = index
            if fault.game <= self._faults.get(fault.entrant, fault).game:
                self._faults[fault.entrant] = fault
