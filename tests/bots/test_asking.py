"""Plug-ins that ask a bundled strategy for its move."""

from pathlib import Path

import pytest
from polars.testing import assert_frame_equal

from seqsim import (
    InputError,
    Position,
    ask,
    imagine,
    play_on,
    random_move,
    recall,
    remember,
    turns_played,
)
from seqsim.bots.by_hand import load_player
from seqsim.bots.python import compiling
from seqsim.engine.choosing import asked_move
from tests.support import bot, planned_run, rows

TYPED = "line-value:attack=3,save_jacks=true"


def assert_same_games(pool, asker, asked, **options):
    games = (rows(pool, f"it={each}", "random", games=20, **options) for each in (asker, asked))
    assert_frame_equal(*games)


@pytest.mark.parametrize(("asked", "compiled"), [(TYPED, True), (TYPED, False), ("expert", False)])
def test_a_plug_in_that_only_asks_plays_the_very_same_games(pool, asked, compiled):
    asker = bot("asks.py", f"return ask(view, {asked!r})", compiled, arguments="view")
    assert_same_games(pool, asker, asked)


@pytest.mark.parametrize("compiled", [True, False])
@pytest.mark.parametrize("game", ["dice", "ten-card"])
def test_the_other_games_ask_their_own_strategies(pool, game, compiled):
    Path("asks.py").write_text(
        f"from seqsim.{game.replace('-', '_')} import ask, strategy\n"
        f"@strategy(compiled={compiled})\ndef asks(view):\n    return ask(view, 'greedy')\n"
    )
    assert_same_games(pool, "asks.py", "greedy", rules=game)


def test_a_scorer_that_asks_keeps_its_own_parameters_and_ranking(pool):
    """Its scores never tie, so the random numbers that asking uses up cannot matter."""
    score = "return pull * (1000 * move.cell + move.card)"
    options = {"compiled": True, "arguments": "view, move, pull=-1.0"}
    asker = bot("asks.py", f"ask(view, {TYPED!r}); {score}", **options)
    assert_same_games(pool, asker, bot("alone.py", score, **options))


def test_the_asked_strategy_has_a_memory_and_imagined_games_of_its_own():
    body = """
        imagine(view, 0)
        remember(view, 0, recall(view, 0) + 1)
        return legal_moves(view)[int(recall(view, 0))]
    """
    game = Position()
    asked = load_player(bot("counts.py", body, True, arguments="view"), game._stepper)
    world = imagine(game.view, 0)
    play_on(world, random_move(world))
    remember(game.view, 0, 7.0)
    moves = [asked_move(game._stepper.table, asked._chooser.address) for _ in range(2)]
    assert list(map(game._stepper.move_of, moves)) == game.legal_moves()[1:3]
    assert (recall(game.view, 0), turns_played(world)) == (7.0, 1)


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ("gredy", "no strategy 'gredy'.*greedy"),
        ("greedy:depth=2", "no parameter 'depth'"),
        ("greedy:slip.forget_draw=0.5", "entrant that asks"),
        ("./mine.py", "bundled strategy's name"),
    ],
)
def test_what_cannot_be_asked_is_explained(pool, asked, words):
    with pytest.raises(InputError, match=words):
        ask(Position().view, asked)
    with pytest.raises(InputError, match=f"{words}.*line 6") as refusal:
        planned_run(pool, bot("asks.py", f"return ask(view, {asked!r})", True, arguments="view"))
    assert "compiled=False" not in str(refusal.value)


def test_compiled_code_must_name_the_strategy_outright(pool):
    body = "return ask(view, 'greedy' if my_side(view) else 'random')"
    with pytest.raises(InputError, match=r"one fixed text.*compiled=False"):
        planned_run(pool, bot("asks.py", body, True, arguments="view"))


def test_cached_code_that_asks_goes_with_the_bundled_code(monkeypatch):
    before = compiling.bot_code_path("asks", "sequence")
    monkeypatch.setattr(compiling, "asked_digest", lambda game: "edited")
    assert compiling.bot_code_path("asks", "sequence") != before
