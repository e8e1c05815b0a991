"""`strategies new`, `strategies check`, `match` and `tune`."""

import json
import shlex
from pathlib import Path

import pytest

from seqsim import InputError, open_run
from seqsim.games.rulebook import first_edition, load_rules
from seqsim.games.spec import game_names
from seqsim.plugins.finding import bundled
from seqsim.runs.options import make_setup
from seqsim.studies.check.checkup import check_entrant
from seqsim.studies.tune.tuner import Tuner
from tests.support import assert_refused, bot, cli


def setup(game="sequence"):
    return make_setup(load_rules(first_edition(game)), None, None, 0)


@pytest.mark.parametrize(
    ("game", "name"), [(game, name) for game in game_names() for name in bundled(game)]
)
def test_every_bundled_strategy_passes_the_check(pool, game, name):
    checkup = check_entrant(pool, setup(game), name, games=20)
    assert checkup.passed, checkup


@pytest.mark.parametrize("game", game_names())
def test_a_new_plug_in_beats_random(pool, game):
    assert cli("strategies", "new", "2nd try", "--game", game).code == 0
    checkup = check_entrant(pool, setup(game), "2nd try.py", games=4000)
    assert checkup.passed
    assert checkup.score.low > 0.5


def test_new_overwrites_nothing():
    Path("mine.py").write_text("precious")
    assert_refused(cli("strategies", "new", "mine"), "already exists")
    assert Path("mine.py").read_text() == "precious"


def test_check_finds_each_kind_of_trouble():
    counter = "global calls\ncalls += 1\nreturn (calls * 7919 + move.cell) % 13"
    entrants = [
        bot("fine.py", "return gain(view, move)"),
        bot("counter.py", counter, above="calls = 0"),
        bot("duel_only.py", "return gaps(view, 0, 1 - my_side(view))"),
        bot("typo.py", "return ("),
    ]
    done = cli("strategies", "check", *entrants, "--games", 20, "--json")
    assert done.code == 1
    found = json.loads(done.out)["entrants"]
    assert [(each["loads"], each["legal"], each["repeats"], each["passed"]) for each in found] == [
        (True, True, True, True),
        (True, True, False, False),
        (True, False, True, False),
        (False, None, None, False),
    ]
    assert found[0]["games_per_second"] > 0
    problem, again = found[2]["problems"][0].split("\nTo see it again: seqsim ")
    assert "With 3 players" in problem
    assert "no such side" in cli(*shlex.split(again), "--workers", 1).err
    assert_refused(cli("strategies", "check", "gone.py"), "no plug-in")


def test_the_listing_has_every_bundled_strategy():
    listed = json.loads(cli("strategies", "--json").out)["strategies"]
    expected = {(game, name) for game in game_names() for name in bundled(game)}
    assert {(each["game"], each["name"]) for each in listed} == expected
    assert all(each["description"] for each in listed)
    keys = ["name", "game", "description", "form", "compiled", "parameters", "engine_parameters"]
    assert all(list(each) == keys for each in listed)
    assert_refused(cli("strategies", "--json", "show", "greedy"), "--json before 'show'")
    assert "always_block" in cli("strategies", "show", "jack-hoarding").out


@pytest.mark.parametrize(
    ("arguments", "verdict", "most_games"),
    [
        ("greedy greedy", "equal", 2000),
        ("random greedy", "b", 100),
        ("blocking random --players 3", "a", 200),
        ("greedy corner-seeking --games 100", "undecided", 100),
    ],
)
def test_match(arguments, verdict, most_games):
    done = cli("match", *arguments.split(), "--workers", 1, "--json")
    result = json.loads(done.out)
    assert (done.code, result["verdict"]) == (0, verdict)
    assert list(result) == ["run", "seed", "verdict", "games", "score", "low", "high"]
    assert result["low"] < result["high"]
    assert result["games"] == len(open_run(result["run"]).games) <= most_games


def test_tune_finds_a_gain_that_holds_on_fresh_deals(pool):
    tuned = Tuner(pool, setup(), "line-value:attack=1,defend=0", ["blocking"], []).tune(50_000)
    assert tuned.gain.low > 0.02
    assert tuned.search_games + 2 * tuned.fresh_games <= 50_000
    assert tuned.entrant == "line-value:attack={attack},defend={defend}".format(**tuned.values)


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
        Tuner(pool, setup(), entrant, ["random"], asked).tune(games)
