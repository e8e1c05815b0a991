"""Results on an 80-column terminal without colour."""

import io
import subprocess
import sys

import pytest
from rich.cells import cell_len
from rich.console import Console

from seqsim.report.render.terminal import print_page
from seqsim.report.run.screen import run_screen
from tests.report.fields import FIELDS, ODD_NAMES, field


def screen(name, withdrawn=None):
    console = Console(file=io.StringIO(), width=80)
    print_page(console, run_screen(field(name), withdrawn or {}, ""))
    return console.file.getvalue()


@pytest.mark.parametrize("name", [name for name in FIELDS if name != "self-play"])
def test_every_score_is_shown_within_80_columns(name):
    text = screen(name)
    assert max(map(cell_len, text.splitlines())) <= 80
    assert all(f"{score:.1%}" in text for score in field(name).standings["score"])


def test_self_play_ranks_nobody():
    assert "greedy against itself: " in screen("self-play")
    assert "Score" not in screen("self-play")


def test_labels_stay_text():
    text = screen("odd-names")
    assert all(text.count(name) >= 3 for name in ODD_NAMES)


def test_ties_are_marked():
    assert "=3  greedy" in screen("five")


def test_a_withdrawal_gives_its_reason_as_text():
    text = screen("forfeited", {"broken": "bad [/line] \x1b[2J"})
    assert "broken (withdrawn)" in text
    assert r"broken was withdrawn: bad [/line] \x1b[2J" in text


def test_the_screen_needs_no_matplotlib():
    script = (
        "import sys, seqsim.report.run.screen, seqsim.report.render.terminal\n"
        "sys.exit('matplotlib' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
