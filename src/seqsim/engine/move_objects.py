"""Ready-made Move objects for plain Python, and the loop that puts each of them to a scorer.

Making them anew, or looping in Python, would cost more than most bots do.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from seqsim.engine.choosing import NO_LEAD, choose_leader, rank_move
from seqsim.engine.helpers import TableView
from seqsim.engine.table import Table, table_at, unpack_move
from seqsim.kernels.instructions import call_at, rarely
from seqsim.kernels.jit import Kernel, entry, kernel
from seqsim.kernels.python_objects import append_to, item_in, number_from
from seqsim.kernels.records import Array, Record, array, owner_of, record

_SLOTS = 1 << 14


@record
class KnownMoves(Record):
    """Some packed moves' objects. As everywhere here, an object is given by its `id`."""

    list_moves: int
    all_objects: int
    refuse: int
    codes: Array[int] = array(np.uint32, _SLOTS)
    objects: Array[int] = array(np.int64, _SLOTS)


@kernel
def _object_of(known: KnownMoves, code: int) -> int:
    slot = (code + (code >> 12) * 257) & (_SLOTS - 1)  # With a usual deck, none share one.
    if rarely(known.codes[slot] != code):
        known.objects[slot], known.codes[slot] = item_in(known.all_objects, code), code
    return known.objects[slot]


@entry
def list_objects(view: TableView, known: KnownMoves, moves: int) -> None:
    """Adds the legal moves to a list."""
    table = table_at(view)
    for index in range(call_at(known.list_moves, (table,))):
        append_to(moves, _object_of(known, table.moves[index]))


@entry
def choose_by_calling(table: Table, known: KnownMoves, scorer: int, view: int) -> int:
    """The packed move that a function in Python likes best."""
    count = call_at(known.list_moves, (table,))
    # Kept apart from the table, at which the function may have another move chosen.
    scored, thrifty = np.empty((count, 2)), table.thrifty_moves
    for index in range(count):
        scored[index, 0] = table.moves[index]
    for index in range(count):
        move = _object_of(known, int(scored[index, 0]))
        scored[index, 1] = number_from(scorer, known.refuse, view, move)
    lead = thrifty_lead = NO_LEAD
    for index in range(count):
        lead = rank_move(table, lead, int(scored[index, 0]), scored[index, 1])
        if index < thrifty:
            thrifty_lead = lead
    return choose_leader(table, lead, thrifty_lead)


class BadScoreError(Exception):
    """Its arguments are a move, and what a scorer gave for it in place of a number."""


def _refuse(_view: TableView, move: object, score: object) -> None:
    raise BadScoreError(move, score)


class MoveObjects(dict[int, Any]):
    """One game's, by packed move. None is ever dropped, so their addresses stay good."""

    def __init__(self, move_type: type[Any], list_moves: Kernel[..., int]) -> None:
        self._move_type, self._list_moves = move_type, list_moves

    def __missing__(self, code: int) -> Any:
        return self.setdefault(code, self._move_type(*unpack_move.function(code)))

    @cached_property
    def known(self) -> KnownMoves:
        """What compiled code needs to find them."""
        return KnownMoves(
            list_moves=self._list_moves.address, all_objects=id(self), refuse=id(_refuse)
        )

    def legal(self, view: TableView) -> list[Any]:
        """The moves of the seat whose turn it is, in the order of `Table.moves`."""
        moves: list[Any] = []
        list_objects.native(view, self.known, id(moves))
        return moves


def ready_moves(view_type: type[TableView]) -> Callable[..., Any]:
    """The Python side of a game's `legal_moves`. The helper itself explains any misuse."""

    def legal_moves(helper: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        if kwargs or len(args) != 1 or type(args[0]) is not view_type:
            return helper(*args, **kwargs)
        return owner_of(args[0]).move_objects.legal(args[0])

    return legal_moves
