"""The tournament of github.com/asad-exo/Sequence-Game-Theory, played again."""

import polars as pl
import pytest

from reports.source.published import FIRST_PLAYER, MEDIAN_TURNS, PLAYERS, WIN_RATES
from tests.support import rows


def score_of(name, played):
    own = pl.when(pl.col("side0") == name).then("score0").otherwise("score1")
    return 100 * played.select(own.mean()).item()


@pytest.mark.parametrize(("row", "column"), WIN_RATES)
def test_win_rates(pool, row, column):
    played = rows(pool, f"row={PLAYERS[row]}", PLAYERS[column], games=50_000)
    tolerance = 0.5 if row == "random" else 1.0
    assert score_of("row", played) == pytest.approx(WIN_RATES[row, column], abs=tolerance)


@pytest.mark.parametrize("player", PLAYERS)
def test_self_play(pool, player):
    played = rows(pool, PLAYERS[player], games=30_000)
    assert 100 * played["score0"].mean() == pytest.approx(FIRST_PLAYER[player], abs=1.5)
    assert played["turns"].median() == pytest.approx(MEDIAN_TURNS[player], abs=1)


@pytest.mark.parametrize(
    ("entrant", "expected"),
    [
        ("corner-seeking", 49.4),
        ("blocking", 56.7),
        ("jack-hoarding", 59),
        ("jack-hoarding:on_opposing_fours=false", 62),
    ],
)
def test_one_idea_each_against_greedy(pool, entrant, expected):
    played = rows(pool, entrant, "greedy", games=20_000)
    assert score_of(entrant, played) == pytest.approx(expected, abs=1.2)


def test_always_blocking_with_a_jack_gives_back_most_of_the_gain(pool):
    entrant = "jack-hoarding:always_block=true"
    assert 51 < score_of(entrant, rows(pool, entrant, "greedy", games=20_000)) < 55
