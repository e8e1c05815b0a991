"""Results on an 80-column terminal without colour."""

import io
import re
import subprocess
import sys
from types import SimpleNamespace

import polars as pl
import pytest
from rich.cells import cell_len
from rich.console import Console

from seqsim import open_run
from seqsim.plans.options import TableOptions
from seqsim.report.render.terminal import print_page
from seqsim.report.run.screen import run_screen, standings_blocks
from seqsim.stats.intervals import DealSums
from tests.report.fields import FIELDS, ODD_NAMES, field
from tests.stats import simulated
from tests.support import stored


def screen(name, withdrawn=None):
    console = Console(file=io.StringIO(), width=80)
    results = field(name)
    plan = SimpleNamespace(
        entrants=[SimpleNamespace(name=it, members=()) for it in results.entrants],
        withdrawal_reasons=withdrawn or {},
        not_repeating=(),
        league=None,
        setup=TableOptions().setup(),
        deals=results.deals,
        seatings=range(results.games // results.deals),
        pairings=1,
    )
    print_page(console, run_screen(results, plan))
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


def test_a_run_that_is_too_short_says_that_first_and_what_would_do(pool):
    field = [f"b{number}=line-value:attack={1 + number / 10}" for number in range(12)]
    text = str(open_run(stored(pool, *field, games=4).path))
    first, advised = text.split("\n\n")[1], int(re.search(r"--games (\d+)", text)[1])
    assert first.startswith("This run is too short to rank")
    longer = open_run(stored(pool, *field, games=advised, path="longer").path)
    assert (longer.standings["high"] - longer.standings["low"]).median() < 0.06
    assert "too short" not in str(longer)


def test_a_gauntlet_with_forfeits_shows_the_column_that_it_is_ranked_by():
    seatings = simulated.gauntlet([0, 1], [2])
    rows = simulated.rows_of(simulated.play([200, 50, 0], seatings, 500))
    rows = simulated.ended(rows, pl.col("game") % 4 == 0, "forfeit", (0, 1), 0, "error")
    results = simulated.results_of(["strong", "steady", "rival"], seatings, rows)
    table, *notes = standings_blocks(results, {})
    assert results.standings["elo"].arg_max() == 2
    assert results.standings["elo_with_forfeits"].is_sorted(descending=True)
    assert table.headers[-1] == "With forfeits"
    assert any(note.text.startswith("Ranked by Elo with forfeits") for note in notes)


def test_three_sides_have_the_interval_of_all_the_games_that_two_share():
    seatings = simulated.round_robin(5, 3)
    winners = simulated.play([0, 0, 0, -300, 300], seatings, 300)
    results = simulated.results_of(list("abcde"), seatings, simulated.rows_of(winners, 3))
    shared = [at for at, seating in enumerate(seatings) if {0, 1} <= set(seating)]
    sums = DealSums()
    sums.add(sum(winners[:, at] == seatings[at].index(0) for at in shared), len(shared))
    assert results.meetings["a", "b"] == pytest.approx(sums.share())
