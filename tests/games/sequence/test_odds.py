from fractions import Fraction
from itertools import combinations

import pytest

from seqsim.engine.board.geometry import Geometry
from seqsim.games.rulebook import editions, load_rules
from seqsim.games.sequence.odds import fewest_chips
from seqsim.games.spec import exact_odds

KNOWN = {
    "spaces": 100,
    "card-spaces": 96,
    "free-corners": 4,
    "lines": 192,
    "corner-lines": 12,
    "deck": 104,
    "jacks": 8,
    "table-sizes": 8,
    "fewest-chips": 9,
    "fewest-chips-corners": 8,
    "draw-jack": 0.076923,
    "two-eyed-7": 0.246467,
    "two-eyed-6": 0.214402,
    "two-eyed-5": 0.181324,
    "two-eyed-4": 0.147212,
    "two-eyed-3": 0.112046,
    "any-jack-7": 0.438921,
    "any-jack-6": 0.389047,
    "any-jack-5": 0.335337,
    "any-jack-4": 0.277540,
    "any-jack-3": 0.215393,
}


def odds_of(edition="classic", players=None, **changes):
    rules = load_rules(edition, None, changes)
    return exact_odds(rules, *rules.table(players))


def values(odds):
    return {truth.id: truth.exact for truth in (*odds.facts, *odds.chances)}


def test_the_classic_values():
    found = values(odds_of())
    assert {name: round(float(found[name]), 6) for name in KNOWN} == KNOWN
    assert found["draw-jack"] == Fraction(1, 13)


def test_values_follow_the_deck_and_the_line():
    found = values(odds_of(**{"deck.JD": 1, "line": 4, "hand": 1}))
    assert (found["deck"], found["jacks"], found["two-eyed-1"]) == (103, 7, Fraction(3, 103))
    assert (found["lines"], found["fewest-chips"], found["fewest-chips-corners"]) == (238, 7, 6)


def test_only_unchanged_classic_has_claims():
    assert len(odds_of().claims) == len(odds_of(players=9).claims) == 17
    assert not odds_of(hand=5).claims
    assert not odds_of("jumbo").claims


def test_three_sides_also_get_the_fewest_chips_for_their_goal():
    found = values(odds_of(players=3))
    assert (found["fewest-chips-goal-1"], found["fewest-chips-goal-1-corners"]) == (5, 4)


def test_blocked_corners_take_their_lines_away():
    odds = odds_of(corners="blocked")
    found = values(odds)
    assert (found["lines"], found["corner-lines"], odds.lines_through[0]) == (180, 0, 0)
    assert "fewest-chips-corners" not in found


def test_tables_that_the_deck_cannot_supply_are_left_out():
    assert values(odds_of(hand=20))["table-sizes"] == 3


def test_counts_that_cannot_be_had_are_explained():
    assert "too many ways" in odds_of(goal=8).remarks[0]
    assert "no room" in odds_of("kids", line=7, goal=5).remarks[0]


@pytest.mark.parametrize("edition", editions())
def test_ids_are_unique_and_distributions_whole(edition):
    odds = odds_of(edition)
    assert len(values(odds)) == len(odds.facts) + len(odds.chances)
    for start in ("jacks-held-", "kings-dealt-", "draw-card-", "roll-", "effect-", "dice-"):
        chances = [chance.exact for chance in odds.chances if chance.id.startswith(start)]
        assert sum(chances) == (1 if chances else 0)


@pytest.mark.parametrize("goal", [1, 2, 3, 4])
@pytest.mark.parametrize("free", [set(), {0, 3, 12, 15}, {5}, {1, 6, 11}])
def test_the_search_agrees_with_trying_everything(goal, free):
    lines = [set(line) for line in Geometry(4, 4, 3).lines]
    expected = min(
        len(set().union(*chosen) - free)
        for chosen in combinations(lines, goal)
        if all(len(one & other) <= 1 for one, other in combinations(chosen, 2))
    )
    assert fewest_chips(lines, free, goal) == expected
