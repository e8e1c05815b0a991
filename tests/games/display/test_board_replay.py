"""Names and chips in the replay of a board game."""

from rich.console import Console

from seqsim.games.display.transcript import FollowedBoard, player_name
from seqsim.games.rulebook import load_rules
from seqsim.games.sequence.view import draw_game, draw_position

COLOURS = ("blue", "green")


def coloured(line):
    parts = line.render(Console())
    return [part.text for part in parts if part.style and part.style.color]


def test_only_teammates_are_numbered():
    assert [player_name(seat, 2, COLOURS).plain for seat in range(2)] == ["blue", "green"]
    assert [player_name(seat, 4, COLOURS).plain for seat in (1, 2)] == ["green 1", "blue 2"]


def test_only_the_name_of_a_colour_is_in_that_colour():
    rules = load_rules()
    game = {"game": 0, "players": 2, "entrants": ["a", "b"], "hands": [["7H"], ["2S"]]}
    _, dealt, *_ = draw_game(rules, game | {"events": [], "end": "turn-limit", "turns": 0}, False)
    _, holding = draw_position(rules, {}, [], 1, ["7H"], []).renderables
    assert (dealt.style, coloured(dealt)) == ("", ["blue"])
    assert (holding.style, coloured(holding)) == ("", ["green"])


def test_chips_come_and_go_and_a_claim_is_locked():
    chips = FollowedBoard(load_rules().faces(), COLOURS)
    chips.follow({"seat": 3, "do": "claim", "cell": [0, 0]})
    chips.follow({"seat": 0, "do": "place", "cell": [1, 1], "locks": [[1, 1]]})
    chips.follow({"seat": 1, "do": "place", "cell": [2, 2]})
    chips.follow({"seat": 2, "do": "remove", "cell": [2, 2]})
    picture = chips.picture()
    assert picture.chips == {(0, 0): "green", (1, 1): "blue"}
    assert (picture.locked, picture.marks) == ({(0, 0), (1, 1)}, {(2, 2): "[]"})
    chips.follow({"seat": 3, "do": "pass"})
    assert not chips.picture().marks
