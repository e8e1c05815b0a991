import os
import shutil
from pathlib import Path

import pytest

from seqsim.bots.programs.manifest import read_program
from seqsim.stats.intervals import POINT, DealSums
from seqsim.studies.measures import points_by_deal, sides_held
from seqsim.studies.strategies import languages
from tests.support import assert_refused, cli, planned_run, rows

# Enough for the whole interval to lie above a half.
GAMES = {"classic": 30, "dice": 150, "ten-card": 100}


def starter(language):
    """Its entrant. Only away from CI may a missing toolchain skip a test."""
    assert cli("strategies", "new", language, "--language", language).code == 0
    program = read_program(Path(language))
    for tool in {*program.build[:1], program.command[0]} - {"./bot"}:
        if not shutil.which(tool) and not os.environ.get("CI"):
            pytest.skip(f"{tool} is not installed")
    return f"mine={language}/"


@pytest.fixture(scope="module")
def games_of_first():
    return {}


@pytest.mark.parametrize("language", languages())
def test_a_starter_beats_random_at_every_game_with_the_others_moves(
    guarded, language, games_of_first
):
    pool, entrant = guarded, starter(language)
    for rules, games in GAMES.items():
        plan = planned_run(pool, entrant, "random", rules=rules, games=games)
        played, sums = rows(pool, entrant, "random", rules=rules, games=games), DealSums(POINT)
        sums.add(points_by_deal(played, plan, "mine"), sides_held(plan, "mine"))
        assert sums.share().low > 0.5, rules
        assert played.equals(games_of_first.setdefault(rules, played))
    # Its parser meets escapes and a signed exponent, and the parameter reaches its moves.
    options = {"games": 4, "players": 3, "settings": {"about": 'A "café" \\ [x], {y}: z'}}
    careless = rows(pool, f"{entrant}:caution=-1e-07", "random", "greedy", **options)
    assert careless.equals(games_of_first.setdefault("careless", careless))
    assert not careless.equals(rows(pool, entrant, "random", "greedy", **options))


def test_new_knows_the_languages_and_overwrites_nothing():
    assert languages() == ["cpp", "java", "javascript", "python", "rust"]
    assert "seqsim match mine/ greedy" in cli("strategies", "new", "mine", "--language", "C++").out
    assert_refused(cli("strategies", "new", "mine", "--language", "rust"), "already exists")
    assert not Path("mine/bot.rs").exists()
    assert_refused(cli("strategies", "new", "other", "--language", "jva"), "'java'")
    assert_refused(cli("strategies", "new", "a:b", "--language", "java"), "not a name")
    assert not Path("other").exists()
