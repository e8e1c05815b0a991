import numpy as np
import pytest

from seqsim.games.display.board_picture import COLOURS
from seqsim.games.sequence.course import Luck
from seqsim.studies.result import Result
from seqsim.studies.review.game import GameReview, JudgedTurn, Play
from seqsim.studies.review.mistakes import Findings, LostGame, Record
from seqsim.studies.review.page import game_page, mistakes_page, sketch
from seqsim.studies.review.story import Story

PAIR = Play("7H", (4, 8), "makes a pair")
CLAIM = Play(None, (0, 0), "finishes the first Sequence")
NAMES = ("ours", "theirs")


class Shown(Result):
    def __init__(self, page):
        self._page = lambda: page

    summary = _page = _brief = None


def words(page):
    return " ".join(str(Shown(page)).split())


def both(blue):
    return np.array([blue, 1 - blue])


def game(losses, players=NAMES, winner=1, played=PAIR, best=PAIR, chance=0.5, luck=0.0, later=0.3):
    """Blue stands at 50% until its first loss. Its second card has so much luck."""
    turns = [
        JudgedTurn(turn, turn % len(players), turn % 2, played, best, chance, loss)
        for turn, loss in enumerate(losses)
    ]
    course = [both(later if any(losses[:turn]) else 0.5) for turn in range(len(turns))]
    lucks = [
        Luck("deal", 0, 0, None, both(0.5), both(0.5)),
        Luck("draw", 2, 0, "JD", both(0.5), both(0.5 + luck)),
    ]
    end = both(0.5 if winner is None else 1 - winner)
    return GameReview(
        0, NAMES, NAMES, players, COLOURS, winner, None, turns, [*course, end], lucks, {}
    )


def told(review, own=None):
    return words(game_page(review, Story(review, own), 80))


@pytest.mark.parametrize(
    ("review", "verdict"),
    [
        (
            game([0, 0, 0.2, 0], luck=0.2),
            "You had the better cards, and lost it on turn 3, when you played 7♥ on I5.",
        ),
        (
            game([0, 0, 0.2, 0], later=0.6),
            "You had fair cards, and lost mainly by your play. Your costliest",
        ),
        (
            game([0, 0, 0, 0], luck=-0.4),
            "You lost mainly to the cards. The worst luck came on turn 3, when you drew only J♦.",
        ),
        (game([0, 0, 0, 0]), "You had fair cards and made no real mistake, but lost."),
        (
            game([0.01, 0], chance=1, luck=-0.4),
            "You had the worse cards, but still missed a win on turn 1",
        ),
        (game([0, 0.2, 0], winner=0), "You won. theirs (green) had fair cards, and lost"),
        (game([0], winner=None), "Nobody won: the game was drawn"),
    ],
)
def test_the_verdict_says_why_the_game_was_lost(review, verdict):
    assert Story(review, 0).verdict()[0].startswith(verdict)


def test_an_error_in_a_team_is_put_down_to_its_player():
    assert "Blunder: Blue 2 played 7♥ on I5." in told(game([0, 0, 0.2, 0], players="abcd"))
    assert "Blunder: You played" in told(game([0, 0, 0.2, 0], players=("a", "b", "you", "d")))


def test_moments_come_worst_first_and_the_winner_does_not_crowd_out_the_loser():
    moments = Story(game([0.06, 0.3, *[0, 0.2] * 8], luck=0.25), None).moments()
    assert (moments[0].turn, moments[1].label, moments[-1].turn) == (2, "Luck", 1)


def test_every_missed_win_is_listed_however_little_it_cost():
    review = game([0.001] * 20, chance=1)
    assert [it.label for it in Story(review, None).moments()] == ["Missed win"] * 20
    assert review.turns[0].grade == "blunder"


def test_a_claim_is_told_as_one():
    assert "Blunder: Blue claimed A1" in told(game([0.2], played=CLAIM))
    assert "Better was to claim A1, which finishes" in told(game([0.2], best=CLAIM))


@pytest.mark.parametrize("width", [30, 50, 80])
@pytest.mark.parametrize("turns", [1, 23, 71, 73, 300, 2001])
def test_the_bars_fit_the_terminal_and_reach_the_last_turn(width, turns):
    top, *_, scale = lines = sketch([0.5] * (turns - 1) + [1.0], width)
    assert max(map(len, lines)) <= width and top.endswith("█")
    marks = list(map(int, scale.split()[1:]))
    assert marks == sorted(marks) and marks[-1] <= turns


def test_mistakes_say_when_there_are_none_or_more():
    record, shown = Record(), {"ours": "ours"}
    for deal in range(2):
        record.add(deal, [])
    record.close_deal()
    none = words(mistakes_page(Findings({"ours": record}, [], [], 0.995), 1, shown))
    assert "as good as the best" in none and "99.5% or more There were none." in none
    lost = [LostGame(number, "ours", 0, 5, 0.9, 0.1) for number in range(3)]
    assert "These are 1 of 3" in words(
        mistakes_page(Findings({"ours": record}, [], lost, 0.8), 1, shown)
    )
