import subprocess
import sys
from fractions import Fraction

import pytest

from seqsim.engine.board.geometry import Geometry
from seqsim.games.rulebook import load_rules
from seqsim.games.spec import BoardPlan
from seqsim.report.charts.board_map import board_map
from seqsim.report.charts.odds import chance_text
from seqsim.report.page import Chart, Table
from seqsim.report.run.odds_sections import odds_sections


def blocks(edition, kind):
    (section,) = odds_sections(load_rules(edition), 2, 2)
    return [block for block in section.blocks if isinstance(block, kind)]


def test_the_classic_table():
    assert blocks("classic", Table)[0].rows[0] == ("7 (2 players)", "24.65%", "43.89%")


def test_only_a_board_gets_a_map():
    assert [chart.name for chart in blocks("dice", Chart)][-1] == "lines-through-spaces"
    assert [chart.name for chart in blocks("ten-card", Chart)] == [
        "drawn-card",
        "kings-in-a-layout",
    ]


def test_exact_odds_need_no_compiler():
    script = (
        "import sys; from seqsim.games.rulebook import editions, load_rules\n"
        "from seqsim.report.run.odds_sections import exact_odds\n"
        "for name in editions(): exact_odds(load_rules(name), 2, 2)\n"
        "sys.exit('numba' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("chance", "text"),
    [
        (0, "0.00%"),
        (Fraction(1, 13), "7.69%"),
        (1 / 83_210, "1 in 83,200"),
        (1e-30, "under 1 in 10¹²"),
    ],
)
def test_rare_chances_keep_their_figures(chance, text):
    assert chance_text(chance) == text


def test_a_map_shows_each_face_as_text_with_its_value():
    board = BoardPlan(Geometry(1, 3, 3), [["$x^$", "New York City", "**"]], frozenset({2}))
    figure = board_map(board, [0, 2.5, 12.34], title="Map", note="", unit="%")
    figure.draw_without_rendering()
    shown = [text.get_text() for text in figure.axes[0].texts]
    assert shown == ["$x^$", "0.0", "New York\nCity", "2.5", "**", "12.3"]
