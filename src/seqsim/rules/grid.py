"""The one reader of boards and positions. It splits a text, and drops what is no row."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from statistics import multimode
from typing import Any, Generic, TypeVar

from seqsim.engine.limits import MAX_BOARD_SIDE
from seqsim.errors import InputError, blaming
from seqsim.rules.cards import cell_name
from seqsim.rules.model import Remarks
from seqsim.rules.text import as_shown, quoted, straightened
from seqsim.wording import counted, listed

Value = TypeVar("Value")
Rows = list[list[str]]

# These bound the work that a wrong file can cause. Indented JSON has a line for every cell.
_MOST_LINES, _MOST_CELLS = 4 * MAX_BOARD_SIDE**2, 3 * MAX_BOARD_SIDE
_MOST_LINES_LISTED = 5
_BARS = str.maketrans("│┃║¦", "||||")
_RULING = re.compile(r"(?=.*[-=_~─━═]{2})[-=_~+|:\s\u2500-\u257f]*+|\s*```\w*\s*")
_MARKDOWN_RULING = re.compile(r"\|(:?-+:?\|)+")
_COMMENT = re.compile(r"(?:^|(?<=[\s,\]]))(#(?![#,\]])|//).*", re.MULTILINE)
_HEADED_CELL = re.compile(r"(\D*\d+[.:)]) +(\S+)")
_LIST = re.compile(r"[\[({][^][(){}]{1,2000}+[\])}]")
_STRING = re.compile(r"\"[^\"\n]*+\"|'[^'\n]*+'")
_NO_VALUE = ("None", "null", "nan", "NaN")
_LABEL = re.compile(r"(.*?)(?:0*(\d{1,4})(?:\.0|ST|ND|RD|TH)?|([A-Z]))[.:)]?", re.IGNORECASE)


class MisplacedCardError(InputError):
    """A cell names a card of the deck that can have no space."""


class Notation(Generic[Value]):
    """What a grid's cells may hold. A position has its board's `shape`, and may leave any blank."""

    def __init__(self, read: Callable[[str], Value], shape: tuple[int, int] | None = None) -> None:
        self.read, self.shape, self.knows = read, shape, cache(self._knows)

    def _knows(self, text: str) -> bool:
        with suppress(InputError):
            self.read(text)
            return True
        return False

    def knows_most(self, texts: Sequence[str]) -> bool:
        """Whether over half of the texts are cells."""
        return 2 * sum(map(self.knows, texts)) > len(texts)


@dataclass(frozen=True, eq=False)
class _Line:
    number: int
    text: str
    cells: list[str]
    is_spaced: bool  # Whether spaces part its cells, as they part the words of a sentence.

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def holds_cells(self, notation: Notation[Any]) -> bool:
        cells = self.cells if self.text.strip(" ,") else []
        return len(cells) > 2 and notation.knows_most(cells)


def read_grid(
    text: str, notation: Notation[Value]
) -> tuple[tuple[tuple[Value, ...], ...], Remarks]:
    """The cells in a text, and an account of all else that it held."""
    lines = _lines(straightened(as_shown(text)).translate(_BARS), notation)
    headings, blanks_count = _column_headings(lines, notation), _blanks_count(lines, notation)
    found = _rows(
        [it for it in lines if it not in headings and (it.filled or blanks_count)], notation
    )
    others = [line for line in lines if line.filled and line not in found]
    try:
        rows, labels = _without_row_headings([line.cells for line in found], notation)
        if notation.shape and blanks_count and rows:
            is_above = {line.number < found[0].number for line in others}
            rows = _placed(rows, notation.shape, is_above, bool(labels))
        else:
            rows = _squared_off(rows)
        cells = read_cells(rows, notation)
    except InputError as error:
        raise InputError(" ".join([str(error), *_left_out(others)])) from None
    account = _left_out(others)
    if labels:
        account.append(f"Left out the row headings {labels[0]} to {labels[-1]}.")
    if mark := _corner_mark(rows, notation):
        account.append(f"Took {quoted(mark)} in the four corners for free spaces.")
    doubtful = [
        line
        for line in others
        if not (labels and line in headings)
        and (any(map(notation.knows, line.filled)) or len(line.filled) == len(cells[0]))
    ]
    doubts = [f"{each} Check that the board is whole." for each in _left_out(doubtful)]
    return cells, Remarks(tuple(account), tuple(doubts))


def read_cells(
    given: Iterable[Iterable[object]], notation: Notation[Value]
) -> tuple[tuple[Value, ...], ...]:
    """What each cell holds."""
    rows = as_texts(given)
    _check_shape(rows, notation.shape)
    has_marked_corners = _corner_mark(rows, notation) is not None

    def read(row: int, column: int) -> Value:
        text, name = rows[row][column], cell_name(row, column)
        in_corner = row in (0, len(rows) - 1) and column in (0, len(rows[row]) - 1)
        # A spreadsheet pads a short row with empty cells, which must not pass for free spaces.
        if not (text.strip() or in_corner or notation.shape):
            raise InputError(f"Cell {name} is empty. Fill it in: only a corner may be left blank.")
        with blaming(f"Cell {name}"):
            return notation.read("" if in_corner and has_marked_corners else text)

    return tuple(
        tuple(read(row, column) for column in range(len(cells))) for row, cells in enumerate(rows)
    )


def as_texts(rows: Iterable[Iterable[object]]) -> Rows:
    """Python's values as they would be typed. None and NaN are blank."""
    return [["" if cell is None or cell != cell else str(cell) for cell in row] for row in rows]


