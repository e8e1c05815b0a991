"""Cuts the row headings and the empty margins from the rows of a grid."""

from typing import Any

from seqsim.errors import InputError
from seqsim.rules.cells import cell_name
from seqsim.rules.grid.headings import are_headings, counts
from seqsim.rules.grid.notation import Notation
from seqsim.rules.grid.rows import Layout
from seqsim.rules.grid.splitting import usual

Rows = list[list[str]]


def trimmed(layout: Layout, notation: Notation[Any]) -> tuple[Rows, list[str]]:
    """The cells of the grid itself, and the row headings if it had any."""
    rows, headings = _without_headings([line.cells for line in layout.rows], notation)
    if layout.is_sparse and notation.shape:
        return _placed(rows, layout, notation.shape, bool(headings)), headings
    return _squared_off(_without_left_margin(rows)), headings


def _without_headings(rows: Rows, notation: Notation[Any]) -> tuple[Rows, list[str]]:
    flush = _without_left_margin(rows)
    # Between spaces, a heading such as "Row 1" is two cells.
    for size in (1, 2):
        labels = [" ".join(row[:size]) for row in flush]
        if are_headings(labels, notation) and not any(map(notation.knows, _words(flush, size))):
            return _without_repeated([row[size:] for row in flush], labels), labels
    labels = [row[0] if row else "" for row in flush]
    if counts(labels[1:]) and not labels[0] and counts(flush[0][1:]):
        raise InputError(
            "The first row and column could be headings or part of the board. "
            "Remove them if they are headings, or else fill in A1."
        )
    return rows, []


def _words(rows: Rows, size: int) -> list[str]:
    return [word for row in rows for word in row[: size - 1]]


def _without_repeated(rows: Rows, headings: list[str]) -> Rows:
    """Drops the headings where they stand on the right too."""
    ends = [_end(row) for row in rows]
    if [row[end - 1] for row, end in zip(rows, ends, strict=True) if end] != headings:
        return rows
    return [row[: end - 1] for row, end in zip(rows, ends, strict=True)]


def _end(row: list[str]) -> int:
    return max((column for column, cell in enumerate(row, 1) if cell), default=0)


def _without_left_margin(rows: Rows) -> Rows:
    margin = min((column for row in rows for column, cell in enumerate(row) if cell), default=0)
    return [row[margin:] for row in rows]


def _squared_off(rows: Rows) -> Rows:
    """Drops the empty margin on the right, and restores blank corners that a row's end lost."""
    if not rows:
        return rows
    ends = [_end(row) for row in rows]
    width = usual(ends[1:-1]) or max(ends)
    rows = [row[: max(width, end)] for row, end in zip(rows, ends, strict=True)]
    top, bottom = rows[0], rows[-1]
    for row in (top, bottom):
        if len(row) == width - 1 and row[:1] == [""]:
            row.append("")
    # Between spaces, a blank corner leaves no trace.
    if len(top) == len(bottom) == width - 2 and all(top + bottom):
        return [["", *top, ""], *rows[1:-1], ["", *bottom, ""]]
    return rows


def _placed(rows: Rows, layout: Layout, shape: tuple[int, int], has_headings: bool) -> Rows:
    """The grid within rows whose blank cells may be spaces or margins."""
    height, width = shape
    if not rows:
        return rows
    above = [other for other in layout.others if other[1].number < layout.rows[0].number]
    letters = [line for kind, line in above if kind == "column headings"]
    is_text_above = any(kind == "title" for kind, _ in above)
    is_text_below = any(kind == "note" for kind, _ in layout.others)
    # Spare empty rows part the grid from a note or a title, if there is just one of those.
    top = None
    if letters or (is_text_below and not is_text_above):
        top = 0
    elif is_text_above and not is_text_below:
        top = len(rows) - height
    left = 0 if has_headings else None
    if letters and not has_headings:
        left = _end(letters[-1].cells) - width
    longest = max(map(len, rows))
    top = _start([any(row) for row in rows], height, top)
    left = _start(
        [any(any(row[at : at + 1]) for row in rows) for at in range(longest)], width, left
    )
    if top is None or left is None:
        raise InputError(
            f"Its empty cells do not show where the board of {height} by {width} lies, since a "
            f"spreadsheet may add or drop them at the edges. Put . in A1 and in "
            f"{cell_name(height - 1, width - 1)}, or in every space with no chip."
        )
    return [(row + [""] * longest)[left : left + width] for row in rows[top : top + height]]


def _start(filled: list[bool], size: int, expected: int | None) -> int | None:
    """Where a run of this size that holds all that is filled begins, if that is not in doubt."""
    starts = [
        start
        for start in range(len(filled) - size + 1)
        if sum(filled[start : start + size]) == sum(filled)
    ]
    if expected in starts:
        return expected
    return starts[0] if len(starts) == 1 or (starts and not any(filled)) else None
