"""The compiled loop for games in which some seats are played by other processes.

Each game has a table of its own. All that wait for one seat are shown to it at once, so that a
quick bot is not woken for each move.
"""

from typing import Final

import numpy as np

from seqsim.engine.chance import scramble
from seqsim.engine.heartbeat import NOBODY
from seqsim.engine.limits import MAX_SEATS
from seqsim.engine.loop import Routines, open_game, think, write_outcome
from seqsim.engine.notation import LONGEST_NUMBER, write_number
from seqsim.engine.outcome import PLAYING
from seqsim.engine.table import NONE, Table, table_at
from seqsim.engine.views import MOST_VIEWS, inbox_at, show_view, take_answer
from seqsim.kernels.instructions import address_of, call_at, cast_to
from seqsim.kernels.jit import entry, kernel
from seqsim.kernels.numba_types import Bytes, Matrix, Vector
from seqsim.kernels.records import Array, Record, array, record

NOTATION_ROOM: Final = 1024  # Bytes for each game.

# What `advance` gives in place of a seat to ask. The last two are about `Games.current`.
ALL_OVER: Final = -1
BAD_ANSWER: Final = -2
NOTATION_FULL: Final = -3


@record
class Games(Record):
    """Some games of one seating, played side by side."""

    routines: int
    count: int
    current: int
    seat: int  # The one that was last asked.
    asked: int  # How many games it was shown.
    taken: int  # How many of its answers have been dealt with.
    inboxes: Array[int] = array(np.int64, MAX_SEATS)  # 0 for a seat that is shown no table.
    tables: Array[int] = array(np.int64, MOST_VIEWS)
    shown: Array[int] = array(np.int64, MOST_VIEWS)  # The games that were shown, in order.
    known: Array[int] = array(np.int64, MAX_SEATS, MOST_VIEWS)  # Events that a game's slot has.
    given: Array[int] = array(np.int64, MOST_VIEWS)  # A legal move from Python, by game; or 0.
    written: Array[int] = array(np.int64, MOST_VIEWS)  # Bytes of notation.


_routines_at = cast_to(Routines)


@entry
def deal_games(games: Games, first_deal: int, count: int) -> None:
    """Starts a game at each of the first tables."""
    games.count, games.seat, games.asked, games.taken = count, NOBODY, 0, 0
    for game in range(count):
        table = table_at(games.tables[game])
        open_game(table, _routines_at(games.routines), first_deal + game)
        table.real = address_of(table)
        games.given[game] = games.written[game] = 0
        for seat in range(table.players):
            games.known[seat, game] = NONE


@kernel
def _play_on(games: Games, game: int, notation: Bytes, heartbeat: Vector) -> bool:
    """Plays until another process is needed. False if the notation has to be emptied first."""
    table, routines = table_at(games.tables[game]), _routines_at(games.routines)
    while table.end == PLAYING:
        move = table.forced
        if not move:
            if not (games.given[game] or table.choosers[table.seat]):
                break
            if games.written[game] > NOTATION_ROOM - LONGEST_NUMBER:
                return False
            move, games.given[game] = games.given[game] or think(table, heartbeat), 0
            if move < 0:
                raise ValueError("a strategy gave no move")
            start, number = game * NOTATION_ROOM, call_at(routines.number_of_move, (table, move))
            games.written[game] = (
                write_number(notation, start + games.written[game], number) - start
            )
        call_at(routines.play, (table, move))
    return True


@kernel
def _take_answers(games: Games) -> bool:
    """False at one that is not legal."""
    while games.taken < games.asked and games.inboxes[games.seat]:
        place, inbox = games.taken, inbox_at(games.inboxes[games.seat])
        game = games.current = games.shown[place]
        games.taken += 1
        table = table_at(games.tables[game])
        games.given[game] = take_answer(table, _routines_at(games.routines), inbox, place, game)
        if not games.given[game]:
            return False
    return True


@entry
def advance(games: Games, notation: Bytes, heartbeat: Vector) -> int:
    """Makes the moves that have been given, and shows the next seat its games. Gives that seat."""
    if not _take_answers(games):
        return BAD_ANSWER
    games.asked = games.taken = waiting = 0
    for game in range(games.count):
        games.current = game
        if not _play_on(games, game, notation, heartbeat):
            return NOTATION_FULL
        table = table_at(games.tables[game])
        waiting |= (table.end == PLAYING) << table.seat
    if not waiting:
        return ALL_OVER
    seat = (games.seat + 1) % MAX_SEATS
    while not waiting >> seat & 1:
        seat = (seat + 1) % MAX_SEATS
    games.seat = seat
    for game in range(games.count):
        table = table_at(games.tables[game])
        if table.end == PLAYING and table.seat == seat:
            if games.inboxes[seat]:
                inbox, known = inbox_at(games.inboxes[seat]), games.known[seat, game]
                show_view(table, _routines_at(games.routines), inbox, games.asked, game, known)
                games.known[seat, game] = table.event_count
            games.shown[games.asked] = game
            games.asked += 1
    return seat


@entry
def write_outcomes(games: Games, outcomes: Matrix) -> None:
    """Writes down how each game went."""
    for game in range(games.count):
        write_outcome(table_at(games.tables[game]), outcomes, game)


@entry
def substitute_move(table: Table, list_moves: int) -> int:
    """A legal move in place of one that a bot failed to give. It draws on no stream."""
    count = call_at(list_moves, (table,))
    return table.moves[int(scramble(np.uint64(table.event_hash)) % np.uint64(count))]
