"""Charts are drawn quietly, repeatably and without side effects."""

import matplotlib
import pytest

from seqsim.report.charts.scores import pairing_matrix, win_rates, write_charts
from seqsim.report.charts.style import as_png
from tests.report.fields import FIELDS, field
from tests.stats import simulated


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


@pytest.mark.parametrize(
    ("name", "standings", "pairings"),
    [
        ("two", "blocking comes first, with 6", "blocking scores 6"),
        ("five", "blocking comes first, with 72.4%", "blocking clearly beats all 4 opponents"),
        ("three-sides", "blocking ", "blocking takes over an even share against all 4"),
    ],
)
def test_the_titles_state_the_findings(name, standings, pairings):
    assert win_rates(field(name)).get_label().startswith(standings)
    assert pairing_matrix(field(name)).get_label().startswith(pairings)


def test_no_title_names_a_winner_among_equals_or_after_forfeits_alone():
    equals = simulated.tournament(dict.fromkeys("abc", 0), deals=5)
    assert win_rates(equals).get_label() == "These games cannot tell c from 2 others"
    won = equals.pairings.filter(entrant=equals.standings["entrant"][0])["low"] > 0.5
    assert won.sum() == 1  # By chance: each pairing is judged alone.
    assert pairing_matrix(equals).get_label().endswith(" clearly beats 1 of 2 opponents")
    assert win_rates(field("forfeited")).get_label() == "Forfeits decided every game"


def test_the_leader_stands_out_by_more_than_colour():
    labels = win_rates(field("five")).axes[0].get_yticklabels()
    assert [each.get_text() for each in labels if each.get_weight() == "bold"] == ["blocking"]
