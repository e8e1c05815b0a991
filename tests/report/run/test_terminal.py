"""Results on an 80-column terminal without colour."""

import io

import pytest
from rich.cells import cell_len
from rich.console import Console

from seqsim.report.formats import interval, short_names
from seqsim.report.run.terminal import print_results
from seqsim.stats.intervals import Interval
from tests.report.fields import CLASS, FIELDS, ODD_NAMES, field


def screen(name, withdrawn=None):
    console = Console(file=io.StringIO(), width=80)
    print_results(console, field(name), withdrawn or {})
    return console.file.getvalue()


@pytest.mark.parametrize("name", FIELDS)
def test_every_score_is_shown_within_80_columns(name):
    text = screen(name)
    assert max(map(cell_len, text.splitlines())) <= 80
    assert all(f"{score:.1%}" in text for score in field(name).standings["score"])


def test_labels_stay_text():
    text = screen("odd-names")
    assert all(text.count(name) >= 3 for name in ODD_NAMES)


def test_ties_are_marked():
    assert "=3  greedy" in screen("five")


def test_a_withdrawal_gives_its_reason_as_text():
    text = screen("forfeited", {"broken": "bad [/line] \x1b[2J"})
    assert "broken (withdrawn)" in text
    assert r"broken was withdrawn: bad [/line] \x1b[2J" in text


def test_long_names_still_differ_when_cut():
    names = short_names(list(CLASS), 22)
    assert len(set(names)) == len(CLASS)
    assert max(map(len, names)) == 22


def test_an_interval_shows_enough_digits_to_have_width():
    assert interval(Interval(0.53, 0.528, 0.532)) == "53.0% (52.8–53.2%)"
    assert interval(Interval(0.5, 0.4999, 0.5001)) == "50.00% (49.99–50.01%)"
    assert interval(Interval(0, -0.002, 0.003)) == "0.0% (-0.2 to 0.3%)"
