"""Charts are drawn quietly, repeatably and without side effects."""

from dataclasses import replace

import matplotlib
import polars as pl
import pytest

from seqsim.report.charts.scores import elo_ratings, pairing_matrix, win_rates, write_charts
from seqsim.report.charts.style import as_png
from tests.report.fields import FIELDS, field
from tests.report.legibility import assert_legible
from tests.stats import simulated


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", FIELDS)
def test_every_field_is_drawn_without_a_warning(name, tmp_path):
    write_charts(field(name), tmp_path)
    expected = {"win-rates.png"} | (set() if name == "self-play" else {"pairing-matrix.png"})
    assert {path.name for path in tmp_path.iterdir()} == expected


@pytest.mark.parametrize("name", ["five", "thirty"])
def test_a_field_is_legible_on_a_phone(name):
    assert_legible(win_rates(field(name)))
    assert_legible(pairing_matrix(field(name)))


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
    assert pairing_matrix(field("forfeited")).get_label() == "Forfeits decided every game"


def test_a_lead_that_forfeits_made_clear_is_no_clear_lead_in_elo():
    seatings = simulated.round_robin(2)
    rows = simulated.rows_of(simulated.play([0, 10], seatings, 200))
    rows = simulated.ended(rows, pl.col("game") % 4 == 0, "forfeit", (0, 1), 0, "error")
    results = simulated.results_of(["flaky", "sound"], seatings, rows)
    assert win_rates(results).get_label().startswith("sound comes first")
    assert elo_ratings(results).get_label().endswith("which may be chance")
    assert "include 100 forfeits" in " ".join(pairing_matrix(results).texts[1].get_text().split())


def test_equal_ratings_have_no_lead():
    level = field("two").standings.with_columns(elo=pl.lit(0.0))
    title = elo_ratings(replace(field("two"), standings=level)).get_label()
    assert title == "blocking and greedy have the same Elo"


def test_the_leader_stands_out_by_more_than_colour():
    labels = win_rates(field("five")).axes[0].get_yticklabels()
    assert [each.get_text() for each in labels if each.get_weight() == "bold"] == ["blocking"]
