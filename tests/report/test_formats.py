from fractions import Fraction

import pytest

from seqsim.report.formats import chance_text, interval, short_names
from seqsim.stats.intervals import Interval
from tests.report.fields import CLASS


def test_long_names_still_differ_when_cut():
    names = short_names(list(CLASS), 22)
    assert len(set(names)) == len(CLASS)
    assert max(map(len, names)) == 22


def test_an_interval_shows_enough_digits_to_have_width():
    assert interval(Interval(0.53, 0.528, 0.532)) == "53.0% (52.8–53.2%)"
    assert interval(Interval(0.5, 0.4999, 0.5001)) == "50.00% (49.99–50.01%)"
    assert interval(Interval(0, -0.002, 0.003)) == "0.0% (-0.2 to 0.3%)"


@pytest.mark.parametrize(
    ("chance", "text"),
    [
        (0, "0.00%"),
        (Fraction(1, 13), "7.69%"),
        (1 / 83_210, "1 in 83,200"),
        (1e-30, "under 1 in 10¹²"),
    ],
)
def test_rare_chances_keep_their_figures(chance, text):
    assert chance_text(chance) == text
