"""On players of known strength, 95% intervals hold the truth about 95% of the time."""

import numpy as np
import pytest

from seqsim.stats.intervals import wilson
from seqsim.stats.ratings import rate
from seqsim.stats.tally import Tally
from tests.stats.simulated import gauntlet, play, round_robin, rows_of, true_scores

ELOS = [-150, -30, 40, 140]
RUNS = 250
DEALS = 400
DESIGNS = {
    "round robin, lucky entrants": (round_robin(4), "entrant"),
    "round robin, lucky sides": (round_robin(4), "side"),
    "three sides, lucky entrants": (round_robin(4, 3), "entrant"),
    "gauntlet, lucky sides": (gauntlet([0, 1, 3], [2]), "side"),
}


def coverage(seatings, luck, runs=RUNS):
    """How often the truth lies in a score's interval, an Elo's, and one that ignores deals."""
    truths = true_scores(ELOS, seatings)
    misses = []
    for seed in range(runs):
        tally = Tally("abcd", seatings)
        tally.add(rows_of(play(ELOS, seatings, DEALS, seed, luck=luck), len(seatings[0])))
        ratings = rate(tally.points, range(len(tally.entrants)))
        for entrant, truth in enumerate(truths):
            sums = tally.entrant_sums(entrant)
            score, elo = sums.share(), ratings.of(entrant)
            naive = wilson(score.value, sums.games)
            misses.append(
                [score.excludes(truth), elo.excludes(ELOS[entrant]), naive.excludes(truth)]
            )
    return 1 - np.mean(misses, axis=0)


@pytest.mark.parametrize("design", DESIGNS)
def test_intervals_by_deal_cover_and_intervals_by_game_do_not(design):
    score, elo, by_game = coverage(*DESIGNS[design])
    assert 0.925 < score < 0.985
    assert 0.925 < elo < 0.985
    # In a round robin a lucky side both ties games together and cancels out, by about as much.
    if design != "round robin, lucky sides":
        assert not 0.925 < by_game < 0.985


@pytest.mark.parametrize("deals", [1, 2, 5, 20])
@pytest.mark.parametrize("luck", [None, "entrant"])
def test_intervals_cover_at_few_deals_and_many_entrants(deals, luck):
    elos, seatings, misses = np.linspace(-200, 200, 25), round_robin(25), []
    truths = true_scores(elos, seatings)
    for seed in range(30):
        tally = Tally(list(map(str, range(25))), seatings)
        tally.add(rows_of(play(elos, seatings, deals, seed, luck=luck)))
        ratings = rate(tally.points, range(25))
        misses += [
            (tally.entrant_sums(at).share().excludes(truths[at]), ratings.of(at).excludes(elos[at]))
            for at in range(25)
        ]
    assert np.mean(misses, axis=0).max() < 0.06
