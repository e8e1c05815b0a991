"""What the steppers of all board games share."""

from typing import TypeVar

from seqsim.engine.board.chips import Board, Grid
from seqsim.engine.table import NONE
from seqsim.games.spec import GameRules, Transcript
from seqsim.games.stepper import Stepper
from seqsim.rules.cells import cell_name

BoardState = TypeVar("BoardState", bound=Board)


class BoardStepper(Stepper[GameRules, BoardState]):
    """A table with a board."""

    layout: Grid

    def chips(self) -> dict[int, int]:
        """The side on each covered cell."""
        owners = (int(self.table.owner[cell]) for cell in range(self.layout.cells))
        return {cell: side for cell, side in enumerate(owners) if side >= 0}

    def row_and_column(self, cell: int) -> list[int]:
        """A cell as a transcript has it."""
        return list(divmod(int(cell), self.layout.width))

    def cell_words(self, cell: int) -> list[str] | None:
        """Where a move is made, or None if that is off the board."""
        if cell not in range(NONE, self.layout.cells):
            return None
        return [] if cell == NONE else ["at", cell_name(*self.row_and_column(cell))]

    def closing(self) -> Transcript:
        return {"sequences": [int(self.table.sequences[side]) for side in range(self.table.sides)]}
