"""Reads the chips of a position from a drawing."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from seqsim.errors import InputError
from seqsim.games.display.board_picture import COLOURS, Cell, read_picture
from seqsim.games.sequence.play.limits import MAX_GOAL
from seqsim.games.sequence.rules import SequenceRules
from seqsim.rules.grid import Notation, read_cells, read_grid
from seqsim.rules.python_values import is_list_of, plain, wrong_type
from seqsim.rules.text import DASHES, as_shown, blaming, quoted, read_file

_LETTERS = [colour[0] for colour in COLOURS]
_NO_CHIP = {*".·•∙-_*#0", *DASHES, "", "**", "##", "0.0", "0,0", "free"}
_OWN_COLOUR = re.compile(rf"You are ({'|'.join(COLOURS)})\.")  # The top of a pasted screen.
_OWN_GOAL = re.compile(rf"({'|'.join(COLOURS)}) \d of ([1-{MAX_GOAL}])\b")
_LONGEST_DRAWING = 100_000


class DrawnChips(NamedTuple):
    """What a drawing shows."""

    sides: dict[Cell, int]  # The side on each covered cell.
    locked: frozenset[Cell]
    own_colour: str | None = None  # A pasted screen says whose it is, and any goals that differ.
    goals: tuple[tuple[str, int], ...] = ()


def read_drawing(drawing: object, rules: SequenceRules) -> DrawnChips:
    """Reads a text, a file, a list of rows or a list of lists.

    `.` is empty, `b` a blue chip and `B` a locked one. A board that seqsim printed will do too.
    """
    notation = Notation(_read_mark, (len(rules.board), len(rules.board[0])))
    if isinstance(drawing, os.PathLike):
        text = read_file(Path(drawing))
        with blaming(drawing):
            return read_drawing(text, rules)
    rows = plain(drawing, "drawing")
    if is_list_of(list, rows):
        return _chips(read_cells(rows, notation))
    text = "\n".join(rows) if is_list_of(str, rows) else rows
    if not isinstance(text, str):
        raise wrong_type("drawing", "text, a list of rows, a list of lists or a Path", drawing)
    if len(text) > _LONGEST_DRAWING:
        raise InputError("That is too long to be a drawing of a board. Keep the board alone.")
    text = as_shown(text)
    marks = read_picture(text, rules.faces()) or read_grid(text, notation)[0]
    named = _OWN_COLOUR.search(text)
    if not named:
        return _chips(marks)
    goals = tuple((colour, int(goal)) for colour, goal in _OWN_GOAL.findall(text))
    return _chips(marks)._replace(own_colour=named[1], goals=goals)


def _read_mark(text: str) -> str:
    mark = text.strip()
    if mark.lower() in _LETTERS:
        return mark
    if mark.lower() in _NO_CHIP:
        return "."
    raise InputError(
        f"{quoted(mark)} is not a mark. Write . for no chip, b, g, r or y for a chip, "
        "and a capital for a locked one."
    )


def _chips(rows: Sequence[Sequence[str]]) -> DrawnChips:
    marks = {
        (row, column): mark
        for row, cells in enumerate(rows)
        for column, mark in enumerate(cells)
        if mark != "."
    }
    sides = {cell: _LETTERS.index(mark.lower()) for cell, mark in marks.items()}
    return DrawnChips(sides, frozenset(cell for cell, mark in marks.items() if mark.isupper()))
