"""Intervals against known numbers, and at their edges."""

import numpy as np
import pytest
from scipy.special import stdtrit

from seqsim.stats.intervals import DealSums, sixtieths, student_quantile, wilson


def sums_of(totals, games=1):
    sums = DealSums()
    sums.add(totals, games)
    return sums


def test_wilson_gives_the_textbook_numbers():
    assert wilson(0.5, 100) == pytest.approx((0.5, 0.4038, 0.5962), abs=1e-4)
    assert wilson(0, 10) == pytest.approx((0, 0, 0.2775), abs=1e-4)
    assert wilson(0.5, 100, confidence=0.99).low == pytest.approx(0.3753, abs=1e-4)


@pytest.mark.parametrize("wins", [0, 1, 30, 100])
def test_games_that_always_agree_count_as_one(wins):
    won = np.arange(100) < wins
    assert sums_of(8 * won, 8).share() == pytest.approx(wilson(wins / 100, 100))


def test_mirror_copies_get_a_narrow_interval_but_not_a_point():
    value, low, high = sums_of(np.ones(1000, int), 2).share()
    assert 0.498 < low < value == 0.5 < high < 0.502


def test_a_difference_agrees_with_the_score_that_it_comes_from():
    wins = np.random.default_rng(0).integers(0, 3, 50)
    score = sums_of(wins, 2).share()
    assert sums_of(2 * wins - 2, 2).difference() == pytest.approx([2 * end - 1 for end in score])


def test_deals_of_unequal_size_are_covered():
    random = np.random.default_rng(1)
    covered = 0
    for _ in range(1000):
        games = random.integers(0, 12, 200)
        wins = random.binomial(games, random.beta(0.6, 1.4, 200))
        covered += not sums_of(wins, games).share().excludes(0.3)
    assert 930 <= covered <= 975


@pytest.mark.parametrize(
    ("freedom", "confidence", "tabled"),
    [
        (1, 0.95, 12.706),
        (2, 0.95, 4.303),
        (3, 0.95, 3.182),
        (4, 0.95, 2.776),
        (30, 0.95, 2.042),
        (10**10, 0.95, 1.960),
        (3, 0.99, 5.841),
    ],
)
def test_students_t_gives_the_textbook_numbers(freedom, confidence, tabled):
    assert student_quantile(freedom, confidence) == pytest.approx(tabled, abs=5e-4)


@pytest.mark.parametrize("confidence", [0.95, 0.99, 0.9999, 1 - 1e-8])
def test_the_series_for_many_deals_agrees_with_scipy(confidence):
    for freedom in (*range(1, 80), 1000, 10**8):
        exact = stdtrit(freedom, (1 + confidence) / 2)
        assert student_quantile(freedom, confidence) == pytest.approx(exact, rel=1e-5)


def test_a_mean_of_few_deals_uses_students_t():
    mean = sums_of([1000, 2000, 3000, 4000, 5000]).mean()
    assert mean == pytest.approx((3000, 1036.8, 4963.2), abs=0.1)


@pytest.mark.parametrize("deals", [1, 2, 3, 100])
def test_a_constant_mean_has_width(deals):
    value, low, high = sums_of([47] * deals).mean()
    assert low < value == 47 < high


def test_sums_do_not_overflow():
    assert sums_of([2**40, -(2**40)]).total_squares == 2**81


def test_fractions_are_refused_rather_than_rounded():
    with pytest.raises(TypeError):
        sums_of([0.5])


def test_every_share_of_a_point_is_snapped():
    assert sixtieths(1 / np.arange(1, 7, dtype=np.float32)).tolist() == [60, 30, 20, 15, 12, 10]
