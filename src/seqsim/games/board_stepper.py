"""What the steppers of all board games share."""

import ctypes
from typing import Any, ClassVar, TypeVar

import numpy as np

from seqsim.engine.board.geometry import Geometry
from seqsim.engine.board.lines import BOARD_MEASURES
from seqsim.engine.board.setup import parts_in_use
from seqsim.engine.board.state import Board, Grid
from seqsim.engine.outcome import CELL
from seqsim.engine.table import NONE, Table
from seqsim.games.spec import Column, GameRules, Transcript
from seqsim.games.stepper import Stepper
from seqsim.kernels.numba_types import Matrix
from seqsim.rules.cards import cell_name

BoardState = TypeVar("BoardState", bound=Board)


class BoardStepper(Stepper[GameRules, BoardState]):
    """A table with a board."""

    layout: Grid
    geometry: Geometry
    public_part = ctypes.sizeof(Table), ctypes.sizeof(Board)
    measures: ClassVar[tuple[str, ...]] = BOARD_MEASURES

    def follow_lines(self, is_wanted: bool) -> None:
        self.fresh.follows_lines = is_wanted
        super().follow_lines(is_wanted)

    def parts_in_use(self, follows_lines: bool) -> dict[str, Any]:
        return parts_in_use(self.layout, len(self.geometry.rays), self.table.sides, follows_lines)

    def measure_names(self) -> list[str]:
        return [f"{name}{side}" for name in self.measures for side in range(self.table.sides)]

    def cell_columns(self, sheet: Matrix) -> dict[str, Column]:
        """The row and the column of each event's cell."""
        cells = sheet[CELL].astype(np.int16)
        rows, columns = np.divmod(cells, np.int16(self.layout.width))
        return {"row": Column(rows), "column": Column(np.where(cells == NONE, cells, columns))}

    def chips(self) -> dict[int, int]:
        """The side on each covered cell."""
        owners = (int(self.table.owner[cell]) for cell in range(self.layout.cells))
        return {cell: side for cell, side in enumerate(owners) if side >= 0}

    def row_and_column(self, cell: int) -> list[int]:
        """A cell as a transcript has it."""
        return list(divmod(int(cell), self.layout.width))

    def cell_name(self, cell: int) -> str:
        """A cell as people write it."""
        return cell_name(*self.row_and_column(cell))

    def cell_words(self, cell: int) -> list[str] | None:
        """Where a move is made, or None if that is off the board."""
        if cell not in range(NONE, self.layout.cells):
            return None
        return [] if cell == NONE else ["at", self.cell_name(cell)]

    def closing(self) -> Transcript:
        return {"sequences": [int(self.table.sequences[side]) for side in range(self.table.sides)]}
