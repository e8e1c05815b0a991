"""Luck is tallied by deal, whatever the batches."""

import numpy as np
import polars as pl
import pytest

from seqsim.games.spec import LuckMeasure
from seqsim.stats.intervals import DealSums
from seqsim.stats.luck import LuckTally
from tests.stats import simulated


def lucky_rows(deals, seatings=1, seed=0):
    """Games that the side with more Jacks tends to win, repeated in every seating of a deal."""
    random = np.random.default_rng(seed)
    jacks = random.binomial(7, 1 / 13, size=(2, deals))
    winners = (random.random(deals) < 0.5 + 0.1 * (jacks[1] - jacks[0])).astype(int)
    rows = simulated.rows_of(np.repeat(winners[:, None], seatings, axis=1))
    return rows.with_columns(
        pl.Series(f"jacks_dealt{side}", np.repeat(jacks[side], seatings)) for side in (0, 1)
    )


def luck_of(*frames, seatings=1):
    tally = LuckTally(LuckMeasure("jacks_dealt", "Jacks dealt", is_dealt=True), 2, seatings)
    for rows in frames:
        tally.add(rows)
    return tally.result()


def test_groups_match_a_direct_count_and_the_rare_ones_are_pooled():
    rows = lucky_rows(3000)
    sides = pl.concat(
        rows.select("turns", jacks=f"jacks_dealt{side}", score=f"score{side}") for side in (0, 1)
    )
    luck = luck_of(rows)
    assert [group.label for group in luck.groups] == ["0", "1", "2", "3 or more"]
    assert luck.rest.label == "1 or more"
    for group in [*luck.groups, luck.rest]:
        jacks = pl.col("jacks")
        held = sides.filter(jacks >= group.number if group.or_more else jacks == group.number)
        assert group.sides == held.height
        assert group.score.value == pytest.approx(held["score"].mean())
        assert group.mean_turns == pytest.approx(held["turns"].mean())


def test_playing_a_deal_again_does_not_narrow_the_intervals():
    once, often = luck_of(lucky_rows(500)), luck_of(lucky_rows(500, 20), seatings=20)
    assert often.rest.sides == 20 * once.rest.sides
    assert often.rest.score == pytest.approx(once.rest.score)


def test_both_sides_of_a_game_are_one_observation():
    rows = lucky_rows(500)
    dealt_none = [(rows[f"jacks_dealt{side}"] == 0).to_numpy().astype(int) for side in (0, 1)]
    won = [rows[f"score{side}"].to_numpy().astype(int) for side in (0, 1)]
    by_deal = DealSums()
    by_deal.add(dealt_none[0] * won[0] + dealt_none[1] * won[1], sum(dealt_none))
    assert luck_of(rows).groups[0].score == pytest.approx(by_deal.share())


def test_batches_make_no_difference():
    rows = lucky_rows(400, 2)
    assert luck_of(*rows.iter_slices(14), seatings=2) == luck_of(rows, seatings=2)


def test_forfeits_are_left_out():
    rows = lucky_rows(400)
    forfeited = simulated.ended(rows, pl.col("game") >= 300, "forfeit", (0, 1), 0, "error")
    assert luck_of(forfeited) == luck_of(rows.head(300))


def test_there_is_no_result_without_two_counts_to_compare():
    rows = lucky_rows(50)
    assert luck_of(rows.with_columns(jacks_dealt0=0, jacks_dealt1=0)) is None
    assert luck_of(rows.drop("jacks_dealt0", "jacks_dealt1")) is None
    assert luck_of(simulated.ended(rows, pl.lit(True), "forfeit", (0, 1), 0, "load")) is None


def test_huge_counts_are_pooled():
    luck = luck_of(lucky_rows(50).with_columns(jacks_dealt0=0, jacks_dealt1=5000 + pl.col("game")))
    assert [group.label for group in luck.groups] == ["0", "40 or more"]
