"""Helpers that strategies have in every game: seats, chance and memory."""

from typing import Any

import numpy as np

from seqsim.engine.chance import below, choices_of, fraction
from seqsim.engine.limits import MAX_SEATS
from seqsim.engine.outcome import PLAYING, WON
from seqsim.engine.table import MEMORY_SLOTS, NONE, Table, table_at
from seqsim.kernels.instructions import lowest_bit, rarely
from seqsim.kernels.jit import helper, kernel
from seqsim.kernels.records import Handle, owner_of

_BAD_SLOT = f"memory slots run from 0 to {MEMORY_SLOTS - 1}"
_MOST_TO_PICK_FROM = 1 << 31


class TableView(Handle):
    """What the seat to move may know, in any game."""


@kernel
def is_outside(number: int, count: int) -> bool:
    """Whether a number is not one of 0 to `count` - 1. Unsigned, that is one comparison."""
    return bool(np.uint64(number) >= np.uint64(count))


@kernel
def check_seat(table: Table, seat: int) -> None:
    """Refuses a seat that is not at this table."""
    if not 0 <= seat < table.players:
        raise ValueError("no such seat: seats run from 0 to player_count(view) - 1")


@kernel
def check_side(table: Table, side: int) -> None:
    """Refuses a side that is not in this game."""
    if rarely(is_outside(side, table.sides)):
        raise ValueError("no such side: sides run from 0 to side_count(view) - 1")


@helper
def my_seat(view: TableView) -> int:
    """The seat whose turn it is. Seat 0 moved first."""
    return table_at(view).seat


@helper
def my_side(view: TableView) -> int:
    """The side whose turn it is. Seat `i` belongs to side `i % side_count(view)`."""
    return table_at(view).side


@helper
def player_count(view: TableView) -> int:
    """How many seats there are."""
    return table_at(view).players


@helper
def side_count(view: TableView) -> int:
    """How many sides there are."""
    return table_at(view).sides


@helper
def turns_played(view: TableView) -> int:
    """How many turns are over, by all seats together."""
    return table_at(view).turns


@helper
def is_over(view: TableView) -> bool:
    """Whether the game has ended."""
    return table_at(view).end != PLAYING


@helper
def winner(view: TableView) -> int:
    """The side that has won, or -1."""
    table = table_at(view)
    return lowest_bit(table.winners) if table.end == WON else NONE


@helper
def chance(view: TableView) -> float:
    """A random number from 0 up to 1, which the run's seed decides."""
    table = table_at(view)
    return fraction(table, choices_of(table.seat))


@helper
def pick(view: TableView, count: int) -> int:
    """A random whole number from 0 to `count` - 1, which the run's seed decides."""
    if not 0 < count <= _MOST_TO_PICK_FROM:
        raise ValueError("pick() needs a count from 1 to 2**31")
    table = table_at(view)
    return below(table, choices_of(table.seat), count)


@kernel
def _open_memory(view: TableView, slot: int) -> tuple[Table, int]:
    if not 0 <= slot < MEMORY_SLOTS:
        raise ValueError(_BAD_SLOT)
    # The memory is that of the player who is thinking, whatever game they imagine.
    table = table_at(table_at(view).real)
    row = table.seat + MAX_SEATS * table.is_asking
    if not table.remembering & (1 << row):
        table.remembering |= 1 << row
        for each in range(MEMORY_SLOTS):
            table.memory[row, each] = 0.0
    return table, row


@helper
def remember(view: TableView, slot: int, value: float) -> None:
    """Keeps a number in one of this seat's 256 slots until the game ends."""
    table, row = _open_memory(view, slot)
    table.memory[row, slot] = value


@helper
def recall(view: TableView, slot: int) -> float:
    """The number that this seat keeps in a slot; 0 when a game starts."""
    table, row = _open_memory(view, slot)
    return table.memory[row, slot]


def notes(view: TableView) -> dict[Any, Any]:
    """This seat's own dictionary, empty when a game starts. Plain Python only."""
    stepper = owner_of(view)
    found: dict[Any, Any] = stepper.notes.setdefault(stepper.table.seat, {})
    return found
