"""A match may look after every batch and still be right."""

import numpy as np
import pytest

from seqsim.stats.intervals import ConfidenceSequence, Interval, verdict


def match(strength, seed, deals=1500, batch=100):
    """The verdict and the deals that it took, with two independent games in each deal."""
    scores = np.random.default_rng(seed).binomial(2, strength, deals) / 2
    sequence = ConfidenceSequence()
    for played in range(batch, deals + 1, batch):
        sequence.add(scores[played - batch : played])
        if (found := verdict(sequence.interval(), 0.01)) != "undecided":
            break
    return found, played


def test_equals_seldom_get_a_winner():
    assert sum(match(0.5, seed)[0] in ("a", "b") for seed in range(150)) <= 0.05 * 150


@pytest.mark.parametrize(("strength", "winner"), [(0.55, "a"), (0.45, "b")])
def test_a_55_percent_player_is_usually_found_in_3000_games(strength, winner):
    assert sum(match(strength, seed)[0] == winner for seed in range(50)) >= 45


def test_mirror_copies_are_soon_equal():
    sequence = ConfidenceSequence()
    assert verdict(sequence.interval(), 0.01) == "undecided"
    sequence.add(np.full(400, 0.5))
    assert verdict(sequence.interval(), 0.01) == "equal"


def test_a_whitewash_has_width():
    sequence = ConfidenceSequence()
    sequence.add(np.ones(20))
    value, low, high = sequence.interval()
    assert 0.5 < low < value == high == 1


def test_scores_out_of_range_are_refused():
    with pytest.raises(ValueError, match="from 0 to 1"):
        ConfidenceSequence().add(np.array([2.0]))


def test_a_proven_winner_comes_before_equal():
    assert verdict(Interval(0.504, 0.501, 0.507), 0.01) == "a"