def _lines(text: str, notation: Notation[Any]) -> list[_Line]:
    """The innermost lists of a text, or its strings, if those are rows; or else its lines."""
    if (count := len(re.findall(r'^.*[^\s,;|"]', text, re.MULTILINE))) > _MOST_LINES:
        raise InputError(
            f"A board has at most {MAX_BOARD_SIDE} rows, and this has {count:,} lines. "
            "Check that it is the right file."
        )
    code = _COMMENT.sub("", text)
    for pattern in (_LIST, _STRING):
        parts = list(pattern.finditer(code))[:_MOST_LINES]
        lines = [_line(code.count("\n", 0, it.start()) + 1, it[0][1:-1], notation) for it in parts]
        rest = (_line(0, it, notation) for it in pattern.sub("\n", code).split("\n")[:_MOST_LINES])
        if sum(it.holds_cells(notation) for it in lines) > 1 and not any(
            it.holds_cells(notation) for it in rest
        ):
            return [line for line in lines if len(line.cells) > 1]
    numbered = enumerate(_MARKDOWN_RULING.sub("", text).split("\n")[: 2 * _MOST_LINES], 1)
    lines = [_line(number, line, notation) for number, line in numbered if line.strip(" ")]
    width = notation.shape and notation.shape[1]  # A row of a position may be all dashes.
    return [
        it
        for it in lines
        if not _RULING.fullmatch(it.text) or sum(map(notation.knows, it.filled)) == width
    ]


def _line(number: int, text: str, notation: Notation[Any]) -> _Line:
    plain = text.replace("\n", " ")
    plain = plain[1:-1] if plain[:1] == plain[-1:] == "|" else plain
    separator = next((sign for sign in "\t;|," if plain.count(sign) > (" " in plain)), " ")
    cells: list[str] = []
    for cell in _split(plain, separator):
        words = cell.split()  # Bars may stand only round a row.
        if not cells and (headed := _HEADED_CELL.fullmatch(cell)):
            cells += headed.groups()
            continue
        cells += words if len(words) > 2 and notation.knows_most(words) else [cell]
    if notation.shape and len(cells) < notation.shape[1] - 2:
        cells = _marks("".join(cells), notation.shape[1], notation) or cells
    return _Line(number, text, cells[:_MOST_CELLS], separator == " ")


def _split(text: str, separator: str) -> list[str]:
    text = " ".join(text.split()) if separator == " " else text
    try:
        cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return [text]
    return [_unquoted(cell.strip(" ,|[]{}")) for cell in cells[:_MOST_CELLS]]


def _unquoted(cell: str) -> str:
    bare = cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] in "'\"" else cell
    with suppress(ValueError):
        bare = json.loads(f'"{bare}"')  # Undoes escapes.
    return "" if bare in _NO_VALUE else bare.strip()


def _marks(text: str, width: int, notation: Notation[Any]) -> list[str]:
    """The row of a position whose marks have nothing between them, after any heading."""
    marks = list(text.replace("…", "...").replace(" ", ""))
    label, row = "".join(marks[:-width]), marks[-width:]
    if all(map(notation.knows, marks)):
        return marks
    is_row = sum(map(notation.knows, row)) >= width - 1 and (not label or _LABEL.fullmatch(label))
    return [*filter(None, [label]), *row] if is_row else []


