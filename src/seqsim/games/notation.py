"""Writes games down in the notation of `engine/notation.py`, and reads them back."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from seqsim.engine import notation
from seqsim.engine.heartbeat import GAMES_DONE, NOBODY, SEAT
from seqsim.games.stepper import Stepper
from seqsim.kernels.numba_types import Matrix, Vector

_USUAL_LENGTH = 64  # Bytes, or moves. More room is made for longer games.


class Recorded(NamedTuple):
    """Some games, ready to be stepped through."""

    outcomes: Matrix  # As `read_games` leaves them.
    counts: Matrix
    moves: Vector  # Packed, the forced ones included, one game after another.

    def each(self) -> list["Recorded"]:
        """The games one by one."""
        ends = np.cumsum(self.counts[notation.MOVE_COUNT])
        return [
            Recorded(self.outcomes[:, game : game + 1], self.counts[:, game : game + 1], moves)
            for game, moves in enumerate(np.split(self.moves, ends[:-1]))
        ]


class NotAGameError(ValueError):
    """Stored moves that no game has. Its argument is their place among those that were read."""


def written_move(stepper: Stepper[Any, Any], move: int) -> bytes:
    """A legal move that is about to be made, as it is stored."""
    room, routines = (
        np.empty(notation.LONGEST_NUMBER, np.uint8),
        stepper.routines_with("number_of_move"),
    )
    return room[: notation.write_move(stepper.table, routines, move, room)].tobytes()


def play_and_write(
    stepper: Stepper[Any, Any], deals: Vector, outcomes: Matrix, heartbeat: Vector
) -> list[bytes]:
    """Plays deals between compiled strategies, up to any in which the heartbeat's seat fails."""
    routines, games, length = stepper.routines_with("number_of_move"), list[bytes](), _USUAL_LENGTH
    while (done := len(games)) < len(deals) and heartbeat[SEAT] == NOBODY:
        room, before = np.empty((len(deals) - done + 8) * length, np.uint8), heartbeat[GAMES_DONE]
        record = notation.record_deals.native
        with suppress(Exception):
            record(stepper.table, routines, deals[done:], outcomes[:, done:], room, heartbeat)
        finished, length = heartbeat[GAMES_DONE] - before, 2 * length
        games += room.tobytes().split(b"\0", finished)[:finished]
    return games


def read(stepper: Stepper[Any, Any], deals: Vector, games: Sequence[bytes], rows: int) -> Recorded:
    """Makes stored moves, with so many rows of outcomes. Raises NotAGameError."""
    text = np.frombuffer(bytearray(b"\0".join([*games, b""])), np.uint8)
    if len(text) - np.count_nonzero(text) != len(deals):
        raise NotAGameError(next(place for place, game in enumerate(games) if 0 in game))
    outcomes, counts = (np.zeros((each, len(deals)), np.int32) for each in (rows, 2))
    routines, room = stepper.routines_with("numbered_move"), len(deals) * _USUAL_LENGTH
    while True:
        moves = np.empty(room := 4 * room, np.int64)
        done, why = notation.read_games(
            stepper.table, routines, deals, text, moves, outcomes, counts
        )
        if why == notation.NOT_A_GAME:
            raise NotAGameError(done)
        if not why:
            return Recorded(outcomes, counts, moves[: counts[notation.MOVE_COUNT].sum()])
