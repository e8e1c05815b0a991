"""Charts are drawn quietly, repeatably and without side effects."""

import matplotlib
import pytest

from seqsim.report.charts.scores import pairing_matrix, win_rates, write_charts
from seqsim.report.charts.style import as_png
from tests.report.fields import FIELDS, field


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", FIELDS)
def test_every_field_is_drawn_without_a_warning(name, tmp_path):
    write_charts(field(name), tmp_path)
    expected = {"win-rates.png"} | (set() if name == "self-play" else {"pairing-matrix.png"})
    assert {path.name for path in tmp_path.iterdir()} == expected


def test_the_bytes_repeat_whatever_the_users_settings():
    first = as_png(pairing_matrix(field("two")))
    with matplotlib.rc_context({"font.size": 30, "figure.facecolor": "red"}):
        second = as_png(pairing_matrix(field("two")))
        assert matplotlib.rcParams["font.size"] == 30
    assert first == second


def test_the_dots_are_the_scores_and_the_note_counts_the_games():
    figure = win_rates(field("five"))
    dots = figure.axes[0].collections[-1].get_offsets()
    assert dots[:, 0].tolist() == field("five").standings["score"].to_list()
    assert "40,000 games" in figure.texts[1].get_text()
