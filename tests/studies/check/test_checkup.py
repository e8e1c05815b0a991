import json
import shlex

import numpy as np
import pytest

from seqsim.games.rulebook import first_edition, load_rules
from seqsim.games.spec import find_game, game_names
from seqsim.plans.options import TableOptions
from seqsim.studies.check import check_entrant
from tests.support import assert_refused, bot, cli


def table(game):
    return TableOptions(rules=first_edition(game))


@pytest.mark.parametrize(
    ("game", "name"), [(game, name) for game in game_names() for name in find_game(game).bundled()]
)
def test_every_bundled_strategy_passes_the_check(pool, game, name):
    checkup = check_entrant(pool, table(game), name, games=20)
    assert checkup.passed, checkup


@pytest.mark.parametrize("game", game_names())
def test_a_new_plug_in_beats_random(pool, game):
    assert cli("strategies", "new", "2nd try", "--game", game).code == 0
    checkup = check_entrant(pool, table(game), "2nd try.py", games=4000)
    assert checkup.passed
    assert checkup.score.low > 0.5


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
        (True, True, False, True),
        (True, False, True, False),
        (False, None, None, False),
    ]
    assert "repeat" in found[1]["notes"][0]
    assert found[0]["games_per_second"] > 0
    problem, again = found[2]["problems"][0].split("\nTo see it again: seqsim ")
    assert "With 3 players" in problem
    assert "no such side" in cli(*shlex.split(again), "--workers", 1).err
    assert_refused(cli("strategies", "check", "gone.py"), "no plug-in")


def test_no_command_is_offered_for_a_table_made_in_python(pool):
    rows = load_rules().model_dump(mode="json")["board"]
    text, broken = "\n".join(map(" ".join, rows)), bot("bad.py", "return 1 / 0")
    for given in ({"rules": {"hand": 5}}, {"board": np.array(rows)}, {"board": text}):
        failure = check_entrant(pool, TableOptions(**given), broken, games=2).failure
        assert "ZeroDivisionError" in failure and "To see it again" not in failure
