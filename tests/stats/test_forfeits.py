"""No score or rating passes off forfeits as play."""

import polars as pl
import pytest

from seqsim.stats.results import ELO, summarize
from seqsim.stats.tally import Tally
from tests.stats import simulated

NAMES = ["strong", "weak", "a", "b"]
SEATINGS = simulated.round_robin(4)
WINNERS = simulated.play([300, -300, 900, 0], SEATINGS, 200)


def with_dropouts(first_deal, cause):
    """From this deal on, a and b forfeit every game."""
    rows = simulated.rows_of(WINNERS)
    for number, seating in enumerate(SEATINGS):
        if absent := [side for side, entrant in enumerate(seating) if entrant >= 2]:
            scores = [float(side != absent[0]) for side in range(2)]
            scores = [0.5, 0.5] if len(absent) == 2 and cause != "error" else scores
            where = (pl.col("game") % len(SEATINGS) == number) & (pl.col("deal") >= first_deal)
            rows = simulated.ended(rows, where, "forfeit", scores, absent[0], cause)
    return rows


@pytest.mark.parametrize("cause", ["load", "error"])
def test_bots_that_never_play_score_nothing_and_move_no_rating(cause):
    results = simulated.results_of(NAMES, SEATINGS, with_dropouts(0, cause))
    own_games = WINNERS[:, [SEATINGS.index((0, 1)), SEATINGS.index((1, 0))]]
    alone = simulated.results_of(NAMES[:2], [(0, 1), (1, 0)], simulated.rows_of(own_games))
    table = results.standings
    assert table[:2].select(ELO).to_numpy() == pytest.approx(alone.standings.select(ELO).to_numpy())
    assert table[2:].select("rank", "score", "elo").rows() == [(3, 0, None)] * 2
    assert results.pairings.filter(pl.col("entrant").is_in(["a", "b"]))["score"].max() == 0
    assert results.to_json()["forfeited"] == 2000


def test_a_bot_that_is_withdrawn_late_comes_last_however_the_rows_were_split():
    rows, tables = with_dropouts(190, "withdrawn"), []
    for deals in (200, 10):
        tally = Tally(NAMES, SEATINGS)
        for part in rows.iter_slices(deals * len(SEATINGS)):
            tally.add(part)
        tables.append(summarize(tally, {"a", "b"}).standings)
    assert tables[0].equals(tables[1])
    assert tables[0]["entrant"].to_list() == NAMES
    assert tables[0]["elo"][:2].sum() == pytest.approx(0, abs=1e-6)