def _count(labels: Sequence[str]) -> bool:
    """Whether these are 1, 2, 3 or A, B, C or the like, each after the same text if any."""
    found = [_LABEL.fullmatch(label.upper()[:_MOST_CELLS]) for label in labels]
    places = [((it[1], not it[2]), int(it[2]) if it[2] else ord(it[3])) for it in found if it]
    steps = {(text, (place - before) % 10) for (_, before), (text, place) in pairwise(places)}
    return len(places) == len(labels) > 1 and steps in ({(places[0][0], 1)}, {(places[0][0], 9)})


def _are_headings(labels: Sequence[str], notation: Notation[Any]) -> bool:
    return _count(labels) and not all(map(notation.knows, labels))


def _column_headings(lines: list[_Line], notation: Notation[Any]) -> list[_Line]:
    """The first label may stand over the row headings. Below such a line, 1 2 3 4 is a row."""
    found: list[_Line] = []
    for before, line in zip([None, *lines], lines, strict=False):
        is_first_row = before in found and notation.knows_most(line.filled)
        if not is_first_row and any(_are_headings(line.filled[at:], notation) for at in (0, 1)):
            found.append(line)
    return found


def _blanks_count(lines: list[_Line], notation: Notation[Any]) -> bool:
    """Whether it is a position whose empty spaces are left blank, so that a row can be too."""
    if not notation.shape:
        return False
    cells = [cell for line in lines for cell in line.cells if notation.knows(cell)]
    marked = sum(notation.read(cell) == notation.read("") for cell in cells if cell)
    return marked < min(cells.count(""), notation.shape[0] * notation.shape[1] / 4)


def _rows(lines: list[_Line], notation: Notation[Any]) -> list[_Line]:
    """From the first line that is a row to the last, but for comments."""
    width = _usual(len(it.filled) for it in lines if notation.knows_most(it.filled))
    lines = [line for line in lines if not _is_comment(line, width, notation)]
    if not notation.shape:
        rows = [line for line in lines if _is_row_of_cards(line, width, notation)] or lines
        return rows and lines[lines.index(rows[0]) : lines.index(rows[-1]) + 1]
    height, width = notation.shape
    for start in range(len(lines) - height + 1):
        if _are_headings(
            [(it.filled or [""])[0] for it in lines[start : start + height]], notation
        ):
            return lines[start : start + height]
    rows = [line for line in lines if _is_row_of_marks(line, width, notation)]
    return rows and lines[lines.index(rows[0]) : lines.index(rows[-1]) + 1]


def _is_comment(line: _Line, width: int, notation: Notation[Any]) -> bool:
    """A row may start with # too, as the mark of a corner."""
    if not _COMMENT.match(line.text.strip()):
        return False
    cells = line.filled
    is_marked = len(cells) == width or cells[0] == cells[-1] or not line.is_spaced
    return not (
        len(cells) > 1
        and is_marked
        and notation.knows_most(cells[1:-1])
        and notation.knows(cells[1])
    )


def _is_row_of_cards(line: _Line, width: int, notation: Notation[Any]) -> bool:
    """Whether it is mostly cards, or is as long as a row and does not read as a sentence."""
    cells = line.filled
    if (
        not any(notation.knows(it) and it.strip("*") and it.lower() != "free" for it in cells)
        and len(cells) < width - 2
    ):
        return False  # Such as the legend "** = free".
    corner = cells.index(cells[-1])  # A heading and two marked corners may outnumber the cards.
    if notation.knows_most(cells) or (corner < 3 and notation.knows_most(cells[corner + 1 : -1])):
        return True
    is_sentence = line.is_spaced or any(" " in cell for cell in cells)
    has_ends = notation.knows(cells[0]) and notation.knows(cells[-1])
    return max(width - 2, 2) <= len(cells) <= width + 1 and (has_ends or not is_sentence)


def _is_row_of_marks(line: _Line, width: int, notation: Notation[Any]) -> bool:
    """Neither words in a sheet's first cell, nor an ornament such as * * *."""
    cells = line.cells
    if not notation.knows_most(cells) or any(" " in cell for cell in cells):
        return False
    has_chip = any(notation.knows(it) and notation.read(it) != notation.read("") for it in cells)
    return has_chip or (2 * len(cells) > width and (len(cells[0]) < 3 or len(line.filled) > 2))


