"""Charts are drawn quietly, repeatably and without side effects."""

import matplotlib
import pytest

from seqsim.errors import InputError
from seqsim.report.charts.scores import pairing_matrix, save_chart, win_rates, write_charts
from tests.report.fields import FIELDS, field


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", FIELDS)
def test_every_field_is_drawn_without_a_warning(name, tmp_path):
    write_charts(field(name), tmp_path)
    expected = {"win-rates.png"} | (set() if name == "self-play" else {"pairing-matrix.png"})
    assert {path.name for path in tmp_path.iterdir()} == expected


@pytest.mark.parametrize("suffix", ["png", "svg"])
def test_the_bytes_repeat_whatever_the_users_settings(suffix, tmp_path):
    first, second = tmp_path / f"first.{suffix}", tmp_path / f"second.{suffix}"
    save_chart(pairing_matrix(field("two")), first)
    with matplotlib.rc_context({"font.size": 30, "figure.facecolor": "red"}):
        save_chart(pairing_matrix(field("two")), second)
        assert matplotlib.rcParams["font.size"] == 30
    assert first.read_bytes() == second.read_bytes()


def test_the_dots_are_the_scores_and_the_note_counts_the_games():
    figure = win_rates(field("five"))
    dots = figure.axes[0].collections[-1].get_offsets()
    assert dots[:, 0].tolist() == field("five").standings["score"].to_list()
    assert "40,000 games" in figure.texts[1].get_text()


def test_other_formats_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"\.png or \.svg"):
        save_chart(win_rates(field("two")), tmp_path / "chart.gif")
