"""The memory that one game is played in, and how it is copied and saved."""

import ctypes
import zlib
from typing import Generic, TypeVar

import numpy as np

from seqsim.engine.table import ASKED_WORLDS, WORLDS, Table
from seqsim.errors import InputError
from seqsim.kernels.cache import digest
from seqsim.kernels.records import Record

State = TypeVar("State", bound=Table)


class Tables(Generic[State]):
    """The real game, the imagined ones, a spare table, and the one that deals start from."""

    def __init__(
        self, state_type: type[State], layout: Record, turn_limit: int, players: int, sides: int
    ) -> None:
        self._state_type, self._layout = state_type, layout
        # The real game comes first, then the imagined ones, which are found by their distance.
        tables = state_type * (WORLDS + ASKED_WORLDS + 3)
        # NumPy leaves the zeroing to the system, so room that is never used costs a copy nothing.
        self._all = tables.from_buffer(np.zeros(ctypes.sizeof(tables), np.uint8).data)
        for table in self._all:  # Compiled code may read a Constant before a position is copied.
            table.size, table.is_imagined = ctypes.sizeof(table), True
            table.layout, table.turn_limit = layout.address, turn_limit
            table.players, table.sides = players, sides
        self.real: State = self._all[0]
        self.real.is_imagined = False
        self.spare: State = self._all[-2]
        self.fresh: State = self._all[-1]
        self.fresh.real = self.real.address

    def copy_in(self, real: State, fresh: State) -> None:
        """Takes on another game's tables, but for where their own parts are."""
        for own, other in ((self.real, real), (self.fresh, fresh)):
            ctypes.memmove(own.address, other.address, own.size)
            own.real, own.layout = self.real.address, self._layout.address

    def saved(self) -> tuple[str, bytes]:
        """A name for the fields, and the game without its addresses."""
        copies = (self._state_type * 2)(self.real, self.fresh)
        for table in copies:
            table.real = table.layout = table.choosers[:] = 0
        return digest(self._state_type.fields), zlib.compress(copies, 1)

    def restore(self, fields: str, content: bytes) -> None:
        """Takes on a game that was `saved`."""
        if fields != digest(self._state_type.fields):
            raise InputError(
                "This position was pickled by another release of seqsim. Make it again, with "
                "run.position() or by playing its moves."
            )
        self.copy_in(*(self._state_type * 2).from_buffer_copy(zlib.decompress(content)))
