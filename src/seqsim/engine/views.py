"""How a table reaches a bot in another process with its secrets taken out, and what comes back.

The two processes share an `Inbox`, followed by room for a table in each of its slots. The bot can
change any of that at any moment. So no secret is ever there, and what is read back is only a move,
which is then checked, and the bot's own random stream and memory.

A table takes longer to copy than a quick bot takes to move. So where a slot still holds the same
game, and only plain moves have been made since, the bot is sent those and makes them itself.
"""

import ctypes
from typing import Final

import numpy as np

from seqsim.engine.chance import choices_of
from seqsim.engine.limits import MAX_EXTRAS, MAX_SEATS
from seqsim.engine.loop import Routines
from seqsim.engine.move_objects import KnownMoves, choose_by_calling
from seqsim.engine.table import (
    EVENTS_KEPT,
    MEMORY_SLOTS,
    NONE,
    WITHOUT_DRAW,
    Table,
    copy_part,
    event_seat,
    table_at,
    unpack_move,
)
from seqsim.kernels.instructions import address_of, call_at, cast_to, copy_bytes
from seqsim.kernels.jit import entry, kernel
from seqsim.kernels.python_objects import item_in
from seqsim.kernels.records import Array, Record, array, record

MOST_VIEWS: Final = 512
GENERATOR_NUMBERS: Final = 626
_STREAMS: Final = 1 + 2 * MAX_SEATS
_MEMORY_AT: Final = Table.fields["memory"].offset
_SEATS_AT, _SEATS_END = Table.fields["parameters"].offset, Table.fields["random_move"].offset
_ROW_BYTES: Final = 8 * MEMORY_SLOTS


@record
class Inbox(Record):
    """What a bot is told besides its views, and its answers."""

    game: int  # Changes when the game does. It is below 0 in one that is stepped by hand.
    generator_seed: int
    shares_generators: int  # Whether it leaves their states in `generators` after a move.
    has_generators: int  # Whether it finds them there before one.
    generators: Array[float] = array(np.float64, 2, GENERATOR_NUMBERS)
    slots: Array[int] = array(np.int64, MOST_VIEWS)  # Where each view that is asked about lies.
    events_sent: Array[int] = array(np.int64, MOST_VIEWS)  # By slot: the count to follow up to.
    answers: Array[int] = array(np.int64, MOST_VIEWS)  # Packed moves; 0 until given.


inbox_at = cast_to(Inbox)
INBOX_BYTES: Final = ctypes.sizeof(Inbox)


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


@kernel
def _send_events(table: Table, routines: Routines, view: Table, known: int) -> bool:
    """False if the bot could not follow those that have come since so many were `known`."""
    if known == NONE or table.event_count - known > EVENTS_KEPT:
        return False
    for number in range(known, table.event_count):
        event = table.events[number & (EVENTS_KEPT - 1)]
        if not routines.plain_kinds >> unpack_move(event)[0] & 1:
            return False
        is_own = event_seat(event) == table.seat
        view.events[number & (EVENTS_KEPT - 1)] = event if is_own else event & WITHOUT_DRAW
    return True


@entry
def show_view(
    table: Table, routines: Routines, inbox: Inbox, place: int, slot: int, known: int
) -> None:
    """Puts what the seat to move may know into a slot, which has seen `known` events, or NONE."""
    inbox.slots[place], inbox.events_sent[slot], inbox.answers[place] = slot, table.event_count, 0
    if _send_events(table, routines, _view_in(inbox, slot, table), known):
        return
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


@entry
def take_answer(table: Table, routines: Routines, inbox: Inbox, place: int, slot: int) -> int:
    """An answer if it is a legal move, or else 0."""
    move = inbox.answers[place]
    if not call_at(routines.is_open, (table, move)):
        return 0
    _copy_own(table, _view_in(inbox, slot, table), table.seat)
    return move


@entry
def open_view(table: Table, routines: Routines, inbox: Inbox, place: int) -> int:
    """In the bot's process: makes the moves that were sent, and gives the view's slot.

    The bot thinks in the slot itself. Its memory and imagined games are at its own table.
    """
    slot = inbox.slots[place]
    view = _view_in(inbox, slot, table)
    if not (view.real or view.size):  # The first is at hand, and is 0 only in a whole view.
        copy_bytes(
            address_of(view) + _SEATS_AT, address_of(table) + _SEATS_AT, _SEATS_END - _SEATS_AT
        )
    view.real, view.layout = address_of(table), table.layout
    if routines.follow:
        call_at(routines.follow, (view, table_at(routines.fresh), inbox.events_sent[slot]))
    table.seat, table.remembering, table.is_asking = view.seat, 0, False
    _copy_own(table, view, view.seat)
    return slot


@entry
def give_answer(table: Table, inbox: Inbox, place: int, move: int) -> None:
    """In the bot's process: answers the view that was last opened."""
    view, stream = _view_in(inbox, inbox.slots[place], table), choices_of(table.seat)
    table.streams[stream] = view.streams[stream]
    _copy_own(view, table, table.seat)
    inbox.answers[place] = move


@entry
def answer_views(table: Table, routines: Routines, inbox: Inbox, count: int) -> bool:
    """In the bot's process: has its compiled chooser answer each view. False if it gives none."""
    for place in range(count):
        view = _view_in(inbox, open_view(table, routines, inbox, place), table)
        move = call_at(table.choosers[view.seat], (view,))
        if move < 0:
            return False
        give_answer(table, inbox, place, move)
    return True


@entry
def answer_by_calling(
    table: Table,
    routines: Routines,
    inbox: Inbox,
    count: int,
    known: KnownMoves,
    scorer: int,
    views: int,
) -> None:
    """The same for a plain-Python scorer, and a list with each slot's View, both by their `id`."""
    for place in range(count):
        slot = open_view(table, routines, inbox, place)
        move = choose_by_calling(_view_in(inbox, slot, table), known, scorer, item_in(views, slot))
        give_answer(table, inbox, place, move)
