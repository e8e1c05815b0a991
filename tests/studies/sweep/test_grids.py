import polars as pl
import pytest

from seqsim import InputError
from seqsim.studies.study import open_study
from seqsim.studies.sweep.page import sweep_sentences
from seqsim.studies.sweep.playing import play_sweep
from tests.shared_pool import on_pool
from tests.support import bot


def test_a_grid_plays_every_combination(pool):
    study = on_pool(
        pool, play_sweep, ["greedy"], vary=["hand=3,5", "goal=1,2"], games=200, out="grid"
    )
    table = pl.read_csv("grid/results.csv")
    assert table.select("hand", "goal").rows() == [(3, 1), (3, 2), (5, 1), (5, 2)]
    assert table["mean_turns"][1] > table["mean_turns"][0] + 5
    assert open_study("grid").summary() == study.summary()
    assert study.summary()["fairest"] is None
    assert "charts/mean-turns.png" in (study.path / "report.md").read_text("utf-8")


def test_the_fairest_handicap_is_named(pool):
    entrants = ["a=greedy+greedy", "b=greedy"]
    study = on_pool(pool, play_sweep, entrants, vary="a:handicap.hand=1,6,20", games=400, players=4)
    summary = study.summary()
    scores = [row["score"] for row in summary["values"]]
    assert scores[0] < 0.45 and scores[1] == 0.5 and scores[2] > 0.55
    assert summary["fairest"] == "6"
    assert sweep_sentences(study._findings)[0].startswith("The fairest is a:handicap.hand=6")


def test_the_fairest_goals_by_side_are_named(pool):
    study = on_pool(pool, play_sweep, ["greedy"], vary="goal=[1,2],[2,2],[2,1]", games=200)
    assert study.summary()["fairest"] == "[2,2]"


@pytest.mark.parametrize(
    ("varied", "words"),
    [
        (["hand=3,5", "Hand=6,7"], "varied twice"),
        ([f"{key}=1,2,3,4,5,6" for key in ("hand", "goal", "line")], "limit of 144"),
        (["gredy:handicap.hand=3,5"], "No entrant is named 'gredy'"),
        (["greedy:attack=3,5"], "no parameter 'attack'"),
        (["line-value:attack=2:attack=3,5"], "both varied"),
        (["greedy:handicap.hand=3,3"], "are the same"),
    ],
)
def test_bad_keys_are_refused(pool, varied, words):
    with pytest.raises(InputError, match=words):
        on_pool(pool, play_sweep, ["greedy", "line-value:attack=2"], vary=varied, games=2)


def test_one_member_is_varied_by_its_short_name(pool):
    team = (
        f"greedy+{bot('class/ada.py', 'return pull * move.cell', arguments='view, move, pull=0')}"
    )
    study = on_pool(pool, play_sweep, [team, "random"], vary="ada:pull=1,2", games=2, players=4)
    plans = [row.plan for row in study._findings.rows]
    assert [[it.parameters.get("pull") for it in plan.members] for plan in plans] == [
        [None, 1, None],
        [None, 2, None],
    ]
    assert study._findings.varied_entrant == team


def test_text_with_a_plus_stays_one_entrant(pool):
    path = bot("ada.py", "return 0", arguments="view, move, style='plain'")
    study = on_pool(
        pool, play_sweep, [f"a={path}:style=bold+greedy"], vary="a:handicap.hand=3,4", games=2
    )
    assert study._findings.rows[0].plan.members[0].parameters["style"] == "bold+greedy"
