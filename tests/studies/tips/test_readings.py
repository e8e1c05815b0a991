import polars as pl
import pytest

from seqsim.games.rulebook import load_rules
from seqsim.runs.playing import play_rows
from seqsim.runs.reading import new_tally
from seqsim.studies.tips.findings import tip_effect
from seqsim.studies.tips.readings import READINGS, TIPS, idle_tips, plan_tips
from tests.support import planned_run


def played(pool, changed, others, games, **table):
    planned = planned_run(pool, changed, against=[others], games=games, **table)
    rows, faults = play_rows(pool, planned, range(planned.deals))
    assert not faults
    tally = new_tally(planned)
    tally.add(rows)
    return planned, tally, rows


def test_every_tip_is_read_for_both_players():
    pairs = {(reading.tip, reading.player) for reading in READINGS}
    assert pairs == {(tip, player) for tip in TIPS for player in ("beginner", "expert")}


@pytest.mark.parametrize("reading", READINGS, ids=lambda each: f"{each.player}-{each.name}")
def test_every_control_really_plays_otherwise(pool, reading):
    _, _, rows = played(pool, *reading.entrants(), games=200)
    traces = rows.group_by("deal").agg(pl.col("trace").n_unique())
    assert traces["trace"].max() == 2


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_tip_that_changes_nothing_has_no_effect_at_all(pool, players):
    plan, tally, _ = played(pool, "follower=greedy", "control=greedy", 60, players=players)
    effect = tip_effect(plan, tally, 0.95)
    assert effect.value == pytest.approx(0, abs=1e-12)
    assert effect.low < 0 < effect.high


@pytest.mark.parametrize("players", [2, 3])
def test_a_better_follower_has_a_positive_effect_whichever_sits_alone(pool, players):
    follower, control = "follower=greedy", "control=random"
    for alone, others, sign in ((follower, control, 1), (control, follower, -1)):
        plan, tally, rows = played(pool, alone, others, 120, players=players)
        name = alone.partition("=")[0]
        points = sum(
            rows.filter(pl.col(f"side{side}") == name)[f"score{side}"].sum()
            for side in range(players)
        )
        effect = tip_effect(plan, tally, 0.95)
        assert effect.value == pytest.approx(sign * (points / len(rows) - 1 / players))
        assert 0 < effect.low < effect.value <= effect.high


@pytest.mark.parametrize(
    ("edition", "changes", "idle"),
    [
        ("classic", {}, set()),
        ("classic", {"corners": "claimed"}, set()),
        ("classic", {"corners": "blocked"}, {1}),
        ("states", {}, {1}),
        ("classic", {"deck.JC": 0, "deck.JD": 0}, {2}),
        ("classic", {"deck.JS": 0, "deck.JH": 0}, {3, 5}),
        ("kids", {"line": 7}, {4}),
    ],
)
def test_tips_that_cannot_apply_are_left_out(edition, changes, idle):
    rules = load_rules(edition, None, changes)
    assert idle_tips(rules).keys() == idle
    plan, _ = plan_tips(rules, 100)
    assert {trial.tip for trial in plan.comparisons} == TIPS.keys() - idle


def test_the_expert_has_no_control_for_corners_that_must_be_claimed():
    plan, readings = plan_tips(load_rules("classic", None, {"corners": "claimed"}), 100)
    assert {trial.player for trial in plan.comparisons if trial.tip == 1} == {"beginner"}
    assert len(plan.comparisons) == len(readings) == len(READINGS) - 1
