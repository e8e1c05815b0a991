from fractions import Fraction

from seqsim.games.rulebook import load_rules
from seqsim.games.spec import exact_odds


def values(players, **changes):
    odds = exact_odds(load_rules("ten-card", None, changes), players, players)
    return {truth.id: truth.exact for truth in (*odds.facts, *odds.chances)}


def test_a_drawn_card():
    found = values(2)
    assert [13 * found[f"draw-{kind}"] for kind in ("slot", "king", "useless")] == [10, 1, 2]
    assert found["kings-dealt-0"] == Fraction(42 * 41 * 40 * 39, 52 * 51 * 50 * 49)


def test_fewer_slots_and_more_players():
    found = values(5, slots=3)
    assert (found["draw-useless"], found["kings"], found["pile"]) == (Fraction(9, 13), 12, 141)
