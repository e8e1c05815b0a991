"""Positions as people draw them, save them and paste them."""

import json
from pathlib import Path

import numpy as np
import pytest
from rich.console import Console

from seqsim.errors import InputError
from seqsim.games.display.board_picture import COLOURS, BoardPicture
from seqsim.games.rulebook import load_rules
from seqsim.games.sequence.position import DrawnChips, read_drawing
from tests.drawings import drawing

CLASSIC = load_rules()
ROWS = drawing(b="C5 D5", G="B2", r="H8").split()
CHIPS = DrawnChips({(4, 2): 0, (4, 3): 0, (1, 1): 1, (7, 7): 2}, frozenset({(1, 1)}))
EMPTY = "," * 9


def cells(no_chip):
    return [[no_chip if mark == "." else mark for mark in row] for row in ROWS]


def sheet(no_chip):
    return [",".join(row) for row in cells(no_chip)]


@pytest.mark.parametrize(
    "drawn",
    [
        ROWS,
        sheet(""),
        sheet("0"),
        [*sheet(""), EMPTY, "Blue to move" + EMPTY],
        ["Game 3" + EMPTY, EMPTY, *sheet("")],
        ["Tuesday", *sheet(""), "Blue to move"],
        ["* * *", *ROWS, "#"],
        ["2020-10-10", *ROWS, "by Greg", "b = blue, g = green"],
        ["```", *(f"{number}{row}" for number, row in enumerate(ROWS, 1)), "```"],
        [f"Row {number}: {row[:5]} {row[5:]}" for number, row in enumerate(ROWS, 1)],
        [row.replace("...", "…") for row in ROWS],
        [row.replace(".", "-") for row in ROWS],
        [row.replace(".", "0") for row in ROWS],
        [" ".join(row) for row in cells("–")],
        json.dumps(cells("")),
        json.dumps(cells(None), indent=2),
        json.dumps(ROWS),
        [
            "|" + "|".join("ABCDEFGHIJ") + "|",
            "|-" * 10 + "|",
            *(f"|{'|'.join(it)}|" for it in cells(" ")),
        ],
        ["# (b b b) is mine, (g g g) theirs", *ROWS],
        [f"Row {number}: {', '.join(row)}" for number, row in enumerate(ROWS, 1)],
        f"position = {cells(0)}",
        cells(None),
        tuple(map(tuple, cells(0))),
        np.array(cells(".")),
    ],
)
def test_every_way_of_drawing_gives_the_same_position(drawn):
    assert read_drawing(drawn, CLASSIC) == CHIPS


@pytest.mark.parametrize("escape", ["\x1b", "^[", "\\033", ""])
@pytest.mark.parametrize("colours", ["standard", "256", "truecolor"])
def test_a_pasted_screen_may_keep_its_colour_codes(colours, escape):
    console = Console(width=80, force_terminal=True, color_system=colours, no_color=False)
    chips = {cell: COLOURS[side] for cell, side in CHIPS.sides.items()}
    with console.capture() as shown:
        console.print("You are [red]red[/].", BoardPicture(CLASSIC.faces(), chips, CHIPS.locked))
    screen = "\x1b]0;seqsim\x07\x1b[2J\x1b(B" + shown.get().replace("\x1b", escape)
    Path("screen.txt").write_text(screen, encoding="utf-8")
    expected = CHIPS._replace(own_colour="red")
    assert read_drawing(Path("screen.txt"), CLASSIC) == read_drawing(screen, CLASSIC) == expected


@pytest.mark.parametrize(
    ("drawn", "cause"),
    [
        (["Ours", *ROWS[1:]], r"9 rows, and the board 10.*Left out line 1 \('Ours'\)"),
        ([*ROWS, "....b"], "11 rows"),
        ([*sheet(".")[:9], EMPTY], "9 rows"),
        ([*ROWS[:9], "...x......"], "Cell D10: 'x' is not a mark"),
        ([*sheet("")[:9], ",,blue,,,,,,,"], "Cell C10: 'blue' is not a mark"),
        ([*ROWS[:4], "..bb.....", *ROWS[5:]], "Row 5 has 9 cells"),
        (sheet("")[:8], r"Put \. in A1 and in J10"),
        (["Game 3", EMPTY, *sheet(""), EMPTY, "Blue to move"], r"Put \. in A1 and in J10"),
        ("", "0 rows"),
        (None, "^drawing must be"),
        ([1, 2], "^drawing must be"),
    ],
)
def test_a_faulty_drawing_is_refused_with_its_cause(drawn, cause):
    with pytest.raises(InputError, match=cause):
        read_drawing(drawn, CLASSIC)
