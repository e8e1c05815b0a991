"""Splits a text into lines of cells, in whichever way finds the most cells."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from math import inf
from statistics import multimode
from typing import Any, NamedTuple

from seqsim.engine.limits import MAX_BOARD_SIDE
from seqsim.errors import InputError
from seqsim.rules.grid.notation import Notation
from seqsim.rules.typography import straightened

# These bound the work that a wrong file can cause. Indented JSON has a line for every cell.
_MOST_LINES = 4 * MAX_BOARD_SIDE**2
_MOST_CELLS_IN_LINE = 3 * MAX_BOARD_SIDE

_SEPARATORS = (",", ";", "\t", "|", " ")
_BARS = str.maketrans("│┃║¦", "||||")
_ONE_QUOTED_CELL = re.compile(r'\A"([^"]*[,;][^"]*)"[,;]*\Z')
_IN_QUOTES = re.compile(r"""\A['"](.*)['"]\Z""")

_STRING = r""""(?:[^"\\\n]|\\.){0,200}+"|'(?:[^'\\\n]|\\.){0,200}+'"""
_COMMENT = r"(?<!\S)(?:#(?!#)|//).*"
_INNERMOST_LIST = rf"[\[(]((?:{_STRING}|{_COMMENT}|[^][()]){{0,2000}}+)[\])]"
_PROSE = rf"(?:(?<=\w )\([^][()\n]*+\)|(?!{_COMMENT})[^][()\n])++"
_LIST_PART = re.compile(rf"{_INNERMOST_LIST}|{_COMMENT}|{_PROSE}")
_LIST_ITEM = re.compile(rf"{_COMMENT}|({_STRING}|[^\s,;{{}}]+)")
_NO_VALUE = ("None", "null", "nan", "NaN")

_ROW_LABEL = re.compile(r"\s*+([^\W\d]*+ ?\d\d?[.:)]?(?=[\s|,;\"])|0?[1-9]\d?|[A-P](?=[\s:]))?:?")
_BETWEEN_MARKS = re.compile(r'[\s,;|"]+')


class Line(NamedTuple):
    """A line of the text, or one list in it."""

    number: int
    text: str
    cells: list[str]
    is_spaced: bool = True  # Whether spaces part its cells, as they part the words of a sentence.

    @property
    def filled(self) -> list[str]:
        """The cells that are not blank."""
        return [cell for cell in self.cells if cell]


def split_lines(text: str, notation: Notation[Any]) -> list[Line]:
    """The lines that are not blank, split at separators, as lists, or mark by mark."""
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip(" ")]
    if (count := sum(_is_filled(line) for _, line in lines)) > _MOST_LINES:
        raise InputError(
            f"A board has at most {MAX_BOARD_SIDE} rows, and this has {count:,} lines. "
            "Check that it is the right file."
        )
    # Only a position has empty rows, and a spreadsheet may save thousands of them.
    empty_until = _MOST_LINES if notation.shape else 0
    lines = [(number, line) for number, line in lines if number <= empty_until or _is_filled(line)]
    ways = [
        [
            Line(number, line, _cells(line, separator, notation), separator == " ")
            for number, line in lines
        ]
        for separator in _SEPARATORS
    ]
    ways.append(_as_lists(text, notation))
    if notation.shape:
        width = notation.shape[1]
        ways.append([Line(number, line, _marks(line, width, notation)) for number, line in lines])
    return max(ways, key=lambda way: _fit(way, notation))


def usual(counts: Iterable[int]) -> int:
    """The commonest count, or the largest of those that are as common."""
    return max(multimode(counts), default=0)


def _is_filled(line: str) -> bool:
    return bool(line.strip(',;\t|" '))


