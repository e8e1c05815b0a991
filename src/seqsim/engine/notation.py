"""A game as it is stored, and the loops that write it down and make its moves again.

A number is a byte from 1 to 254, for 0 to 253, after a 255 for each 254 beyond that. Forced moves
take nothing. No byte is 0, so a 0 can end a game. Stored runs depend on all of this.
"""

from typing import Final

from seqsim.engine.heartbeat import GAMES_DONE
from seqsim.engine.loop import Routines, open_game, think, write_outcome
from seqsim.engine.outcome import CARD, CELL, DRAWN, KIND, PLAYING, SEAT, TURN, WINNERS_ROW
from seqsim.engine.table import EVENTS_KEPT, Table, event_draw, event_seat, unpack_move
from seqsim.kernels.instructions import call_at
from seqsim.kernels.jit import entry, kernel, long_running
from seqsim.kernels.numba_types import Bytes, Matrix, Vector
from seqsim.kernels.records import Record, record

_MORE: Final = 255
LONGEST_NUMBER: Final = 128  # Bytes, with the 0 that may follow.

# A block of counts has one column a game, and these rows.
MOVE_COUNT: Final = 0
EVENT_COUNT: Final = 1

# Why `read_games` stopped short.
NO_ROOM: Final = 1
NOT_A_GAME: Final = 2


@kernel
def write_number(notation: Bytes, at: int, number: int) -> int:
    """Writes a number, and says where the next goes."""
    while number >= _MORE - 1:
        notation[at], at, number = _MORE, at + 1, number - (_MORE - 1)
    notation[at] = number + 1
    return at + 1


@entry
def write_move(table: Table, routines: Routines, move: int, notation: Bytes) -> int:
    """Writes a legal move that is about to be made, and counts its bytes."""
    return write_number(notation, 0, call_at(routines.number_of_move, (table, move)))


@long_running
def record_deals(
    table: Table,
    routines: Routines,
    deals: Vector,
    outcomes: Matrix,
    notation: Bytes,
    heartbeat: Vector,
) -> None:
    """As `play_deals`, and writes each game down. It also stops when `notation` is full."""
    at, last = 0, len(notation) - LONGEST_NUMBER
    for game in range(len(deals)):
        open_game(table, routines, deals[game])
        while table.end == PLAYING:
            move = table.forced
            if not move:
                move = think(table, heartbeat)
                if move < 0 or at > last:
                    return
                at = write_number(notation, at, call_at(routines.number_of_move, (table, move)))
            call_at(routines.play, (table, move))
        if at == len(notation):
            return
        notation[at], at = 0, at + 1
        write_outcome(table, outcomes, game)
        heartbeat[GAMES_DONE] += 1


@long_running
def read_games(
    table: Table,
    routines: Routines,
    deals: Vector,
    notation: Bytes,
    moves: Vector,
    outcomes: Matrix,
    counts: Matrix,
) -> tuple[int, int]:
    """Makes packed moves, the forced ones too, of any bytes that hold a 0 for each deal.

    It gives how many games it read, and why not more. A game whose choices run out is left as
    PLAYING, with the side to move in place of its winners.
    """
    at = made = 0
    for game in range(len(deals)):
        open_game(table, routines, deals[game])
        first = made
        while table.end == PLAYING and (table.forced or notation[at]):
            move = table.forced
            if not move:
                number = 0
                while notation[at] == _MORE:
                    at, number = at + 1, number + _MORE - 1
                if notation[at]:
                    number, at = number + int(notation[at]) - 1, at + 1
                    move = call_at(routines.numbered_move, (table, number))
            if not move or made == len(moves):
                return game, NO_ROOM if move else NOT_A_GAME
            moves[made], made = move, made + 1
            call_at(routines.play, (table, move))
        if notation[at]:
            return game, NOT_A_GAME
        at += 1
        write_outcome(table, outcomes, game)
        if table.end == PLAYING:
            outcomes[WINNERS_ROW, game] = table.side
        counts[MOVE_COUNT, game], counts[EVENT_COUNT, game] = made - first, table.event_count
    return len(deals), 0


@record
class Measuring(Record):
    """The addresses of a game's entries `measure` and `step`. It may have no `step`."""

    measure: int
    step: int


@entry
def _write_events(
    table: Table, measure: int, sheet: Matrix, first: int, known: int, turn: int
) -> None:
    """Writes the events after the `known` ones, of a game whose columns start at `first`."""
    for number in range(known, table.event_count):
        event, column = table.events[number % EVENTS_KEPT], first + number
        sheet[KIND, column], sheet[CARD, column], sheet[CELL, column] = unpack_move(event)
        sheet[SEAT, column], sheet[DRAWN, column] = event_seat(event), event_draw(event)
        sheet[TURN, column] = turn
        call_at(measure, (table, sheet, column, number))


@long_running
def fill_sheet(
    table: Table,
    routines: Routines,
    measuring: Measuring,
    deals: Vector,
    moves: Vector,
    counts: Matrix,
    sheet: Matrix,
) -> None:
    """Makes recorded moves again, asking no strategy, and writes down every event."""
    made = first = 0
    for game in range(len(deals)):
        open_game(table, routines, deals[game])
        _write_events(table, measuring.measure, sheet, first, 0, 0)
        for _ in range(counts[MOVE_COUNT, game]):
            known, turn = table.event_count, table.turns
            if not measuring.step:
                call_at(routines.play, (table, moves[made]))
            elif call_at(measuring.step, (table, moves[made])):
                _write_events(table, measuring.measure, sheet, first, known, turn)
                known, turn = table.event_count, table.turns
                call_at(routines.start, (table,))
            _write_events(table, measuring.measure, sheet, first, known, turn)
            made += 1
        first += table.event_count
