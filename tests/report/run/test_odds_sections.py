import subprocess
import sys

from seqsim.games.rulebook import load_rules
from seqsim.report.page import Chart, TextTable
from seqsim.report.run.odds_sections import odds_fold


def blocks(edition, kind):
    fold = odds_fold(load_rules(edition), 2, 2)
    return [block for block in fold.blocks if isinstance(block, kind)]


def test_the_classic_table():
    assert blocks("classic", TextTable)[0].rows[0] == ("7 (2 players)", "24.65%", "43.89%")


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


def test_the_titles_state_what_the_charts_show():
    assert [chart.draw().get_label() for chart in blocks("classic", Chart)] == [
        "Any Jack in a hand of 7: 43.89% of the time",
        "No Jacks in a hand of 7: 56.11% of the time",
        "A drawn card is a Jack: 7.69% of the time",
        "The best spaces lie on 20 lines, and the worst on 3",
    ]