def _fit(lines: list[Line], notation: Notation[Any]) -> tuple[int, int, int]:
    # In a position, the blanks of a full row are cells too, and the dashes of a ruling are not.
    width = notation.shape[1] if notation.shape else inf
    rows = [
        line.cells if len(line.cells) >= width else line.filled
        for line in lines
        if len(line.filled) < 2 * width
    ]
    in_rows = sum(notation.count(row) for row in rows if notation.knows_most(row))
    anywhere = 0 if in_rows else sum(map(notation.count, rows))
    return in_rows, anywhere, usual(len(line.filled) for line in lines if line.filled)


def _cells(line: str, separator: str, notation: Notation[Any]) -> list[str]:
    # A spreadsheet that did not know the separator saves each row as one cell.
    line = _ONE_QUOTED_CELL.sub(r"\1", line).translate(_BARS)
    if separator == " ":
        line = " ".join(word for word in line.split() if word != "|")
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        cells = [line]
    return [_unquoted(cell.strip(), notation) for cell in cells[:_MOST_CELLS_IN_LINE]]


def _unquoted(cell: str, notation: Notation[Any]) -> str:
    quoted = _IN_QUOTES.match(straightened(cell))
    return quoted[1] if quoted and not notation.knows(cell) else cell


def _as_lists(text: str, notation: Notation[Any]) -> list[Line]:
    """Each innermost list of JSON or Python as a line, among the text around them."""
    lines: list[Line] = []
    lists: list[Line] = []
    number, counted_to = 1, 0
    text = straightened(text)
    for part in _LIST_PART.finditer(text):
        number += text.count("\n", counted_to, part.start())
        counted_to = part.start()
        is_comment = part[0].startswith(("#", "//"))
        cells = part[0].split() if is_comment else list(_items(part[1] or part[0]))
        if cells:
            lines.append(Line(number, part[0], cells[:_MOST_CELLS_IN_LINE], not part[1]))
            lists += lines[-1:] if part[1] else []
        if len(lines) > _MOST_LINES:
            return []
    if any(notation.knows_most(each.cells) for each in lists):
        return lines
    if not lists:
        return []
    # A list of texts holds a row in each.
    texts = max(lists, key=lambda each: len(each.cells))
    rows = split_lines(re.sub(r"[][()]", " ", "\n".join(texts.cells)), notation)
    if not any(len(row.cells) > 1 for row in rows):
        return []
    at = lines.index(texts)
    return [*lines[:at], *(row._replace(number=texts.number) for row in rows), *lines[at + 1 :]]


def _items(listing: str) -> Iterator[str]:
    for item in filter(None, _LIST_ITEM.findall(listing)):
        value = "" if item in _NO_VALUE else _IN_QUOTES.sub(r"\1", item)
        with suppress(ValueError):
            value = json.loads('"' + value.replace("\\'", "'") + '"')  # Undoes escapes.
        yield value.strip()


def _marks(line: str, width: int, notation: Notation[Any]) -> list[str]:
    """The cells of a line of a position, whose marks need nothing between them."""
    line = line.translate(_BARS).replace("…", "...")
    words = [word for word in _BETWEEN_MARKS.split(line) if word]
    if len(words) >= width - 2 or len(re.split("[,;|\t]", line)) >= width:
        return words[:_MOST_CELLS_IN_LINE]
    label = _ROW_LABEL.match(line.lstrip('|"'))
    assert label is not None  # Every part of it is optional.
    runs = _BETWEEN_MARKS.split(label.string[label.end() :])
    if any(_is_prose(run, notation) for run in runs):
        return words
    marks = [mark for run in runs for mark in ([run] if run == "**" else run)]
    return [*filter(None, [label[1]]), *marks][:_MOST_CELLS_IN_LINE]


def _is_prose(run: str, notation: Notation[Any]) -> bool:
    """Whether it is a word or a number, and not marks with a slip among them."""
    signs = run.replace("0", "")
    letters = [sign for sign in signs if sign.isalnum()]
    return 2 * len(letters) >= len(signs) and notation.count(letters) < len(letters)
