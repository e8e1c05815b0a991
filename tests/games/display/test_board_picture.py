import random

import pytest
from rich.console import Console

from seqsim.errors import InputError
from seqsim.games.display.board_picture import COLOURS, BoardPicture, read_picture
from seqsim.games.rulebook import load_rules


def printed(picture, width=80):
    console = Console(width=width, color_system=None)
    with console.capture() as shown:
        console.print(picture)
    return shown.get()


def test_names_that_are_cut_short_still_differ():
    shown = printed(BoardPicture(load_rules("states").faces()))
    names = {name for line in shown.splitlines()[1:] for name in line.split()[1:]}
    assert len(names) == 50 and {"Ala", "Als"} <= names


@pytest.mark.parametrize("width", [60, 80, 120, 200])
@pytest.mark.parametrize("edition", ["classic", "kids", "states", "travel", "numbers"])
def test_a_printed_picture_reads_back(edition, width):
    faces, chance = load_rules(edition).faces(), random.Random(width)
    rows = ["".join(chance.choices("....bgryBGRY", k=len(row))) for row in faces]
    marks = {(r, c): mark for r, row in enumerate(rows) for c, mark in enumerate(row)}
    colour_of = {colour[0]: colour for colour in COLOURS}
    picture = BoardPicture(
        faces,
        {cell: colour_of[mark.lower()] for cell, mark in marks.items() if mark != "."},
        frozenset(cell for cell, mark in marks.items() if mark.isupper()),
        {cell: chance.choice(["()", "[]"]) for cell in chance.sample(sorted(marks), 12)},
    )
    assert read_picture(f"A title\n{printed(picture, width)}Your move:", faces) == rows


def test_a_damaged_or_doubled_picture_is_refused():
    faces = load_rules().faces()
    shown = printed(BoardPicture(faces))
    with pytest.raises(InputError, match="Row 2 of the board is missing, or cannot be read"):
        read_picture(shown.replace("6♣  ", "6♣ x", 1), faces)
    with pytest.raises(InputError, match="Keep one board"):
        read_picture(shown * 2, faces)
