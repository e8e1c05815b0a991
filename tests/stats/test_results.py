"""From rows to results."""

import json

import numpy as np
import polars as pl
import pytest

from seqsim.errors import InputError
from seqsim.stats.results import cycles, score_matrix
from tests.stats.simulated import (
    ended,
    gauntlet,
    play,
    results_of,
    round_robin,
    rows_of,
    tournament,
)

GAME = pl.col("game")


def test_a_small_run_counted_by_hand():
    rows = rows_of(np.array([[0, 1], [0, 0], [0, 0]])).with_columns(turns=10 * (GAME + 1))
    rows = ended(rows, GAME == 4, "turn-limit", [0.5, 0.5])
    rows = ended(rows, GAME == 5, "forfeit", [0, 1], forfeiter=0, cause="hang")
    results = results_of("ab", round_robin(2), rows)
    assert (results.games, results.deals, results.draws) == (6, 3, 1)
    assert (results.median_turns, results.mean_turns.value) == (30, 30)
    assert results.first_mover.value == 3.5 / 5
    assert results.draw_rate.value == 1 / 6
    assert results.standings.select("entrant", "games", "forfeits", "score").rows() == [
        ("a", 6, 0, 0.75),
        ("b", 6, 1, 0.25),
    ]
    assert results.pairings.row(0)[:4] == ("a", ["b"], 6, 0.75)
    assert results.forfeits.rows() == [("b", "hang", 1)]
    assert results.endings.rows() == [("won", 4), ("turn-limit", 1), ("forfeit", 1)]


def test_results_do_not_depend_on_how_deals_are_split():
    seatings = round_robin(4, 3)
    rows = rows_of(play([0, 50, 100, 150], seatings, 2000), 3)
    rows = ended(rows, GAME % 7 == 0, "turn-limit", [1 / 3] * 3)
    rows = ended(rows, GAME % 11 == 0, "forfeit", [0.5, 0, 0.5], 1, "error")
    whole = results_of("abcd", seatings, rows)
    parts = list(rows.iter_slices(37 * len(seatings)))
    split = results_of("abcd", seatings, rows.clear(), *reversed(parts))
    assert whole.to_json() == split.to_json()
    assert (whole.mean_turns, whole.draw_rate) == (split.mean_turns, split.draw_rate)


def test_an_entrant_on_several_sides_counts_each_game_once():
    seatings = gauntlet([0], [1], 3) + gauntlet([1], [0], 3)
    results = tournament({"a": 100, "b": -100}, seatings, deals=3000)
    best = results.standings.row(0, named=True)
    assert best["games"] == results.games == 18_000
    assert results.standings["score"].sum() == pytest.approx(2 / 3)
    assert best["elo_low"] < 100 < best["elo_high"]


@pytest.mark.parametrize("sides", [2, 3, 6])
def test_self_play(sides):
    results = tournament({"a": 0}, round_robin(1, sides))
    row = results.standings.row(0, named=True)
    assert row["low"] < row["score"] == 1 / sides < row["high"]
    assert (row["elo"], row["games"], row["tied_with"]) == (0, 500, [])


@pytest.mark.parametrize("deals", [10, 50_000])
def test_total_separation_is_finite_and_clear(deals):
    standings = tournament({"a": 9000, "b": 0, "c": -9000}, deals=deals).standings
    assert standings["rank"].to_list() == [1, 2, 3]
    assert standings["elo"].sum() == pytest.approx(0, abs=1e-6)
    assert (standings["elo_high"] - standings["elo_low"]).is_between(400, 4000).all()
    assert standings["elo_low"][0] > 0 > standings["elo_high"][2]


def test_copies_share_a_rank_and_a_small_paired_lead_does_not():
    seatings = round_robin(3)
    winners = np.repeat(np.arange(2000)[:, None] % 2, len(seatings), axis=1)
    winners[:40] = [int(seating[1] == 2) for seating in seatings]
    standings = results_of("abc", seatings, rows_of(winners)).standings
    assert standings.select("rank", "entrant", "tied_with").rows() == [
        (1, "c", []),
        (2, "a", ["b"]),
        (2, "b", ["a"]),
    ]


def test_a_gauntlet_does_not_reward_an_easy_field():
    elos = {"best": 50, "weak": -400, "weaker": -600, "opponent": 0}
    results = tournament(elos, gauntlet([0, 1, 2], [3]), deals=2000)
    assert results.standings["entrant"].to_list() == ["best", "opponent", "weak", "weaker"]
    assert results.standings["score"].arg_max() == 1
    assert score_matrix(results)[:2] == (["best", "weak", "weaker"], ["opponent"])


def test_a_gauntlet_ties_equals_whose_scores_differ():
    results = tournament({"twin": 0, "weak": -600, "opponent": 0}, gauntlet([0, 1], [2]))
    assert results.standings["rank"].to_list() == [1, 1, 3]


def test_a_run_of_forfeits_is_valid_json():
    rows = ended(rows_of(np.zeros((5, 2), int)), GAME >= 0, "forfeit", [0.5, 0.5], 0, "load")
    printed = json.loads(
        json.dumps(results_of("ab", round_robin(2), rows).to_json(), allow_nan=False)
    )
    assert printed["median_turns"] is None
    assert printed["first_mover"] == {"score": 0.5, "low": 0, "high": 1}


@pytest.mark.parametrize(("deals", "found"), [(2, []), (20, [("paper", "rock", "scissors")])])
def test_a_cycle_needs_clear_edges(deals, found):
    seatings = round_robin(3)
    winners = np.array([[int((second - first) % 3 == 1) for first, second in seatings]] * deals)
    assert cycles(results_of(["rock", "paper", "scissors"], seatings, rows_of(winners))) == found


def test_broken_deals_and_no_deals_are_refused():
    rows = rows_of(np.zeros((3, 2), int))
    for damaged in (rows[1:], rows[1:-1], rows.reverse()):
        with pytest.raises(InputError, match="whole deals"):
            results_of("ab", round_robin(2), damaged)
    with pytest.raises(InputError, match="no finished games"):
        results_of("ab", round_robin(2))