def _without_row_headings(rows: Rows, notation: Notation[Any]) -> tuple[Rows, list[str]]:
    flush = _without_left_margin(rows)
    for size in (1, 2):  # Between spaces, "Row 1" is two cells.
        labels = [" ".join(row[:size]) for row in flush]
        if _are_headings(labels, notation) and not (size == 2 and notation.knows(flush[0][0])):
            # They may stand on the right too.
            is_twice = [row[_end(row) - 1] for row in flush] == labels and _end(flush[0]) > size
            return [row[size : _end(row) - 1 if is_twice else None] for row in flush], labels
    labels = [row[0] if row else "" for row in flush]
    if _count(labels[1:]) and not labels[0] and _count(flush[0][1:]):
        raise InputError(
            "The first row and column could be headings or part of the board. "
            "Remove them if they are headings, or else fill in A1."
        )
    return rows, []


def _usual(counts: Iterable[int]) -> int:
    return max(multimode(counts), default=0)


def _end(row: list[str]) -> int:
    return max((column for column, cell in enumerate(row, 1) if cell), default=0)


def _without_left_margin(rows: Rows) -> Rows:
    margin = min((column for row in rows for column, cell in enumerate(row) if cell), default=0)
    return [row[margin:] for row in rows]


def _squared_off(rows: Rows) -> Rows:
    """Drops the empty margins, and restores blank corners that a row's end lost."""
    if not (rows := _without_left_margin(rows)):
        return rows
    width = _usual(map(_end, rows[1:-1])) or max(map(_end, rows))
    rows = [row[: max(width, _end(row))] for row in rows]
    top, bottom = rows[0], rows[-1]
    for row in (top, bottom):
        if len(row) == width - 1 and row[:1] == [""]:
            row.append("")
    if len(top) == len(bottom) == width - 2 and all(top + bottom):  # Between spaces, both are lost.
        return [["", *top, ""], *rows[1:-1], ["", *bottom, ""]]
    return rows


def _placed(rows: Rows, shape: tuple[int, int], is_above: set[bool], is_headed: bool) -> Rows:
    """The position within rows whose blank cells may be spaces or margins."""
    (height, width), longest = shape, max(map(len, rows))
    # Spare empty rows part it from the text above or below it, if there is just one of those.
    expected = None if len(is_above) != 1 else len(rows) - height if True in is_above else 0
    top = _start(list(map(any, rows)), height, expected)
    columns = [any(any(row[at : at + 1]) for row in rows) for at in range(longest)]
    left = _start(columns, width, 0 if is_headed else None)
    if top is None or left is None:
        raise InputError(
            f"Its empty cells do not show where the board of {height} by {width} lies, since a "
            f"spreadsheet may add or drop them at the edges. Put . in A1 and in "
            f"{cell_name(height - 1, width - 1)}, or in every space with no chip."
        )
    return [(row + [""] * longest)[left : left + width] for row in rows[top : top + height]]


def _start(filled: list[bool], size: int, expected: int | None) -> int | None:
    """Where a run of this size that holds all that is filled begins, if that is not in doubt."""
    places = range(len(filled) - size + 1)
    starts = [start for start in places if sum(filled[start : start + size]) == sum(filled)]
    if expected in starts:
        return expected
    return starts[0] if len(starts) == 1 or (starts and not any(filled)) else None


def _corner_mark(rows: Rows, notation: Notation[Any]) -> str | None:
    """The mark that the four corners alone hold, if it is no card. It can only mean free."""
    mark = rows[0][0]
    is_in_all = {rows[row][column].casefold() for row in (0, -1) for column in (0, -1)} == {
        mark.casefold()
    }
    if is_in_all and notation.knows("") and sum(row.count(mark) for row in rows) <= 4:
        try:
            notation.read(mark)
        except InputError as error:
            return None if isinstance(error, MisplacedCardError) else mark
    return None


def _check_shape(rows: Rows, shape: tuple[int, int] | None) -> None:
    if shape and len(rows) != shape[0]:
        raise InputError(
            f"The drawing has {counted(len(rows), 'row')}, and the board {shape[0]}. "
            f"Draw each row as {shape[1]} marks on a line of its own."
        )
    if not any(rows):
        raise InputError("There is no board here. Give one row of the board on each line.")
    width = shape[1] if shape else _usual(map(len, rows))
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
                f"Give every row {width} cells, and start any note with '# '."
            )


def _left_out(lines: list[_Line]) -> list[str]:
    parts = [f"line {line.number} ({quoted(line.text)})" for line in lines[:_MOST_LINES_LISTED]]
    if more := len(lines) - len(parts):
        parts.append(counted(more, "more line"))
    return [f"Left out {listed(parts)}."] if parts else []
