"""Compiled loops for games that are played again: one keeps their moves, one lists their events.

They stand apart from the tournament's loop, which keeps nothing and so pays for none of this.
"""

from typing import Final

from seqsim.engine.heartbeat import BEATS, DEAL, EVENTS, GAMES_DONE, NOBODY
from seqsim.engine.heartbeat import SEAT as THINKING
from seqsim.engine.loop import Routines, reset, write_outcome
from seqsim.engine.outcome import PLAYING
from seqsim.engine.sheet import CARD, CELL, DRAWN, KIND, SEAT, TURN
from seqsim.engine.table import EVENTS_KEPT, Table, event_draw, event_seat, unpack_move
from seqsim.kernels.jit import entry, kernel, long_running
from seqsim.kernels.numba_types import Matrix, Vector
from seqsim.kernels.pointers import call_at
from seqsim.kernels.records import Record, record

# A block of counts has one column a game, and these rows.
MOVE_COUNT: Final = 0
EVENT_COUNT: Final = 1


@record
class Measuring(Record):
    """The addresses of a game's entries `measure` and `step`. It may have no `step`."""

    measure: int
    step: int


@kernel
def _open_game(table: Table, routines: Routines, deal: int) -> None:
    reset(table, routines, deal)
    call_at(routines.deal, (table,))
    call_at(routines.start, (table,))


@long_running
def record_deals(
    table: Table,
    routines: Routines,
    deals: Vector,
    moves: Vector,
    outcomes: Matrix,
    counts: Matrix,
    heartbeat: Vector,
) -> None:
    """Plays deals, and keeps every move. It stops early if a strategy fails, or `moves` is full."""
    kept = 0
    for game in range(len(deals)):
        heartbeat[DEAL], first = deals[game], kept
        if routines.seed_generators:
            call_at(routines.seed_generators, (routines.seed, deals[game]))
        _open_game(table, routines, deals[game])
        while table.end == PLAYING:
            move = table.forced
            if not move:
                heartbeat[THINKING] = table.seat
                heartbeat[EVENTS] = table.event_count
                heartbeat[BEATS] += 1
                move = call_at(table.choosers[table.seat], (table,))
                heartbeat[THINKING] = NOBODY
            if move < 0 or kept == len(moves):
                return
            moves[kept] = move
            kept += 1
            call_at(routines.play, (table, move))
        write_outcome(table, outcomes, game)
        counts[MOVE_COUNT, game], counts[EVENT_COUNT, game] = kept - first, table.event_count
        heartbeat[GAMES_DONE] += 1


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
        _open_game(table, routines, deals[game])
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
