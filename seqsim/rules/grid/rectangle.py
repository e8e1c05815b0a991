"""Reads each cell of a grid whose rows are known, and names the first fault."""

from collections.abc import Iterable, Sequence

from seqsim.engine.limits import MAX_BOARD_SIDE
from seqsim.errors import InputError
from seqsim.rules.cards import folded
from seqsim.rules.cells import cell_name
from seqsim.rules.grid.notation import MisplacedCardError, Notation, Value
from seqsim.rules.grid.splitting import usual
from seqsim.wording import counted

Rows = Sequence[Sequence[str]]

_CORNERS = 4


def read_cells(rows: Rows, notation: Notation[Value]) -> tuple[tuple[Value, ...], ...]:
    """What each cell holds."""
    _check_shape(rows, notation.shape)
    has_marked_corners = corner_mark(rows, notation) is not None

    def read(row: int, column: int) -> Value:
        text = rows[row][column]
        in_corner = row in (0, len(rows) - 1) and column in (0, len(rows[row]) - 1)
        # A spreadsheet pads a short row with empty cells, which must not pass for free spaces.
        if not (text.strip() or in_corner or notation.shape):
            raise InputError(
                f"Cell {cell_name(row, column)} is empty. "
                "Fill it in: only a corner may be left blank."
            )
        try:
            return notation.read("" if in_corner and has_marked_corners else text)
        except InputError as error:
            raise InputError(f"Cell {cell_name(row, column)}: {error}") from None

    return tuple(
        tuple(read(row, column) for column in range(len(cells))) for row, cells in enumerate(rows)
    )


def corner_mark(rows: Rows, notation: Notation[Value]) -> str | None:
    """The mark that the four corners alone hold, if it is no card. It can only mean free."""
    marks = {folded(rows[row][column]) for row in (0, -1) for column in (0, -1)}
    if len(marks) > 1 or min(len(rows), len(rows[0])) < 2 or not notation.knows(""):
        return None
    if sum(row.count(rows[0][0]) for row in rows) > _CORNERS:
        return None
    try:
        notation.read(rows[0][0])
    except MisplacedCardError:
        return None
    except InputError:
        return rows[0][0]
    return None


def as_texts(rows: Iterable[Iterable[object]]) -> list[list[str]]:
    """Python's values as they would be typed. None and NaN are blank."""
    return [["" if cell is None or cell != cell else str(cell) for cell in row] for row in rows]


def _check_shape(rows: Rows, shape: tuple[int, int] | None) -> None:
    if shape and len(rows) != shape[0]:
        raise InputError(
            f"The drawing has {counted(len(rows), 'row')}, and the board {shape[0]}. "
            f"Draw each row as {shape[1]} marks on a line of its own."
        )
    if not any(rows):
        raise InputError("There is no board here. Give one row of the board on each line.")
    width = shape[1] if shape else usual(map(len, rows))
    if max(len(rows), width) > MAX_BOARD_SIDE:
        raise InputError(
            f"A board has at most {MAX_BOARD_SIDE} rows and {MAX_BOARD_SIDE} columns. "
            "Make this one smaller."
        )
    for number, row in enumerate(rows):
        if len(row) != width:
            fault = "missing" if len(row) < width else "one too many"
            raise InputError(
                f"Row {number + 1} has {counted(len(row), 'cell')} where "
                f"{'the board has' if shape else 'others have'} {width}: "
                f"{cell_name(number, min(len(row), width))} is {fault}. "
                f"Give every row {width} cells."
            )
