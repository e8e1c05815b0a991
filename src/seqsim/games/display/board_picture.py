"""A board for the terminal. Colour only repeats what the letters say."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from rich.cells import cell_len, set_cell_size
from rich.console import Console, ConsoleOptions
from rich.text import Text

from seqsim.errors import InputError
from seqsim.rules.cards import column_name

Cell = tuple[int, int]

COLOURS = ("blue", "green", "red", "yellow")
# Chosen to differ in brightness too. A locked chip is the stronger shade.
_LOOSE = {"blue": "color(153)", "green": "color(157)", "red": "color(217)", "yellow": "color(229)"}
_LOCKED = {"blue": "color(26)", "green": "color(28)", "red": "color(160)", "yellow": "color(136)"}
_MARGIN = 3
_AROUND_FACE = 4  # Two marks, a chip and a space.
_PADDING = r"[\s()\[\]]*+"
_CHIP = rf"(?:\s*+((?i:{'|'.join(colour[0] for colour in COLOURS)})))?"


def colour_name(colour: str) -> Text:
    """A side's colour as a word in that colour."""
    return Text.assemble((colour, f"bold {colour}"))


def _shortened(faces: Iterable[str], width: int) -> dict[str, str]:
    """Each face cut to a width. Where two would look alike, the longer ends in a later letter."""
    short: dict[str, str] = {}
    for face in sorted(set(faces), key=lambda face: (cell_len(face), face)):
        cuts = [face[: width - 1] + letter for letter in face[width - 1 :]]
        unused = (cut for cut in cuts if cut not in short.values() and cell_len(cut) <= width)
        short[face] = face if cell_len(face) <= width else next(unused, set_cell_size(face, width))
    return short


@dataclass
class BoardPicture:
    """Faces with chips on them: `b` for a blue chip, `B` for a locked one."""

    faces: Sequence[Sequence[str]]
    chips: Mapping[Cell, str] = field(default_factory=dict)  # The colour on each covered cell.
    locked: frozenset[Cell] = frozenset()
    marks: Mapping[Cell, str] = field(default_factory=dict)  # Two characters to stand round a cell.

    def __rich_console__(self, _console: Console, options: ConsoleOptions) -> Iterator[Text]:
        room = (options.max_width - _MARGIN) // len(self.faces[0])
        widest = max(cell_len(face) for row in self.faces for face in row)
        width = max(min(widest, room - _AROUND_FACE), min(widest, 3))
        is_tight = width + _AROUND_FACE > room
        cell_width = width + (2 if is_tight else _AROUND_FACE)
        letters = (column_name(column).center(cell_width) for column in range(len(self.faces[0])))
        yield Text(" " * _MARGIN + "".join(letters), style="dim", no_wrap=True, overflow="crop")
        short = _shortened((face for row in self.faces for face in row), width)
        for row, faces in enumerate(self.faces):
            line = Text.assemble((f"{row + 1:>2} ", "dim"), no_wrap=True, overflow="crop")
            for column, face in enumerate(faces):
                line.append(self._cell((row, column), short[face], width, is_tight))
            yield line

    def _cell(self, cell: Cell, face: str, width: int, is_tight: bool) -> Text:
        opening, closing = tuple(self.marks.get(cell, "  "))
        shown = " " * (width - cell_len(face)) + face
        chip, style = " ", "bold" if cell in self.marks else ""
        if colour := self.chips.get(cell):
            is_locked = cell in self.locked
            chip = colour[0].upper() if is_locked else colour[0]
            style = (
                f"bold color(231) on {_LOCKED[colour]}"
                if is_locked
                else f"color(16) on {_LOOSE[colour]}"
            )
        if is_tight:
            return Text.assemble((opening, "bold"), (shown + chip, style))
        return Text.assemble((opening, "bold"), (f"{shown} {chip}", style), (closing, "bold"))


def read_picture(text: str, faces: Sequence[Sequence[str]]) -> list[str]:
    """A letter or a dot for each cell of a printed picture, by rows; nothing if there is none."""
    # Phones put a variation selector after a suit symbol.
    lines = re.sub("[\ufe0e\ufe0f]", "", text).splitlines()
    names = [face for row in faces for face in row]
    rows = max(
        (
            _rows_shown(lines, faces, _shortened(names, width))
            for width in range(max(map(cell_len, names)), 0, -1)
        ),
        key=lambda rows: sum(map(bool, rows)),
    )
    if not any(rows):
        return []
    for number, copies in enumerate(rows, 1):
        if not copies:
            raise InputError(
                f"Row {number} of the board is missing, or cannot be read. Keep its number and its "
                "cards, and write b, g, r or y after a card for a chip."
            )
        if len(copies) > 1:
            raise InputError(f"Row {number} of the board is there twice. Keep one board only.")
    return [marks for (marks,) in rows]


def _rows_shown(
    lines: Sequence[str], faces: Sequence[Sequence[str]], short: Mapping[str, str]
) -> list[list[str]]:
    """For each row, the chips on every line that shows it with its faces spelt so."""
    rows = []
    for number, row in enumerate(faces, 1):
        cells = "".join(_PADDING + re.escape(short[face].strip()) + _CHIP for face in row)
        matches = map(re.compile(rf"\s*+{number}{cells}{_PADDING}").fullmatch, lines)
        rows.append(["".join(match.groups(".")) for match in matches if match])
    return rows
