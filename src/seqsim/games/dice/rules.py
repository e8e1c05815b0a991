"""The keys of Sequence Dice's rules."""

from collections.abc import Callable, Mapping
from typing import Any, Final, Self

from pydantic import Field, field_validator, model_validator

from seqsim.engine.board.geometry import Geometry
from seqsim.engine.limits import BOARD_SIDES, MAX_BOARD_SIDE
from seqsim.errors import InputError
from seqsim.games.dice.constants import LUCKY_ROLLS, REMOVING_ROLL, ROLLS, WILD_ROLL
from seqsim.rules.cards import folded
from seqsim.rules.grid import Notation, read_cells
from seqsim.rules.model import Rules, Whole
from seqsim.rules.text import quoted
from seqsim.wording import listed

MIN_LINE: Final = 3

BOARD_NUMBERS: Final = tuple(roll for roll in ROLLS if roll not in (REMOVING_ROLL, WILD_ROLL))

# A spreadsheet may write a whole number with a decimal place.
_SPELLINGS = {
    f"{number}{tail}": number for number in BOARD_NUMBERS for tail in ("", ".0", ",0", ".00", ",00")
}


def _read_number(text: str) -> int:
    if folded(text) not in _SPELLINGS:
        raise InputError(
            f"{quoted(text)} is not a space of Sequence Dice. "
            "Put a number from 2 to 9, or 12, there."
        )
    return _SPELLINGS[folded(text)]


class DiceRules(Rules):
    """Sequence Dice on any board of numbers."""

    line: Whole = Field(ge=MIN_LINE, le=MAX_BOARD_SIDE, description="Chips in a row that win.")
    board: tuple[tuple[Whole, ...], ...] = Field(
        description="The number on each space, row by row: 2 to 9, or 12."
    )

    @field_validator("board", mode="before")
    @classmethod
    def _of_numbers(cls, board: object) -> object:
        rows = (list, tuple)
        if not (isinstance(board, rows) and all(isinstance(row, rows) for row in board)):
            return board
        return read_cells(board, Notation(_read_number))

    @model_validator(mode="after")
    def _check_playable(self) -> Self:
        if max(self.side_counts) > BOARD_SIDES:
            raise InputError(f"side_counts: Sequence Dice has at most {BOARD_SIDES} sides.")
        if not self.geometry.lines:
            raise InputError(
                f"line: no line of {self.line} fits on this board of {len(self.board)} by "
                f"{len(self.board[0])}. Give a shorter line."
            )
        return self

    @classmethod
    def cell_reader(cls, keys: Mapping[str, Any]) -> Callable[[str], int]:
        """Reads a space as its number."""
        return _read_number

    @property
    def geometry(self) -> Geometry:
        """The board's shape and lines."""
        return Geometry(len(self.board), len(self.board[0]), self.line)

    @property
    def numbers(self) -> list[int]:
        """The number on each cell."""
        return [number for row in self.board for number in row]

    def faces(self) -> list[list[str]]:
        """What each space shows."""
        return [[str(number) for number in row] for row in self.board]

    def cells_for(self, roll: int) -> list[int]:
        """The cells on which a roll can ever be used."""
        if roll == WILD_ROLL:
            return list(range(len(self.numbers)))
        wanted = set(BOARD_NUMBERS) - set(LUCKY_ROLLS) if roll == REMOVING_ROLL else {roll}
        return [cell for cell, number in enumerate(self.numbers) if number in wanted]

    def summary(self) -> list[str]:
        """What wins."""
        return [f"One line of {self.line} wins."]

    def notices(self) -> list[str]:
        """Points out rolls that the board has no space for."""
        missing = [number for number in BOARD_NUMBERS if number not in self.numbers]
        notice = f"The board has no {listed(missing, 'or')}, so such a roll is always a pass."
        return super().notices() + ([notice] if missing else [])
