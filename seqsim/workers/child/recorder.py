"""Inside a worker: plays stored games again and keeps their moves, from which all else is told."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

import numpy as np

from seqsim.engine.heartbeat import GAMES_DONE, NOBODY, SEAT
from seqsim.engine.loop import write_outcome
from seqsim.engine.outcome import FIRST_EXTRA_ROW
from seqsim.engine.recording import EVENT_COUNT, MOVE_COUNT, record_deals
from seqsim.runs.played import Fault, Numbers
from seqsim.workers.child.game_runner import GameRunner
from seqsim.workers.messages import Recorded

_MOVES_AT_ONCE = 1 << 20


class Recorder:
    """Plays in compiled code where it can, and from Python where a strategy or a fault needs it."""

    def __init__(self, runner: GameRunner, known_faults: Mapping[int, Fault]) -> None:
        self.runner, self._known = runner, known_faults
        self.faults: dict[int, Fault] = {}  # By game.
        self._room = np.empty(_MOVES_AT_ONCE, np.int64)

    def by_seating(self, games: Sequence[int]) -> Iterator[tuple[Numbers, Numbers, Recorded]]:
        """Each seating's places in `games`, its deals and its games. It stays seated meanwhile."""
        ids = np.array(games, np.int64)
        deals, seatings = np.divmod(ids, self.runner.job.numbering.seatings)
        for seating in np.unique(seatings).tolist():
            places = np.flatnonzero(seatings == seating)
            self.runner.seat(seating)
            yield places, deals[places], self._record(ids[places], deals[places])

    def _record(self, games: Numbers, deals: Numbers) -> Recorded:
        outcomes = np.zeros((FIRST_EXTRA_ROW, len(games)), np.int32)
        counts = np.zeros((2, len(games)), np.int32)
        known = np.flatnonzero(np.isin(games, list(self._known))).tolist()
        moves, done = [], 0
        while done < len(games):
            if self.runner.all_compiled:
                part = slice(done, min([len(games), *(each for each in known if each >= done)]))
                played = self._play_compiled(deals[part], outcomes[:, part], counts[:, part])
                moves.append(self._room[: counts[MOVE_COUNT, part].sum()].copy())
                done += played
            if done < len(games):
                moves.append(self._play_from_python(int(games[done]), int(deals[done])))
                table = self.runner.stepper.table
                write_outcome(table, outcomes, done)
                counts[[MOVE_COUNT, EVENT_COUNT], done] = len(moves[-1]), table.event_count
                done += 1
        return Recorded(outcomes, counts, np.concatenate(moves))

    def _play_compiled(self, deals: Numbers, outcomes: Numbers, counts: Numbers) -> int:
        """Says how many games it finished."""
        stepper, heartbeat = self.runner.stepper, self.runner.heartbeat
        done_before = heartbeat[GAMES_DONE]
        record = record_deals.native
        with suppress(BaseException):  # Playing that game again from Python names the fault.
            record(stepper.table, stepper.routines, deals, self._room, outcomes, counts, heartbeat)
        heartbeat[SEAT] = NOBODY
        return int(heartbeat[GAMES_DONE] - done_before)

    def _play_from_python(self, game: int, deal: int) -> Numbers:
        moves: list[int] = []
        self.runner.explain_next_fault()
        if fault := self.runner.play(deal, self._known.get(game), moves):
            self.faults[game] = fault
        self.runner.heartbeat[GAMES_DONE] += 1
        return np.array(moves, np.int64)


def each_game(recorded: Recorded) -> Iterator[Recorded]:
    """The games one by one."""
    ends = np.cumsum(recorded.counts[MOVE_COUNT])
    for game, moves in enumerate(np.split(recorded.moves, ends[:-1])):
        alone = slice(game, game + 1)
        yield Recorded(recorded.outcomes[:, alone], recorded.counts[:, alone], moves)
