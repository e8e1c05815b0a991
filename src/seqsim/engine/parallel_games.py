"""The compiled loop for games in which some seats are played by other processes.

Each game has a table of its own, which takes the next deal when it ends. All that wait for one seat
are shown to it at once, so that a quick bot is not woken for each move.
"""

from typing import Final

import numpy as np

from seqsim.engine.chance import scramble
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

MOST_GAMES: Final = 16_384  # Between two visits to Python.
NOTATION_ROOM: Final = 256  # Bytes for each.

# What `advance` gives in place of a seat to ask. The last two are about `Games.current`.
ALL_OVER: Final = -1
BAD_ANSWER: Final = -2
NOTATION_FULL: Final = -3


@record
class Games(Record):
    """Some games of one seating, played side by side."""

    routines: int
    first_deal: int
    count: int  # Of the games that are wanted. The first is game 0.
    dealt: int
    places: int  # How many tables are in use.
    current: int  # A table.
    seat: int  # The one that was last asked.
    asked: int  # How many tables it was shown.
    taken: int  # How many of its answers have been dealt with.
    inboxes: Array[int] = array(np.int64, MAX_SEATS)  # 0 for a seat that is shown no table.
    tables: Array[int] = array(np.int64, MOST_VIEWS)
    game_at: Array[int] = array(np.int64, MOST_VIEWS)
    shown: Array[int] = array(np.int64, MOST_VIEWS)  # The tables that were shown, in order.
    known: Array[int] = array(np.int64, MAX_SEATS, MOST_VIEWS)  # Events that a table's slot has.
    given: Array[int] = array(np.int64, MOST_VIEWS)  # A legal move that is still to be made, or 0.
    written: Array[int] = array(np.int64, MOST_GAMES)  # Bytes of notation, by game.


_routines_at = cast_to(Routines)


@entry
def _deal_next(games: Games, place: int) -> None:
    table, game = table_at(games.tables[place]), games.dealt
    open_game(table, _routines_at(games.routines), games.first_deal + game)
    table.real, games.game_at[place], games.dealt = address_of(table), game, game + 1
    games.given[place] = games.written[game] = 0
    for seat in range(table.players):
        games.known[seat, place] = NONE


@kernel
def _play_on(games: Games, place: int, notation: Bytes, heartbeat: Vector) -> bool:
    """Plays until another process is needed. False if the notation has to be emptied first."""
    table, routines = table_at(games.tables[place]), _routines_at(games.routines)
    game = games.game_at[place]
    while table.end == PLAYING:
        move = table.forced
        if not move:
            if not (games.given[place] or table.choosers[table.seat]):
                break
            if games.written[game] > NOTATION_ROOM - LONGEST_NUMBER:
                return False
            move, games.given[place] = games.given[place] or think(table, heartbeat), 0
            if move < 0:
                raise ValueError("a strategy gave no move")
            start, number = game * NOTATION_ROOM, call_at(routines.number_of_move, (table, move))
            games.written[game] = (
                write_number(notation, start + games.written[game], number) - start
            )
        call_at(routines.play, (table, move))
    return True


@kernel
def _take_answer(games: Games, place: int) -> bool:
    """Takes that for a table, if it is the next one. False if it is not legal."""
    number = games.taken
    if number >= games.asked or games.shown[number] != place or not games.inboxes[games.seat]:
        return True
    table, inbox = table_at(games.tables[place]), inbox_at(games.inboxes[games.seat])
    games.given[place] = take_answer(table, _routines_at(games.routines), inbox, number, place)
    games.taken += 1
    return games.given[place] != 0


@entry
def advance(games: Games, notation: Bytes, outcomes: Matrix, heartbeat: Vector) -> int:
    """Makes the moves that have been given, and shows the next seat its games. Gives that seat."""
    while games.dealt < games.places:
        _deal_next(games, games.dealt)
    waiting = 0
    for place in range(games.places):
        games.current, table = place, table_at(games.tables[place])
        if not _take_answer(games, place):
            return BAD_ANSWER
        while True:
            if not _play_on(games, place, notation, heartbeat):
                return NOTATION_FULL
            if table.end == PLAYING:
                waiting |= 1 << table.seat
                break
            write_outcome(table, outcomes, games.game_at[place])
            if games.dealt == games.count:
                break
            _deal_next(games, place)
    games.asked = games.taken = 0
    if not waiting:
        return ALL_OVER
    seat = (games.seat + 1) % MAX_SEATS
    while not waiting >> seat & 1:
        seat = (seat + 1) % MAX_SEATS
    games.seat = seat
    for place in range(games.places):
        table = table_at(games.tables[place])
        if table.end == PLAYING and table.seat == seat:
            if games.inboxes[seat]:
                inbox, known = inbox_at(games.inboxes[seat]), games.known[seat, place]
                show_view(table, _routines_at(games.routines), inbox, games.asked, place, known)
                games.known[seat, place] = table.event_count
            games.shown[games.asked] = place
            games.asked += 1
    return seat


@entry
def substitute_move(table: Table, list_moves: int) -> int:
    """A legal move in place of one that a bot failed to give. It draws on no stream."""
    count = call_at(list_moves, (table,))
    return table.moves[int(scramble(np.uint64(table.event_hash)) % np.uint64(count))]
