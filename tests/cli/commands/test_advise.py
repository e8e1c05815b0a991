import json
from pathlib import Path

import pytest

from tests.support import assert_refused, cli

GREEN_NEEDS_ONE = "B1 C1 D1 E1"
DRAWING = """\
. G G G G . . . . .
. . . . . . . . . .
. . . . . . . . . .
. . . . . . . . . .
. r r r r . . . . .
. . . . . . . . . .
. . . . . . . . . .
. . . . . . . . . .
. . . . . . . . . .
. . . . . . . . . .
"""


def advise(hand, *options):
    outcome = cli("advise", "--hand", hand, "--games", 200, "--json", *options)
    assert outcome.code == 0, outcome
    return json.loads(outcome.out)


def test_moves_are_ranked_with_intervals_and_repeat_for_a_seed():
    position = "7H JD 2S", "--mine", "C5 D5 E5", "--theirs", "B2 B3"
    moves = advise(*position)["moves"]
    chances = [move["win_chance"] for move in moves]
    assert len(moves) == 5 and chances == sorted(chances, reverse=True)
    assert all(move["low"] <= move["win_chance"] <= move["high"] for move in moves)
    assert advise(*position, "--top", 2)["moves"] == moves[:2]
    assert advise(*position, "--seed", 1)["moves"] != moves


def test_a_win_is_taken_with_the_cheapest_card():
    mine = f"{GREEN_NEEDS_ONE} I1 I2 I3 I4"
    (move,) = advise("JD 7H 2C", "--mine", mine, "--theirs", "B5 C5 D5 E5")["moves"]
    assert (move["card"], move["cell"], move["win_chance"]) == ("7H", [4, 8], 1.0)


@pytest.mark.parametrize(
    ("hand", "mine", "cells"),
    [
        ("4H 2C KD", "A5", {(4, 5)}),
        ("JD 2C KD", "A5", {(4, 5)}),
        # With both ends open, only a removal from the middle stops it.
        ("4H JS KD", "", {(4, 1), (4, 2), (4, 3), (4, 4)}),
    ],
)
def test_a_four_that_would_lose_is_stopped(hand, mine, cells):
    theirs = f"{GREEN_NEEDS_ONE} B5 C5 D5 E5"
    moves = advise(hand, "--mine", mine, "--theirs", theirs, "--games", 1)["moves"]
    assert {tuple(move["cell"]) for move in moves} == cells
    assert all("green's four" in move["reason"] for move in moves)


def test_a_dead_card_is_turned_in_and_no_drawn_card_is_made_up():
    assert advise("2S 7H", "--theirs", "B1 G9")["turn_in"] == "2S"
    assert advise("2S", "--theirs", "B1 G9") == {"moves": [], "turn_in": "2S"}
    assert advise("JS")["moves"][0]["cell"] is None


def test_the_screen_says_what_to_turn_in_and_what_is_close():
    out = cli("advise", "--hand", "2S 7H 9C", "--theirs", "B1 G9", "--games", 40).out
    assert "First turn in 2♠" in out and "Too close to call" in out


def test_a_drawing_in_any_two_colours_is_the_same_position():
    Path("board.txt").write_text(DRAWING, encoding="utf-8-sig", newline="\r\n")
    drawn = advise("4H 2C", "--position", "board.txt", "--colour", "green")
    typed = advise("4H 2C", "--mine", GREEN_NEEDS_ONE, "--theirs", "B5 C5 D5 E5")
    assert json.dumps(drawn).replace("red's", "green's") == json.dumps(typed)


def test_a_pasted_screen_is_the_same_position_for_the_same_side():
    mine, theirs = "C5 D5", f"{GREEN_NEEDS_ONE} H3"
    position = "--colour", "red", "--mine", mine, "--theirs", theirs
    screen = cli("advise", "--hand", "4H JS", "--games", 20, *position).out
    Path("screen.txt").write_text(screen, encoding="utf-8")
    assert advise("4H JS", "--position", "screen.txt") == advise("4H JS", *position)


