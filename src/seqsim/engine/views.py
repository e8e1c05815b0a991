"""How a table reaches a bot in another process with its secrets taken out, and what comes back.

The two processes share an `Inbox`, followed by room for a table in each of its slots. The bot can
change any of that at any moment. So no secret is ever there, and what is read back is only a move,
which is then checked, and the bot's own random stream and memory.
"""

import ctypes
from typing import Final

import numpy as np

from seqsim.engine.chance import choices_of
from seqsim.engine.limits import MAX_EXTRAS, MAX_SEATS
from seqsim.engine.loop import Routines
from seqsim.engine.table import (
    EVENTS_KEPT,
    MEMORY_SLOTS,
    WITHOUT_DRAW,
    Table,
    copy_part,
    copy_position,
    table_at,
)
from seqsim.kernels.instructions import address_of, call_at, cast_to, copy_bytes
from seqsim.kernels.jit import entry, kernel
from seqsim.kernels.records import Array, Record, array, record

MOST_VIEWS: Final = 512
GENERATOR_NUMBERS: Final = 626
_STREAMS: Final = 1 + 2 * MAX_SEATS
_MEMORY_AT: Final = Table.fields["memory"].offset
_ROW_BYTES: Final = 8 * MEMORY_SLOTS


@record
class Inbox(Record):
    """What a bot is told besides its views, and its answers."""

    game: int  # Changes when the game does. It is below 0 in one that is stepped by hand.
    generator_seed: int
    shares_generators: int  # Whether it leaves their states in `generators` after a move.
    has_generators: int  # Whether it finds them there before one.
    generators: Array[float] = array(np.float64, 2, GENERATOR_NUMBERS)
    answers: Array[int] = array(np.int64, MOST_VIEWS)  # Packed moves; 0 until given.


inbox_at = cast_to(Inbox)
INBOX_BYTES: Final = -(-ctypes.sizeof(Inbox) // 64) * 64


@kernel
def _view_in(inbox: Inbox, slot: int, table: Table) -> Table:
    return table_at(address_of(inbox) + INBOX_BYTES + slot * table.size)


@kernel
def _own_rows(seat: int) -> int:
    return (1 << seat) | (1 << seat + MAX_SEATS)


@kernel
def _copy_own(target: Table, source: Table, seat: int) -> None:
    """Copies what a seat's strategy changes as it thinks."""
    rows = source.remembering & _own_rows(seat)
    target.streams[choices_of(seat)] = source.streams[choices_of(seat)]
    target.remembering = target.remembering & ~_own_rows(seat) | rows
    for row in range(seat, 2 * MAX_SEATS if rows else 0, MAX_SEATS):
        if rows >> row & 1:
            start = _MEMORY_AT + row * _ROW_BYTES
            copy_bytes(address_of(target) + start, address_of(source) + start, _ROW_BYTES)


@kernel
def _copy_private(target: Table, source: Table, routines: Routines) -> None:
    copy_part(target, source, 0, routines.public_start)
    copy_part(target, source, routines.public_stop, source.size)


@entry
def show_view(table: Table, routines: Routines, inbox: Inbox, slot: int) -> None:
    """Puts what the seat to move may know into a slot."""
    masked, view = table_at(routines.spare), _view_in(inbox, slot, table)
    _copy_private(masked, table, routines)
    call_at(routines.hide_cards, (masked,))
    masked.real = masked.layout = masked.event_hash = masked.remembering = 0
    for stream in range(_STREAMS):
        masked.streams[stream] = 0
    for extra in range(MAX_EXTRAS):
        masked.extras[extra] = 0
    for event in range(EVENTS_KEPT):
        masked.events[event] &= WITHOUT_DRAW
    _copy_private(view, masked, routines)
    copy_part(view, table, routines.public_start, routines.public_stop)
    for index in range(masked.move_count):
        view.moves[index] = table.moves[index]
    _copy_own(view, table, table.seat)
    inbox.answers[slot] = 0


@entry
def take_answer(table: Table, routines: Routines, inbox: Inbox, slot: int) -> int:
    """The move in a slot if it is legal, or else 0."""
    move = inbox.answers[slot]
    if not call_at(routines.is_open, (table, move)):
        return 0
    _copy_own(table, _view_in(inbox, slot, table), table.seat)
    return move


@entry
def read_view(table: Table, layout: int, inbox: Inbox, slot: int) -> None:
    """In the bot's process: sets its own table up as a slot has it."""
    view = _view_in(inbox, slot, table)
    copy_position(table, view)
    table.real, table.layout = address_of(table), layout
    for index in range(view.move_count):
        table.moves[index] = view.moves[index]
    _copy_own(table, view, table.seat)


@entry
def give_answer(table: Table, inbox: Inbox, slot: int, move: int) -> None:
    """In the bot's process: answers the view that is on its table."""
    _copy_own(_view_in(inbox, slot, table), table, table.seat)
    inbox.answers[slot] = move


@entry
def answer_views(table: Table, layout: int, inbox: Inbox, count: int) -> None:
    """In the bot's process: has its compiled chooser answer each view, until it gives no move.

    It thinks in the slot itself, which saves a copy, and imagines games beside its own table.
    """
    for slot in range(count):
        view = _view_in(inbox, slot, table)
        if not view.size:
            copy_bytes(address_of(view), address_of(table), _MEMORY_AT)
        view.real, view.layout = address_of(table), layout
        table.seat, table.remembering, stream = view.seat, 0, choices_of(view.seat)
        _copy_own(table, view, view.seat)  # Its memory is kept at its own table.
        move = call_at(table.choosers[view.seat], (view,))
        if move < 0:
            return
        table.streams[stream] = view.streams[stream]
        give_answer(table, inbox, slot, move)
