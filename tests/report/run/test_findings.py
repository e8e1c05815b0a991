"""A finding claims what its interval allows, and no more."""

import numpy as np
import pytest

from seqsim.engine.board.geometry import Geometry
from seqsim.games.spec import BoardPlan
from seqsim.report.run import findings
from seqsim.report.run.screen import luck_verdict
from seqsim.stats.intervals import Interval
from seqsim.stats.luck import Luck, LuckGroup
from seqsim.stats.winning_lines import LineShare, WinningLines
from tests.report.fields import field
from tests.stats import simulated


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("two", "blocking is clearly stronger than greedy."),
        ("five", "blocking is the strongest of the 5 entrants, clearly ahead of jack-hoarding"),
        ("three-sides", "equals would take 33.3%"),
    ],
)
def test_the_leader(name, words):
    assert words in findings.leader_finding(field(name))


def test_equals_have_no_winner_and_no_loser():
    results = simulated.tournament(dict.fromkeys("abcdefgh", 0), deals=5)
    assert findings.leader_finding(results).startswith("These games cannot separate ")
    assert " and 5 others. " in findings.leader_finding(results)
    assert findings.last_place_finding(results) == ""
    assert findings.last_place_finding(field("five")).startswith("random is clearly last")


def test_a_cycle_is_spelt_out():
    seatings = simulated.round_robin(3)
    winners = [int((first + 1) % 3 != second) for first, second in seatings]
    rows = simulated.rows_of(np.tile(winners, (50, 1)))
    results = simulated.results_of(["rock", "scissors", "paper"], seatings, rows)
    sentence = findings.cycle_finding(results)
    assert "paper beats rock, which beats scissors, which beats paper" in sentence
    assert findings.cycle_finding(field("five")) == ""


@pytest.mark.parametrize(
    ("is_dealt", "score", "words"),
    [
        (True, Interval(0.6, 0.55, 0.65), "More Jacks mean more wins"),
        (True, Interval(0.3, 0.25, 0.35), "More Jacks mean fewer wins"),
        (True, Interval(0.6, 0.49, 0.7), "No clear gap between 0 Jacks and 1 or more"),
        (False, Interval(0.6, 0.55, 0.65), "More Jacks go with more wins"),
        (False, Interval(0.4, 0.3, 0.5), "No clear gap between 0 Jacks and 1 or more"),
    ],
)
def test_luck_is_a_cause_only_if_it_is_clear_and_dealt(is_dealt, score, words):
    none = LuckGroup(0, False, 100, Interval(0.45, 0.4, 0.5), 40)
    some = LuckGroup(1, True, 100, score, 40)
    luck = Luck("jacks", "Jacks", is_dealt, [none, some], some)
    assert words in luck_verdict(luck)[0]
    assert ("may be chance" in findings.luck_finding(luck)) == ("No clear" in words)


def test_a_score_that_rises_and_then_falls_is_not_called_rising():
    groups = [
        LuckGroup(number, number == 2, 100, Interval(score, score - 0.01, score + 0.01), 40)
        for number, score in enumerate([0.35, 0.6, 0.45])
    ]
    luck = Luck("jacks", "Jacks", False, groups, groups[1])
    assert luck_verdict(luck) == ("Jacks: sides with 1 won most often", [1])


def test_luck_names_the_count_that_it_compares_with():
    two = LuckGroup(2, False, 100, Interval(0.45, 0.4, 0.5), 40)
    more = LuckGroup(3, True, 100, Interval(0.6, 0.55, 0.65), 40)
    luck = Luck("jacks_dealt", "Jacks", True, [two, more], more)
    assert "A side with 2 Jacks scores 45.0%" in findings.luck_finding(luck)


@pytest.mark.parametrize(
    ("of_board", "words"), [(0.05, ", more than"), (0.3, ", less than"), (0.12, "not clearly")]
)
def test_corners_are_held_against_their_share_of_the_board(of_board, words):
    share = LineShare(Interval(0.15, 0.1, 0.2), of_board)
    assert words in findings.corner_finding(WinningLines(None, 9, 9, [], {}, share, None))


@pytest.mark.parametrize(
    ("shares", "words"), [([0, 1, 0], "3♠ at B1"), ([0, 0, 1], "corner at C1")]
)
def test_the_busiest_space_is_called_by_its_name(shares, words):
    board = BoardPlan(Geometry(1, 3, 3), [["2♠", "3♠", "**"]], frozenset({2}))
    assert findings.busiest_space(WinningLines(board, 9, 9, shares, {}, None, None)) == words
