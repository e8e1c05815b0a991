import json

import pytest

from seqsim import InputError
from seqsim.studies.tune import tune_strategy
from tests.shared_pool import on_pool
from tests.support import bot, cli


def test_tune_finds_a_gain_that_holds_on_fresh_deals(pool):
    tuned = on_pool(
        pool, tune_strategy, "line-value:attack=1,defend=0", against="blocking", games=50_000
    )
    found = tuned.summary()
    assert found["low"] > 0.02
    assert found["search_games"] + 2 * found["games"] <= 50_000
    attack, defend = found["parameters"].values()
    assert tuned.entrant == f"line-value:attack={attack:g},defend={defend:g}"
    assert tuned.table.rows() == [("attack", 1, attack), ("defend", 0, defend)]
    assert str(tuned).splitlines()[-1] == tuned.entrant


def test_tune_keeps_to_the_parameters_and_range_given():
    start = "line-value:defend=0,save_jacks=true"
    done = cli("tune", start, "--param", "defend=0:0.1", "--games", 4000, "--workers", 1, "--json")
    result = json.loads(done.out)
    assert 0 <= result["parameters"].pop("defend") <= 0.1
    assert (result["parameters"], result["seed"]) == ({}, 0)
    assert result["entrant"].endswith(",save_jacks=true")


@pytest.mark.parametrize(
    ("entrant", "asked", "games", "words"),
    [
        ("greedy", [], 1000, "no number to tune"),
        ("line-value", ["atack"], 1000, "Did you mean 'attack'"),
        ("line-value", ["attack=2:1"], 1000, "not a range"),
        ("./", [], 1000, r"^\./ will not load"),
        ("line-value", [], 10, "too few"),
    ],
)
def test_tune_refuses(pool, entrant, asked, games, words):
    with pytest.raises(InputError, match=words):
        on_pool(pool, tune_strategy, entrant, against="random", params=asked, games=games)


def test_forfeits_are_counted_and_prove_no_gain():
    broken = bot("broken.py", "raise ValueError", arguments="view, move, weight=1.0")
    done = cli("tune", broken, "--games", 200, "--on-error", "forfeit", "--workers", 1)
    said = " ".join(done.out.split())
    assert "Forfeits decided 160 games of the search and 40 fresh games" in said
    assert "undecided" in said
