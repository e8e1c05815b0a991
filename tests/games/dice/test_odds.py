from fractions import Fraction

from seqsim.games.rulebook import load_rules
from seqsim.games.spec import exact_odds


def test_the_rolls_and_lines():
    odds = exact_odds(load_rules("dice"), 2, 2)
    found = {truth.id: truth.exact for truth in (*odds.facts, *odds.chances)}
    assert [36 * found[f"roll-{roll}"] for roll in range(2, 13)] == [
        1,
        2,
        3,
        4,
        5,
        6,
        5,
        4,
        3,
        2,
        1,
    ]
    assert (found["effect-place"], found["effect-again"]) == (Fraction(29, 36), Fraction(1, 18))
    assert (found["lines"], found["safe-spaces"]) == (32, 8)
    assert odds.lines_through[:6] == [3, 4, 3, 3, 4, 3]
