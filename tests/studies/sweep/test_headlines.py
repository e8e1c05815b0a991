"""A sweep's first words answer the question that its values ask."""

import pytest

from seqsim import play_sweep

pytestmark = pytest.mark.usefixtures("no_charts")


def said(*entrants, vary, games=2000):
    study = play_sweep(entrants, vary=vary, games=games, workers=1, quiet=True)
    return study._page().lead, study.summary()


def test_two_that_play_alike_are_not_told_apart():
    lead, _ = said("a=greedy", "b=corner-seeking:weight=1.01", vary="hand=3,4,5,6,7", games=400)
    assert lead[-1] == "These games cannot tell a and b apart under any value."


def test_a_grid_says_which_key_matters():
    lead, _ = said("blocking", vary=["players=2,3,4,6", "locks=true,false"])
    assert lead[0] == "players matters, and these games show no clear effect of locks."
    assert "locks" not in " ".join(lead[1:])


def test_a_parameter_has_a_best_value_and_only_a_handicap_a_fairest():
    lead, summary = said("line-value", "greedy", vary="line-value:attack=0.1,1")
    assert lead[0].startswith("The best is line-value:attack=1: line-value scores")
    assert (summary["best"], summary["fairest"]) == ("1", None)


def test_fairness_by_draws_is_called_that():
    lead, _ = said("greedy", vary="chips=[20,20,20],[]")
    assert "of those games are drawn" in lead[0]
