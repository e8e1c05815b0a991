"""Boards as spreadsheets save them and people type them."""

import json
import re

import numpy as np
import polars as pl
import pytest

from seqsim.errors import InputError
from seqsim.games.rulebook import describe, load_rules
from seqsim.rules.cards import card_face
from seqsim.rules.grid import Notation, read_grid

CLASSIC = load_rules()
READ_CELL = CLASSIC.cell_reader(CLASSIC.model_dump())
SPELLINGS = {
    "plain": str,
    "lower": str.lower,
    "symbols": card_face,
    "suit first": lambda card: card[-1] + card[:-1].replace("10", "T"),
    "FREE": lambda card: card.replace("**", "FREE"),
    "star": lambda card: card.replace("**", "*"),
    "blank": lambda card: card.replace("**", ""),
}
FRAMES = {
    "bare": lambda rows: rows,
    "title": lambda rows: [["The board from our old box"], [], *rows, [""] * 10, ["By Zoë"]],
    "padded title": lambda rows: [["Board", *[""] * 9], *rows],
    "margins": lambda rows: [["", *row, "", ""] for row in rows],
    "letters": lambda rows: [list("ABCDEFGHIJ"), *rows],
    "headings": lambda rows: [
        ["Mine"],
        ["", *"ABCDEFGHIJ"],
        *([str(number), *row] for number, row in enumerate(rows, 1)),
    ],
    "headings from 0": lambda rows: [
        ["row", *"0123456789"],
        *([str(number), *row] for number, row in enumerate(rows)),
    ],
}


def parse_grid(text, read_cell):
    return read_grid(text, Notation(read_cell))[0]


def typed(rows, separator=","):
    return "\n".join(separator.join(row) for row in rows)


def classic_with(row, column, *cells):
    rows = [list(row) for row in CLASSIC.board]
    rows[row][column : column + 1] = cells
    return typed(rows)


def read_roll(text):
    if text not in map(str, range(2, 13)):
        raise InputError("Not a roll.")
    return int(text)


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_way_of_typing_a_board_gives_the_same_board(spelling, frame):
    rows = FRAMES[frame]([list(map(SPELLINGS[spelling], row)) for row in CLASSIC.board])
    for separator in (",", "; ", "\t", " | ", "  "):
        assert parse_grid(typed(rows, separator), READ_CELL) == CLASSIC.board


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (classic_with(3, 9), "J4 is missing"),
        (classic_with(0, 4), "J1 is missing"),
        (classic_with(3, 9, ""), "J4 is empty"),
        (classic_with(3, 2, ""), "C4 is empty"),
        (classic_with(3, 2, "7H", "8H"), "K4 is one too many"),
        (classic_with(3, 2, "jd"), "C4: JD is a Jack"),
        (classic_with(9, 1, "11H"), "B10: The deck has no card '11H'"),
        (typed([*CLASSIC.board[:9], ["Ant"] * 10]), "A10: The deck has no card 'Ant'"),
        (typed([*CLASSIC.board[:9], ["**", "AD"]]), "C10 is missing"),
        (typed([["Ant"] * 5] * 5), "A1: The deck has no card 'Ant'"),
        (typed([["7H"] * 17] * 5), "at most 16"),
        (typed([["7H"] * 500] * 5), "at most 16"),
        (typed([["7H"] * 5] * 500), "at most 16"),
        (" \n,,,\n", "no board"),
    ],
    ids=lambda text: text[:20],
)
def test_a_faulty_board_is_refused_by_cell(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_grid(text, READ_CELL)


@pytest.mark.parametrize(
    "text",
    [
        "2,3,4\n3,4,5\n4,5,6",
        ",1,2,3\n1,2,3,4\n2,3,4,5\n3,4,5,6",
        "| |A|B|C|\n|--|--|--|--|\n|1|2|3|4|\n|2|3|4|5|\n|3|4|5|6|",
    ],
)
def test_a_board_of_numbers_is_told_from_its_headings(text):
    assert parse_grid(text, read_roll) == ((2, 3, 4), (3, 4, 5), (4, 5, 6))


def rows_of(edition):
    return [list(map(str, row)) for row in load_rules(edition).board]


def cornered(mark, edition="classic"):
    return [[mark if card == "**" else card for card in row] for row in rows_of(edition)]


def loaded(text, edition="classic"):
    return load_rules(edition, text + "\n")


@pytest.mark.parametrize("separator", [",", " ", "\t"])
@pytest.mark.parametrize("edition", ["classic", "kids", "numbers"])
@pytest.mark.parametrize(
    "mark", ["##", "#", "XX", "X", "F", "W", "jk", "Joker", "__", "--", "0", "//"]
)
def test_one_mark_in_the_four_corners_is_free(mark, edition, separator):
    rules = loaded(typed(cornered(mark, edition), separator), edition)
    assert rules == load_rules(edition)
    assert f"Took '{mark}' in the four corners for free spaces." in describe(rules)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (typed(cornered("JD")), "A1: JD is a Jack"),
        (classic_with(0, 0, "##"), "A1: The deck has no card '##'"),
        (classic_with(0, 0, "#").replace(",", " "), "A1: The deck has no card '#'"),
        (typed([cornered("#")[0][:4], *cornered("#")[1:]]), "E1 is missing"),
        (typed([["**", *["1X"] * 8, "**"], *CLASSIC.board[1:]], " "), "B1: .* '1X'"),
        (typed([["7H", "8H"], *CLASSIC.board]), "C1 is missing.* any note"),
        ("Ours\n" + classic_with(3, 9), r"J4 is missing.* Left out line 1 \('Ours'\)"),
    ],
    ids=lambda text: text[:20],
)
def test_a_row_that_holds_cards_is_never_lost(text, cause):
    with pytest.raises(InputError, match=cause):
        loaded(text)


