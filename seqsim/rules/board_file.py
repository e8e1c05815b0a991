"""Reads a board from a grid that a spreadsheet saved or a person typed."""

import csv
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from statistics import multimode
from typing import TypeVar

from seqsim.engine.limits import MAX_BOARD_SIDE
from seqsim.errors import InputError
from seqsim.rules.cells import cell_name, column_name
from seqsim.rules.text_file import read_text
from seqsim.wording import counted

Cell = TypeVar("Cell")
Rows = list[list[str]]

_SEPARATORS = (",", ";", "\t", "|", " ")
# Room for titles, notes and margins, and a bound on the work that a wrong file can cause.
_MOST_ROWS_OR_COLUMNS = 3 * MAX_BOARD_SIDE
_TOO_LARGE = f"A board has at most {MAX_BOARD_SIDE} rows and {MAX_BOARD_SIDE} columns"


def read_grid(path: Path, read_cell: Callable[[str], Cell]) -> tuple[tuple[Cell, ...], ...]:
    """The board in a file. `read_cell` raises InputError for text that is not a cell."""
    text = read_text(path)
    try:
        return parse_grid(text, read_cell)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def parse_grid(text: str, read_cell: Callable[[str], Cell]) -> tuple[tuple[Cell, ...], ...]:
    """The board in a text, without its title, notes, headings and margins."""

    @cache
    def is_cell(text: str) -> bool:
        try:
            read_cell(text)
        except InputError:
            return False
        return bool(text)

    lines = [line for line in text.split("\n") if line.strip(",;\t|\"' ") and not _is_ruling(line)]
    if len(lines) > _MOST_ROWS_OR_COLUMNS:
        raise InputError(f"{_TOO_LARGE}, and this has {len(lines):,} rows.")
    splits = [
        _without_title([_split(line, mark) for line in lines], is_cell) for mark in _SEPARATORS
    ]
    rows = max(splits, key=lambda rows: sum(is_cell(cell) for row in rows for cell in row))
    rows = _without_left_margin(_without_headings(rows, is_cell))
    return read_cells(_squared_off(rows), read_cell)


def read_cells(
    rows: Sequence[Sequence[str]], read_cell: Callable[[str], Cell]
) -> tuple[tuple[Cell, ...], ...]:
    """Reads each cell of a rectangle, and names the first that is missing or wrong."""
    if not any(rows):
        raise InputError("There is no board here. Give one row of the board on each line.")
    width = _usual(map(len, rows))
    if max(len(rows), width) > MAX_BOARD_SIDE:
        raise InputError(f"{_TOO_LARGE}. Make this one smaller.")
    for number, row in enumerate(rows):
        if len(row) != width:
            fault = "missing" if len(row) < width else "one too many"
            raise InputError(
                f"Row {number + 1} has {counted(len(row), 'cell')} where others have {width}: "
                f"{cell_name(number, min(len(row), width))} is {fault}. Make the rows equally long."
            )
    return tuple(
        tuple(_read_one(rows, row, column, read_cell) for column in range(width))
        for row in range(len(rows))
    )


def _read_one(
    rows: Sequence[Sequence[str]], row: int, column: int, read_cell: Callable[[str], Cell]
) -> Cell:
    text = rows[row][column]
    in_corner = row in (0, len(rows) - 1) and column in (0, len(rows[row]) - 1)
    # A spreadsheet pads a short row with empty cells, which must not pass for free spaces.
    if not text.strip() and not in_corner:
        raise InputError(
            f"Cell {cell_name(row, column)} is empty. Fill it in: only a corner may be left blank."
        )
    try:
        return read_cell(text)
    except InputError as error:
        raise InputError(f"Cell {cell_name(row, column)}: {error}") from None


def _usual(counts: Iterable[int]) -> int:
    return max(multimode(counts), default=0)


def _is_ruling(line: str) -> bool:
    return "--" in line.replace("==", "--") and not line.strip("-=+|: ")


def _split(line: str, separator: str) -> list[str]:
    if separator == " ":
        line = " ".join(line.split())
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        cells = [line]
    return [cell.strip() for cell in cells[:_MOST_ROWS_OR_COLUMNS]]


def _without_title(rows: Rows, is_cell: Callable[[str], bool]) -> Rows:
    """Drops the prose above and below the grid, but never a row that may be a mistyped one."""
    width = _usual(sum(map(bool, row)) for row in rows)

    def is_prose(row: list[str]) -> bool:
        filled = [cell for cell in row if cell]
        if not filled or (filled[0].startswith("#") and not is_cell(filled[0])):
            return True
        if _are_column_headings(filled, is_cell):
            return False
        # A row of the grid may lack its two corners, or have a heading.
        is_row_sized = max(width - 2, min(width, 2)) <= len(filled) <= width + 1
        return not is_row_sized and 2 * sum(map(is_cell, filled)) <= len(filled)

    kept = [number for number, row in enumerate(rows) if not is_prose(row)]
    return rows[kept[0] : kept[-1] + 1] if kept else []


def _counts_up(labels: Sequence[str]) -> bool:
    """Whether these are A, B, C, … or 1, 2, 3, … or 0, 1, 2, …, perhaps after a word."""
    marks = [re.sub(r"^(ROW|COLUMN|COL)[ _]*|[.:]$", "", label.upper()) for label in labels]
    places = range(len(marks))
    return len(marks) > 1 and marks in (
        [column_name(place) for place in places],
        [str(place) for place in places],
        [str(place + 1) for place in places],
    )


def _are_column_headings(row: list[str], is_cell: Callable[[str], bool]) -> bool:
    labels = [cell for cell in row if cell]
    # The first label may stand over the row headings.
    return any(
        _counts_up(candidate) and not all(map(is_cell, candidate))
        for candidate in (labels, labels[1:])
    )


def _without_headings(rows: Rows, is_cell: Callable[[str], bool]) -> Rows:
    if rows and _are_column_headings(rows[0], is_cell):
        rows = rows[1:]
    rows = _without_left_margin(rows)
    labels = [row[0] if row else "" for row in rows]
    if _counts_up(labels) and not all(map(is_cell, labels)):
        return [row[1:] for row in rows]
    if _counts_up(labels[1:]) and not labels[0] and _counts_up(rows[0][1:]):
        raise InputError(
            "The first row and column could be headings or part of the board. "
            "Remove them if they are headings, or else fill in A1."
        )
    return rows


def _without_left_margin(rows: Rows) -> Rows:
    margin = min((column for row in rows for column, cell in enumerate(row) if cell), default=0)
    return [row[margin:] for row in rows]


def _squared_off(rows: Rows) -> Rows:
    """Drops the empty margin on the right, and restores blank corners that a row's end lost."""
    if not rows:
        return rows
    ends = [max((column for column, cell in enumerate(row, 1) if cell), default=0) for row in rows]
    width = _usual(ends[1:-1]) or max(ends)
    rows = [row[: max(width, end)] for row, end in zip(rows, ends, strict=True)]
    top, bottom = rows[0], rows[-1]
    for row in (top, bottom):
        if len(row) == width - 1 and row[:1] == [""]:
            row.append("")
    # Between spaces, a blank corner leaves no trace.
    if len(top) == len(bottom) == width - 2 and all(top + bottom):
        return [["", *top, ""], *rows[1:-1], ["", *bottom, ""]]
    return rows
