import subprocess
import sys

from seqsim.games.rulebook import load_rules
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
