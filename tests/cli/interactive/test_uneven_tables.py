import io
from pathlib import Path

import pytest

from tests.support import assert_refused, cli


@pytest.fixture(autouse=True)
def _nothing_typed(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO())


@pytest.mark.parametrize(
    ("colour", "hands"), [("blue", "you 7, green 2"), ("green", "blue 7, you 2")]
)
def test_a_colour_chooses_a_side_where_they_differ(colour, hands):
    assert (
        f"Cards in hand: {hands}."
        in cli("play", "greedy", "--set", "hand=[7,2]", "--colour", colour).out
    )


def test_a_colour_with_no_side_is_refused():
    outcome = cli("play", "greedy", "--set", "hand=[7,2]", "--colour", "red", "--seed", 1)
    assert_refused(outcome, "blue and green")


@pytest.mark.parametrize("seed", [3, 4])
def test_advice_keeps_the_goals_of_a_pasted_screen(seed, hasty_fits):
    screen = cli("play", "greedy:handicap.goal=3", "--seed", seed).out
    Path("screen.txt").write_text(screen, "utf-8")
    advice = cli("advise", "--position", "screen.txt", "--hand", "7H", "--games", 10).out
    assert "blue 0 of 2" in advice and "green 0 of 3" in advice
