"""Where nothing differs, a headline names a difference about one time in twenty at most."""

from types import SimpleNamespace

import numpy as np
import pytest

from seqsim.report.charts.scores import _pairings_title
from seqsim.report.run.findings import cycle_finding, last_place_finding
from seqsim.report.run.screen import first_move_sentence
from seqsim.stats.intervals import settled_together
from seqsim.stats.results import score_matrix
from seqsim.stats.tally import Tally
from seqsim.studies.advise.playouts import too_close
from seqsim.studies.sweep.findings import (
    SweepFindings,
    SweepRow,
    _measure,
    _strongest,
    _tied_with_strongest,
)
from seqsim.studies.sweep.page import sweep_sentences
from tests.stats.simulated import gauntlet, play, round_robin, rows_of, tournament

RUNS = 100
MOST_ALARMS = 10  # A true rate of 5% passes this in 99 of 100 sets of runs.

HEADLINES = {
    "some are behind the leader": lambda it: (
        len(it.standings["tied_with"][0]) < len(it.entrants) - 1
    ),
    "ranks differ": lambda it: it.standings["rank"].n_unique() > 1,
    "one is last": last_place_finding,
    "a cycle": cycle_finding,
    "the top row beats some": lambda it: " none of" not in _pairings_title(score_matrix(it), it),
    "moving first": lambda it: "no clear" not in first_move_sentence(it),
}


@pytest.mark.parametrize(
    "seatings",
    [round_robin(3), round_robin(16), round_robin(5, 3), gauntlet(range(8), [8, 9])],
    ids=["three", "sixteen", "three sides", "gauntlet"],
)
def test_a_tournament_of_equals(seatings):
    equals = dict.fromkeys(map(str, np.unique(seatings)), 0)
    runs = [tournament(equals, seatings, 60, seed=seed, first_move=0) for seed in range(RUNS)]
    alarms = {name: sum(bool(says(it)) for it in runs) for name, says in HEADLINES.items()}
    assert max(alarms.values()) <= MOST_ALARMS, alarms


def test_five_equal_moves():
    wins = np.random.default_rng(0).integers(2, size=(1000, 5, 400))
    alarms = 0
    for moves in wins:
        best = moves[moves.sum(axis=1).argmax()]
        alarms += not all(too_close(best, other, len(moves)) for other in moves)
    assert 20 <= alarms <= 60


@pytest.mark.parametrize("varied", [None, "a"])
def test_a_sweep_that_changes_nothing(varied):
    plan = SimpleNamespace(names=["a", "b", "c"], against=(), sides=2, entrants=(), league=None)
    seatings, alarms = round_robin(3), 0
    for run in range(RUNS):
        rows = []
        for value in range(5):
            tally = Tally(plan.names, seatings)
            tally.add(rows_of(play([0] * 3, seatings, 100, 5 * run + value)))
            measures = [_measure(plan, tally, varied, sure) for sure in (0.95, 0.99)]
            top = _strongest(plan, tally), _tied_with_strongest(plan, tally, 5)
            rows.append(
                SweepRow(str(value), {"hand": str(value)}, "", plan, *top, {}, [], *measures)
            )
        said = sweep_sentences(SweepFindings("hand", rows, [], varied))
        alarms += not all(it.startswith(("These games", "No game")) for it in said)
    assert alarms <= MOST_ALARMS


def test_what_is_settled_leaves_more_confidence_for_the_rest():
    chances = {"a": 0.001, "b": 0.02, "c": 0.04, "d": 0.5}
    assert settled_together(chances, lambda it, sure: chances[it] < 1 - sure) == {"a"}
    assert settled_together("abc", lambda it, sure: chances[it] < 1 - sure) == {*"abc"}
