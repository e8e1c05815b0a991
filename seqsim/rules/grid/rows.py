"""Tells the rows of a grid from the titles, notes, headings and rulings among them."""

import re
from typing import Any, Literal, NamedTuple

from seqsim.rules.grid.headings import are_column_headings, are_headings
from seqsim.rules.grid.notation import Notation
from seqsim.rules.grid.splitting import Line, usual

_RULING = re.compile(r"(?=.*[-=_~–—─━═]{2})[-=_~–—+|:\s\u2500-\u257f]*+|\s*```\w*\s*")
_COMMENT = re.compile(r"\s*(#|//)")
_ROW_MADE_A_COMMENT = re.compile(r"\s*(#|//) [^#]*")
_WORD = re.compile(r"\W*[^\W\d_]{2}\D*")
_LONGEST_MARK = 2
_MOST_CELLS_IN_HEADING = 2

Kind = Literal["title", "note", "column headings", "ruling"]


class Layout(NamedTuple):
    """Every line of a text, as a row or as what else it was taken for."""

    rows: list[Line]
    others: list[tuple[Kind, Line]]
    is_sparse: bool  # Whether empty spaces are left blank, so that an empty line can be a row.


def find_rows(lines: list[Line], notation: Notation[Any]) -> Layout:
    """The grid runs from the first line that is a row to the last."""
    rulings = [line for line in lines if _is_ruling(line, notation)]
    lines = [line for line in lines if not _is_ruling(line, notation)]
    is_sparse = _leaves_spaces_blank(lines, notation)
    lines = [line for line in lines if line.filled or is_sparse]
    headings = _column_headings(lines, notation)
    candidates = {place: line for place, line in enumerate(lines) if place not in headings}
    places = (_sparse_rows if is_sparse else _full_rows)(candidates, notation)
    first, end = (min(places), max(places) + 1) if places else (len(lines), len(lines))
    layout = Layout([], [("ruling", line) for line in rulings], is_sparse)
    for place, line in enumerate(lines):
        if first <= place < end and (place in places or not _is_remark(line, notation)):
            layout.rows.append(line)
        elif place in headings:
            layout.others.append(("column headings", line))
        elif line.filled:
            layout.others.append(("title" if place < first else "note", line))
    layout.others.sort(key=lambda other: other[1].number)
    return layout


def _is_ruling(line: Line, notation: Notation[Any]) -> bool:
    width = notation.shape[1] if notation.shape else None
    is_row_of_dashes = notation.count(line.filled) == len(line.filled) == width
    return bool(_RULING.fullmatch(line.text)) and not is_row_of_dashes


def _column_headings(lines: list[Line], notation: Notation[Any]) -> set[int]:
    places: set[int] = set()
    for place, line in enumerate(lines):
        # Below headings, 1 2 3 4 is the first row of a board of numbers.
        is_first_row = (
            place - 1 in places
            and notation.knows_most(line.filled)
            and len(line.filled) - len(lines[place - 1].filled) in (0, 1)
        )
        if are_column_headings(line.filled, notation) and not is_first_row:
            places.add(place)
    return places


def _is_remark(line: Line, notation: Notation[Any]) -> bool:
    return bool(_COMMENT.match(line.text)) and not _is_mostly_cells(line, notation)


def _is_mostly_cells(line: Line, notation: Notation[Any]) -> bool:
    """A heading and two marked corners do not count against a short row."""
    cells = line.filled
    left_corner = cells.index(cells[-1]) if cells else 0
    between = cells[left_corner + 1 : -1] if left_corner <= _MOST_CELLS_IN_HEADING else []
    return notation.knows_most(cells) or notation.knows_most(between)


def _is_ornament(line: Line, notation: Notation[Any]) -> bool:
    """Whether it is too short for a position's row, and shows no chip, as * * * is."""
    if not notation.shape or 2 * len(line.filled) > notation.shape[1]:
        return False
    return all(
        notation.knows(cell) and notation.read(cell) == notation.read("") for cell in line.filled
    )


def _leaves_spaces_blank(lines: list[Line], notation: Notation[Any]) -> bool:
    if not notation.shape:
        return False
    cells = [cell for line in lines for cell in line.cells if notation.knows(cell)]
    marked_empty = sum(notation.read(cell) == notation.read("") for cell in cells if cell)
    return marked_empty < min(cells.count(""), notation.shape[0] * notation.shape[1] / 4)


def _full_rows(lines: dict[int, Line], notation: Notation[Any]) -> set[int]:
    """The lines that are mostly cells, and those that look like a mistyped row."""
    candidates = {
        place: line
        for place, line in lines.items()
        if not (_is_remark(line, notation) or _is_ornament(line, notation))
    }
    sure = {place: line for place, line in candidates.items() if _is_mostly_cells(line, notation)}
    if notation.shape and len(sure) == notation.shape[0]:
        return set(sure)
    width = usual(len(line.filled) for line in (sure or candidates).values())
    places = {
        place
        for place, line in candidates.items()
        if (place in sure or _looks_like_a_row(line, width, notation))
        and not (_ROW_MADE_A_COMMENT.fullmatch(line.text) and len(line.filled) != width)
    }
    # With no cell in sight, the fault is best shown on the first of the usual lines.
    return places or {place for place, line in candidates.items() if len(line.filled) == width}


def _looks_like_a_row(line: Line, width: int, notation: Notation[Any]) -> bool:
    """Whether it is as long as a row, and does not read as a sentence."""
    cells = line.filled
    # A row may lack its two corners, or have a heading.
    if not max(width - 2, min(width, 2)) <= len(cells) <= width + 1:
        return False
    if notation.knows(cells[0]) and notation.knows(cells[-1]):
        return True
    unknown = [cell for cell in cells if not notation.knows(cell)]
    if line.is_spaced:
        return 2 * sum(bool(_WORD.fullmatch(cell)) for cell in unknown) < len(unknown)
    return not any(" " in cell for cell in unknown)


def _sparse_rows(lines: dict[int, Line], notation: Notation[Any]) -> set[int]:
    """The lines with a row heading, and those that hold nothing like a title."""
    assert notation.shape is not None
    height = notation.shape[0]
    places = {
        place
        for place, line in lines.items()
        if len(line.cells) > 1 and (notation.knows_most(line.filled) or not _holds_prose(line))
    }
    labels = {place: line.filled[0] for place, line in lines.items() if line.filled}
    for first in labels:
        run = range(first, first + height)
        if are_headings([labels.get(place, "") for place in run], notation):
            return (places & labels.keys()) | set(run)
    return places


def _holds_prose(line: Line) -> bool:
    return len(line.cells[0]) > _LONGEST_MARK or any(" " in cell for cell in line.cells)
