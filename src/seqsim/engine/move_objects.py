"""Ready-made Move objects for plain Python. Making them anew costs more than most bots do."""

import ctypes
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from seqsim.engine.helpers import TableView
from seqsim.engine.table import MAX_MOVES, Table, table_at, unpack_move
from seqsim.kernels.instructions import call_at
from seqsim.kernels.jit import Kernel, entry, kernel
from seqsim.kernels.records import Array, Record, address_in, array, owner_of, record

_SLOTS = 1 << 14
_OBJECTS_AT = Table.fields["move_objects"].offset


@record
class _Known(Record):
    """The addresses of some packed moves' objects."""

    list_moves: int
    codes: Array[int] = array(np.uint32, _SLOTS)
    addresses: Array[int] = array(np.int64, _SLOTS)


@kernel
def _slot_of(code: int) -> int:
    """With a usual deck and board, no two moves of a turn share one."""
    return (code + (code >> 12) * 257) & (_SLOTS - 1)


@entry
def list_objects(view: TableView, known: _Known) -> int:
    """Lists the moves, with their objects. The count is below 0 if one is new."""
    table = table_at(view)
    count, are_known = call_at(known.list_moves, (table,)), True
    for index in range(count):
        slot = _slot_of(table.moves[index])
        table.move_objects[index] = known.addresses[slot]
        are_known &= known.codes[slot] == table.moves[index]
    return count if are_known else -count


@entry
def note_object(known: _Known, code: int, address: int) -> None:
    """In one call, so that no other thread can find a code with another's address."""
    known.codes[_slot_of(code)], known.addresses[_slot_of(code)] = code, address


@lru_cache(maxsize=1024)
def _objects_at(table: int) -> Any:
    return (ctypes.py_object * MAX_MOVES).from_address(table + _OBJECTS_AT)


class MoveObjects(dict[int, Any]):
    """One game's, by packed move. None is ever dropped, so their addresses stay good."""

    def __init__(self, move_type: type[Any], list_moves: Kernel[..., int]) -> None:
        self._move_type, self._list_moves, self._known = move_type, list_moves, _Known()

    def __missing__(self, code: int) -> Any:
        return self.setdefault(code, self._move_type(*unpack_move.function(code)))

    def legal(self, view: TableView) -> list[Any]:
        """The moves of the seat whose turn it is, in the order of `Table.moves`."""
        known, table = self._known, address_in(view)
        known.list_moves = known.list_moves or self._list_moves.address
        if (count := list_objects.native(view, known)) >= 0:
            moves: list[Any] = _objects_at(table)[:count]
            return moves
        codes = np.asarray(Table.from_address(table).moves)[:-count].tolist()
        for code in codes:
            note_object.native(known, code, id(self[code]))
        return [self[code] for code in codes]


def ready_moves(view_type: type[TableView]) -> Callable[..., Any]:
    """The Python side of a game's `legal_moves`. The helper itself explains any misuse."""

    def legal_moves(helper: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        if kwargs or len(args) != 1 or type(args[0]) is not view_type:
            return helper(*args, **kwargs)
        return owner_of(args[0]).move_objects.legal(args[0])

    return legal_moves
