"""The compiled loop that makes stored moves again, and lists their events on a sheet."""

from seqsim.engine.loop import Routines, open_game
from seqsim.engine.notation import MOVE_COUNT
from seqsim.engine.sheet import CARD, CELL, DRAWN, KIND, SEAT, TURN
from seqsim.engine.table import EVENTS_KEPT, Table, event_draw, event_seat, unpack_move
from seqsim.kernels.jit import entry, long_running
from seqsim.kernels.numba_types import Matrix, Vector
from seqsim.kernels.pointers import call_at
from seqsim.kernels.records import Record, record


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