def test_a_drawing_of_two_other_colours_needs_yours():
    Path("board.txt").write_text(DRAWING)
    assert_refused(cli("advise", "--hand", "7H", "--position", "board.txt"), "--colour")


def test_the_next_sides_four_is_weighed_against_a_later_sides_open_four():
    chips = "--mine", "H2", "--theirs", "H3 H4 H5 H6", "--third", "B4 B5 B6 B7"
    reasons = {move["reason"] for move in advise("JS 9C", *chips, "--top", 8)["moves"]}
    assert reasons == {"breaks green's four", "breaks red's four"}


@pytest.mark.parametrize(
    ("hand", "words"),
    [("JS", "Only the moves that stop it"), ("JD", "No move stops them all"), ("2C", "stops it.")],
)
def test_the_screen_says_how_much_of_a_threat_is_stopped(hand, words):
    theirs = f"{GREEN_NEEDS_ONE} H3 H4 H5 H6"
    assert words in cli("advise", "--hand", hand, "--theirs", theirs, "--games", 1).out


def test_a_short_hand_is_said_to_stay_short(hasty_fits):
    def notes(hand):
        return cli("advise", "--hand", hand, "--players", 12, "--games", 1).err

    assert "stays at 2 of 3 cards" in notes("7H 2C")
    assert "stays at" not in notes("7H 2C 9D")


def test_locks_choose_the_five_of_a_longer_run():
    def removals(*options):
        moves = advise("JS", "--theirs", "B5 C5 D5 E5 F5 G5", *options)["moves"]
        return [move["cell"] for move in moves]

    assert removals() == [[4, 6]]
    assert removals("--locked", "C5 D5 E5 F5 G5") == [[4, 1]]
    assert advise("JS", "--theirs", GREEN_NEEDS_ONE, "--locked", f"A1 {GREEN_NEEDS_ONE}")["moves"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--mine", "C5", "--theirs", "c5"], "C5 has two chips"),
        (["--mine", "C5 c5"], "C5 is in --mine twice"),
        (["--mine", "A1"], "A1 is a free corner"),
        (["--hand", "7H 7H 7H"], "The hand holds 3 copies of 7H"),
        (["--mine", "K1"], "off the board"),
        (["--discards", "7H 7H"], "3 copies of 7H"),
        (["--theirs", "B1 C1 D1 E1 A2 A3 A4 A5"], "already won: green"),
        (["--mine", "C5", "--locked", "C5"], "C5 is given as locked"),
        (["--third", "C5", "--players", 2], "has 3 sides"),
        (["--hand", "2C 3C 4C 5C", "--players", 12], "1 to 3 cards"),
        (["--hand", ""], "1 to 7 cards"),
        (["--position", "missing.txt"], "no file missing.txt"),
        (["--rules", "dice"], "only Sequence"),
        (["--colour", "pink"], "'pink'"),
        (["--top", 0], "--top"),
        (["--games", "11M"], "limit"),
    ],
)
def test_what_cannot_be_is_refused(options, cause):
    assert_refused(cli("advise", "--hand", "7H", *options), cause)


def test_without_games_the_model_answers():
    position = "--hand", "7H JD 2S 9C KD 8S AC", "--mine", "C5 D5 E5", "--theirs", "B2 B3"
    moves = json.loads(cli("advise", *position, "--json").out)["moves"]
    assert [move["games"] for move in moves] == [0] * 5
    assert moves == sorted(moves, key=lambda move: -move["win_chance"])
    assert {move[bound] for move in moves for bound in ("low", "high")} == {None}


def test_the_model_stops_a_four_that_would_lose():
    position = "--hand", "4H 2C KD 9S 3D 7S QH", "--mine", "A5 H8 H9 F7"
    outcome = cli("advise", *position, "--theirs", f"{GREEN_NEEDS_ONE} B5 C5 D5 E5", "--json")
    assert [move["cell"] for move in json.loads(outcome.out)["moves"]] == [[4, 5]]
