"""Board cells as people read and type them: row 3, column 2 (from 0) is C4."""

import re
from string import ascii_uppercase

from seqsim.errors import InputError

_CELL = re.compile(r"([A-Z])\s*([0-9]{1,4})")


def column_name(column: int) -> str:
    """A to Z, then AA, as in a spreadsheet."""
    rounds, letter = divmod(column, len(ascii_uppercase))
    return (column_name(rounds - 1) if rounds else "") + ascii_uppercase[letter]


def cell_name(row: int, column: int) -> str:
    """The spreadsheet name of a cell."""
    return f"{column_name(column)}{row + 1}"


def parse_cell(text: str, height: int, width: int) -> tuple[int, int]:
    """The row and column of a named cell on a board of this size."""
    extent = f"Cells run from A1 to {cell_name(height - 1, width - 1)}"
    match = _CELL.fullmatch(text.strip().upper())
    if match is None:
        raise InputError(f"'{text}' is not a cell. {extent}: the column's letter, then the row.")
    row, column = int(match[2]) - 1, ascii_uppercase.index(match[1])
    if not (0 <= row < height and column < width):
        raise InputError(f"{match[0]} is off the board. {extent}.")
    return row, column
