import pytest

from seqsim.games.display.board_picture import COLOURS
from seqsim.studies.result import Result
from seqsim.studies.review.game import GameReview, JudgedTurn, Play
from seqsim.studies.review.mistakes import Findings, LostGame, Record
from seqsim.studies.review.page import game_page, mistakes_page, sketch

PAIR = Play("7H", (4, 8), "makes a pair")
CLAIM = Play(None, (0, 0), "finishes the first Sequence")


class Shown(Result):
    def __init__(self, page):
        self._page = lambda: page

    summary = _page = _brief = None


def words(page):
    return " ".join(str(Shown(page)).split())


def game(losses, players=("ours", "theirs"), winner=0, played=PAIR, best=PAIR, chance=0.5):
    turns = [
        JudgedTurn(turn, turn % len(players), turn % 2, played, best, chance, loss)
        for turn, loss in enumerate(losses)
    ]
    return GameReview(0, ("ours", "theirs"), players, COLOURS, winner, None, turns, "")


def told(review):
    return words(game_page(review, None, 80))


def test_an_error_in_a_team_is_put_down_to_its_player():
    review = game([0, 0, 0.2, 0], players=("greedy", "expert", "you", "expert"))
    assert "you (blue 2) played 7♥ I5, a blunder: 50% to 30%." in told(review)


def test_a_bad_player_does_not_hide_the_errors_of_another():
    text = told(game([0.3, 0.06, *[0.2, 0] * 5]))
    assert "Turn 2 theirs (green) played" in text and "Turn 1 ours" in text
    assert "These are 4 of the game's 7 errors." in text


def test_a_claim_is_told_as_one():
    assert "ours (blue) claimed A1, a blunder" in told(game([0.2], played=CLAIM))
    assert "Better was to claim A1, which finishes" in told(game([0.2], best=CLAIM))


@pytest.mark.parametrize(("chance", "text"), [(0.998, "99% to 80%"), (1.0, "100% to 80%")])
def test_only_a_certain_win_is_100_percent(chance, text):
    assert text in told(game([0.2], chance=chance))


def test_a_draw_says_so_and_a_side_with_no_turn_has_no_bars():
    text = words(game_page(game([0], winner=None), 1, 80))
    assert "drawn at the limit on turns" in text and "Chance of winning" not in text


@pytest.mark.parametrize("width", [30, 50, 80])
@pytest.mark.parametrize("turns", [1, 23, 71, 73, 300, 2001])
def test_the_bars_fit_the_terminal_and_reach_the_last_turn(width, turns):
    review = game([0] * turns)
    review.turns[-1] = review.turns[-1]._replace(win_chance=1.0)
    top, *_, scale = lines = sketch(review, (turns - 1) % 2, width)
    assert max(map(len, lines)) <= width and top.endswith("█")
    marks = list(map(int, scale.split()[1:]))
    assert marks == sorted(marks) and marks[-1] <= turns


def test_mistakes_say_when_there_are_none_or_more():
    record = Record()
    for deal in range(2):
        record.add(deal, [0.0])
    record.close_deal()
    none = words(mistakes_page(Findings({"ours": record}, [], [], 0.995, ""), 1))
    assert "as good as the best" in none and "99.5% or more There were none." in none
    lost = [LostGame(number, "ours", 0, 5, 0.9, 0.1) for number in range(3)]
    assert "These are 1 of 3" in words(
        mistakes_page(Findings({"ours": record}, [], lost, 0.8, ""), 1)
    )
