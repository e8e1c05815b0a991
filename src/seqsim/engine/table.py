"""The state that every game has: whose turn it is, what has happened and how it ended."""

import numpy as np

from seqsim.engine.limits import MAX_BOARD_SIDE, MAX_EXTRAS, MAX_HABITS, MAX_PARAMETERS, MAX_SEATS
from seqsim.engine.outcome import TURN_LIMIT, WON
from seqsim.kernels.instructions import address_of, cast_to, copy_bytes
from seqsim.kernels.jit import kernel
from seqsim.kernels.records import Array, Constant, Record, Shape, array, record

MAX_MOVES = 1536
MEMORY_SLOTS = 256
WORLDS = 8
ASKED_WORLDS = 2  # More, for a bundled strategy that is asked for its move.
EVENTS_KEPT = 128
MAX_SPANS = 40
POSITION_START = "real"  # The first field that is part of a position.
NONE = -1

_FIELD_BITS = 12
_FIELD = (1 << _FIELD_BITS) - 1
_MOVE_BITS = 32
WITHOUT_DRAW = ~(_FIELD << _MOVE_BITS)  # Leaves an event its move and its seat.
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)


@record
class _Seating(Record):
    """What belongs to one copy of a game, and outlasts a deal.

    What every turn uses comes last, so that many games at once touch few pages of memory.
    """

    # A row for each seat, and then one for the strategies that each seat asks.
    memory: Array[float] = array(np.float64, 2 * MAX_SEATS, MEMORY_SLOTS)
    asked_parameters: Array[float] = array(np.float64, MAX_PARAMETERS)
    askers_leaders: Array[int] = array(np.uint32, MAX_MOVES)
    scores: Array[float] = array(np.float64, MAX_MOVES)
    workspace: Array[int] = array(np.uint16, 2 * MAX_BOARD_SIDE**2)  # For use within one call.
    leaders: Array[int] = array(np.uint32, MAX_MOVES)  # The best moves so far, from the end down.
    moves: Array[int] = array(np.uint32, MAX_MOVES)
    parameters: Array[float] = array(np.float64, MAX_SEATS, MAX_PARAMETERS)
    habits: Array[float] = array(np.float64, MAX_SEATS, MAX_HABITS)
    choosers: Array[int] = array(np.int64, MAX_SEATS)
    size: Constant
    is_imagined: bool
    # The kind, card and cell that `random_move` last gave a picker this turn. If none, kind is 0.
    random_move: Array[int] = array(np.int64, 3)


@record
class Table(_Seating):
    """A game in progress, which each game's own state extends. From here on it is the position."""

    real: int  # The address of the game that is really being played.
    layout: Constant  # The address of the rules' look-up tables.
    span_count: int
    spans: Array[int] = array(np.uint32, MAX_SPANS, 2)  # The start and size of each part in use.
    players: Constant
    sides: Shape
    turn_limit: Constant
    seat: int
    side: int
    turns: int
    end: int
    winners: int  # One bit a side.
    forced: int  # The only thing that the seat can do, if it has no choice to make; else 0.
    move_count: int  # How many of `moves` were last listed.
    thrifty_moves: int  # So many moves at the start of the list win ties against the rest.
    remembering: int  # One bit for each row of memory that has been wiped in this game.
    is_asking: bool  # Whether a bundled strategy is thinking for the seat to move.
    event_count: int
    event_hash: int
    streams: Array[np.uint64] = array(np.uint64, 1 + 2 * MAX_SEATS)
    extras: Array[int] = array(np.int32, MAX_EXTRAS)  # The game's own columns.
    events: Array[int] = array(np.int64, EVENTS_KEPT)


table_at = cast_to(Table)


@kernel
def copy_position(target: Table, source: Table) -> None:
    """Makes `target` the same position as `source`."""
    for span in range(source.span_count):
        start, size = source.spans[span, 0], source.spans[span, 1]
        copy_bytes(address_of(target) + start, address_of(source) + start, size)


@kernel
def copy_part(target: Table, source: Table, first: int, stop: int) -> None:
    """The same for the bytes of a position between two offsets."""
    for span in range(source.span_count):
        start = max(source.spans[span, 0], first)
        size = min(source.spans[span, 0] + source.spans[span, 1], stop) - start
        if size > 0:
            copy_bytes(address_of(target) + start, address_of(source) + start, size)


@kernel
def pack_move(kind: int, card: int, cell: int) -> int:
    """A move as one number, which is never 0, since kinds count from 1."""
    return (kind << 2 * _FIELD_BITS) | ((card + 1) << _FIELD_BITS) | (cell + 1)


@kernel
def unpack_move(code: int) -> tuple[int, int, int]:
    """The kind, card and cell of a packed move or event."""
    kind = (code >> 2 * _FIELD_BITS) & 0xFF
    return kind, ((code >> _FIELD_BITS) & _FIELD) - 1, (code & _FIELD) - 1


@kernel
def note_event(table: Table, seat: int, move: int, drawn: int) -> None:
    """Adds to the game's history, and to the hash by which a replay is recognised."""
    event = move | ((drawn + 1) << _MOVE_BITS) | (seat << (_MOVE_BITS + _FIELD_BITS))
    table.events[table.event_count & (EVENTS_KEPT - 1)] = event
    table.event_count += 1
    mixed = np.uint64(table.event_hash ^ event) * _HASH_FACTOR
    table.event_hash = np.int64(mixed ^ (mixed >> np.uint64(32)))  # type: ignore[assignment]


@kernel
def event_seat(event: int) -> int:
    """Who caused an event."""
    return event >> (_MOVE_BITS + _FIELD_BITS)


@kernel
def event_draw(event: int) -> int:
    """The card that came with an event, which only its seat may see."""
    return ((event >> _MOVE_BITS) & _FIELD) - 1


@kernel
def declare_winner(table: Table, side: int) -> None:
    """Ends the game in a side's favour."""
    table.end = WON
    table.winners = 1 << side


@kernel
def declare_draw(table: Table) -> None:
    """Ends the game at the turn limit."""
    table.end = TURN_LIMIT
    table.winners = (1 << table.sides) - 1


@kernel
def next_seat(table: Table) -> None:
    """Hands the turn to the player on the left."""
    table.seat = (table.seat + 1) * (table.seat + 1 < table.players)
    table.side = (table.side + 1) * (table.side + 1 < table.sides)
