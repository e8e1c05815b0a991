import subprocess
import sys

from seqsim.plans.options import TableOptions
from seqsim.report.page import Chart, TextTable, unfolded
from seqsim.studies.verify.page import odds_section
from seqsim.studies.verify.verification import verify


def blocks(edition, kind):
    section = odds_section(verify(TableOptions(rules=edition).setup(), 1000))
    return [block for block in unfolded(section.blocks) if isinstance(block, kind)]


def test_the_classic_table():
    assert blocks("classic", TextTable)[1].rows[0][:4] == (
        "7 (2 players)",
        "A two-eyed Jack",
        "yes",
        "24.65%",
    )


def test_only_a_board_gets_a_map():
    assert [chart.name for chart in blocks("dice", Chart)][-1] == "lines-through-spaces"
    assert [chart.name for chart in blocks("ten-card", Chart)] == [
        "drawn-card",
        "kings-in-a-layout",
    ]


def test_exact_odds_need_no_compiler():
    script = (
        "import sys; from seqsim.games.rulebook import editions, load_rules\n"
        "from seqsim.games.spec import exact_odds\n"
        "for name in editions(): exact_odds(load_rules(name), 2, 2)\n"
        "sys.exit('numba' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_titles_state_what_the_charts_show():
    assert [chart.draw().get_label() for chart in blocks("classic", Chart)[1:]] == [
        "Any Jack in a hand of 7: 43.89% of the time",
        "No Jacks in a hand of 7: 56.11% of the time",
        "A drawn card is a Jack: 7.69% of the time",
        "The best spaces lie on 20 lines, and the worst on 3",
    ]


def test_other_rules_say_that_the_guide_is_not_checked_and_what_it_is():
    section = odds_section(verify(TableOptions(settings={"turn_limit": 500}).setup(), 1000))
    assert "The guide is " in section.blocks[0].text
    assert "its claims are not checked" in section.blocks[0].text
