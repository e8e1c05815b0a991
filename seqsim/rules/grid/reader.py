"""Reads a grid from a text, and accounts for all that it leaves out."""

import re
from dataclasses import dataclass
from typing import Any, Generic

from seqsim.errors import InputError
from seqsim.rules.grid.margins import trimmed
from seqsim.rules.grid.notation import Notation, Value
from seqsim.rules.grid.rectangle import corner_mark, read_cells
from seqsim.rules.grid.rows import Kind, Layout, find_rows
from seqsim.rules.grid.splitting import Line, split_lines
from seqsim.rules.remarks import Remarks
from seqsim.rules.typography import quoted, without_terminal_codes
from seqsim.wording import counted, listed

_MOST_LINES_LISTED = 5
_WORDS = re.compile(r"[^\s,;|\"'()\[\]]+")


@dataclass(frozen=True)
class Grid(Generic[Value]):
    """The cells of a board or a position, and what else its text held."""

    cells: tuple[tuple[Value, ...], ...]
    remarks: Remarks


def read_grid(text: str, notation: Notation[Value]) -> Grid[Value]:
    """The grid in a text, without its title, notes, headings, rulings and margins."""
    layout = find_rows(split_lines(without_terminal_codes(text), notation), notation)
    try:
        rows, headings = trimmed(layout, notation)
        cells = read_cells(rows, notation)
    except InputError as error:
        raise InputError(
            " ".join([str(error), *_extent(layout), *_left_out(layout.others)])
        ) from None
    account = _left_out(layout.others)
    if headings:
        account.append(f"Left out the row headings {headings[0]} to {headings[-1]}.")
    if mark := corner_mark(rows, notation):
        account.append(f"Took {quoted(mark)} in the four corners for free spaces.")
    doubtful = [
        (kind, line)
        for kind, line in layout.others
        if _may_be_a_row(kind, line, len(cells[0]), bool(headings), notation)
    ]
    doubts = [f"{each} Check that the board is whole." for each in _left_out(doubtful)]
    return Grid(cells, Remarks(tuple(account), tuple(doubts)))


def _may_be_a_row(
    kind: Kind, line: Line, width: int, has_headings: bool, notation: Notation[Any]
) -> bool:
    if kind == "ruling" or (kind == "column headings" and has_headings):
        return False
    holds_cards = notation.count(_WORDS.findall(line.text)) > 1 or notation.count(line.filled) > 0
    return holds_cards or (kind != "column headings" and len(line.filled) == width)


def _extent(layout: Layout) -> list[str]:
    """Says where the rows were found if an outer one is unlike the rest, as a title would be."""
    rows = layout.rows
    odd = [row for row in rows[:1] + rows[-1:] if len(row.cells) != len(rows[len(rows) // 2].cells)]
    return [
        f"Line {row.number}, {quoted(row.text)}, was taken for a row; a note may start with '# '."
        for row in odd[:1]
    ]


def _left_out(others: list[tuple[Kind, Line]]) -> list[str]:
    parts = [
        f"line {line.number} ({kind}: {quoted(line.text)})"
        for kind, line in others
        if kind != "ruling"
    ]
    if len(parts) > _MOST_LINES_LISTED:
        parts[_MOST_LINES_LISTED:] = [counted(len(parts) - _MOST_LINES_LISTED, "more line")]
    if rulings := sum(kind == "ruling" for kind, _ in others):
        parts.append(counted(rulings, "ruling"))
    return [f"Left out {listed(parts)}."] if parts else []
