"""The histogram of lengths accounts for every game."""

import numpy as np
import polars as pl
import pytest

from seqsim.report.charts.games import lengths_chart
from tests.stats import simulated


@pytest.mark.parametrize(
    ("turns", "drawn", "words"),
    [
        ([1], 1, "1 game;"),
        ([28, 44, 54, 62], 1, "4 games;"),
        ([60] * 9, 1, "9 games;"),
        (list(range(9, 900, 9)), 1, "99 games;"),
        ([40, 41] * 499 + [900, 1000], 0.998, "Off the chart: 2 games of up to 1,000 turns."),
    ],
)
def test_games_are_in_a_bar_or_in_the_note(turns, drawn, words):
    rows = simulated.rows_of(np.zeros((len(turns), 1), int)).with_columns(pl.Series("turns", turns))
    figure = lengths_chart(simulated.results_of(["greedy"], [(0, 0)], rows))
    assert sum(bar.get_height() for bar in figure.axes[0].patches) == pytest.approx(drawn)
    assert words in " ".join(figure.texts[1].get_text().split())