@pytest.mark.parametrize("edition", ["classic", "kids", "states", "dice"])
@pytest.mark.parametrize("length", [*range(1, 14), 200])
def test_a_title_or_a_note_may_have_any_length(edition, length):
    words = " ".join((["The", "board", "of", "our", "old", "box,", "typed"] * 30)[:length])
    rules = loaded(f"{words}\n{typed(rows_of(edition), ' ')}\n{words}", edition)
    assert rules == load_rules(edition)


@pytest.mark.parametrize("mark", ["#", "##", "XX"])
@pytest.mark.parametrize("heading", ["", "r{} ", "Row {} "])
def test_a_narrow_board_keeps_the_rows_with_marked_corners(heading, mark):
    rows = [
        f"{mark} Ant Cat {mark}",
        "Dog Owl Fox Ant",
        "Cat Dog Owl Fox",
        f"{mark} Fox Ant {mark}",
    ]
    text = "\n".join(heading.format(number) + row for number, row in enumerate(rows))
    assert loaded(text, "kids").board[::3] == (
        ("**", "Ant", "Cat", "**"),
        ("**", "Fox", "Ant", "**"),
    )


def test_what_was_left_out_is_told():
    numbered = [[f"r{number}", *row] for number, row in enumerate(CLASSIC.board)]
    lines = [
        ["Ours"],
        ["", *(f"c{number}" for number in range(10))],
        ["---"],
        *numbered,
        ["By Zoë"],
    ]
    rules = loaded(typed(lines))
    assert (rules, rules.notices()) == (CLASSIC, [])
    assert describe(rules).splitlines()[3:5] == [
        "Left out line 1 ('Ours'), line 2 (',c0,c1,c2,c3,c4,c5,c6,c7,c8,c9') "
        "and line 14 ('By Zoë').",
        "Left out the row headings r0 to r9.",
    ]


@pytest.mark.parametrize("note", ["# 7H 8H 9H", "The 7H and the 8H are smudged"])
def test_a_note_that_names_cards_is_pointed_out_unasked(note):
    rules = loaded(f"{typed(CLASSIC.board, ' ')}\n{note}")
    assert rules == CLASSIC
    assert rules.notices() == [f"Left out line 11 ('{note}'). Check that the board is whole."]


@pytest.mark.parametrize("edition", ["classic", "kids", "numbers", "dice"])
@pytest.mark.parametrize(
    "written",
    [
        json.dumps,
        repr,
        lambda rows: json.dumps({"name": "Ours (2024)", "board": rows}, indent=2),
        lambda rows: json.dumps(rows).replace('"**"', "null"),
        lambda rows: re.sub('"(.*?)"', r"“\1”", json.dumps(rows)),
        lambda rows: json.dumps(rows).replace('"', ""),
        lambda rows: (
            "board = [  # Zoë's\n" + "".join(f" {list(row)},  # (ok)\n" for row in rows) + "]"
        ),
        lambda rows: json.dumps([" ".join(map(str, row)) for row in rows], indent=1),
        lambda rows: "".join("{" + json.dumps(row)[1:-1] + "},\n" for row in rows),
        lambda rows: json.dumps([",".join(map(str, row)) for row in rows]),
        lambda rows: "".join(f'"{" ".join(map(str, row))}",\n' for row in rows),
        lambda rows: typed([map(str, row) for row in rows], "\t").replace("**", "Free corner"),
        lambda rows: typed([map(card_face, map(str, row)) for row in rows]).replace("♥", "❤️"),
        lambda rows: str(np.array(rows)),
        lambda rows: repr(np.array(rows)),
    ],
)
def test_a_board_may_be_a_list_of_lists(edition, written):
    assert loaded(written(load_rules(edition).board), edition) == load_rules(edition)


def test_headings_that_could_be_cards_are_refused():
    with pytest.raises(InputError, match="could be headings"):
        parse_grid(",1,2\n1,5,6\n2,7,8", str)


def test_a_board_may_be_a_frame():
    assert load_rules(board=pl.DataFrame(CLASSIC.board, orient="row")) == CLASSIC


@pytest.mark.parametrize("edition", ["classic", "dice"])
@pytest.mark.parametrize(
    "spoilt",
    [
        lambda line: f"# {line}\n{line}",
        lambda line: f"// {line}\n{line}",
        lambda line: line.replace("[", ""),
        lambda line: line.replace("]", ""),
        lambda line: line.replace(",", ",  # edge (left)\n", 1),
    ],
)
def test_a_list_keeps_its_rows_and_gains_none_from_a_comment(edition, spoilt):
    lines = [f"{row}," for row in rows_of(edition)]
    lines[2] = spoilt(lines[2])
    assert loaded("\n".join(lines), edition) == load_rules(edition)


@pytest.mark.parametrize(
    "note", ["# rows 4/5", "#middle", "#", "# one two three a b c d e f", "// x"]
)
@pytest.mark.parametrize("separator", [",", " "])
def test_a_comment_may_stand_within_a_board_and_a_legend_below(note, separator):
    lines = typed(CLASSIC.board, separator).split("\n")
    assert loaded("\n".join([*lines[:4], note, *lines[4:], "** = free"])) == CLASSIC


def test_a_frame_keeps_a_row_that_was_taken_for_its_header():
    with pytest.raises(InputError, match="J1"):
        load_rules(board=pl.read_csv(typed(CLASSIC.board).encode()))
