import io
from pathlib import Path

import pytest
from rich.console import Console

import seqsim
from seqsim.cli.conversation import after_game
from seqsim.games.sequence.typed_moves import MoveReader
from seqsim.studies.play import InteractiveGame, line_up
from seqsim.studies.saved_game import review_of, save_game
from tests.support import assert_refused, bot, cli


def played(*entrants, **table):
    game = InteractiveGame(line_up(entrants, seed=3, **table), "red")
    game.play_others()
    while not game.is_over:
        game.play([*MoveReader(game.stepper).exchanges(), *game.stepper.legal_moves()][0])
        game.play_others()
    return game


@pytest.mark.parametrize(
    ("entrants", "table"),
    [
        (["unrepeatable.py"], {}),
        (["you=greedy"], {"players": 3}),
        (["greedy:slip.table_talk=0.1,handicap.hand=3", "random", "blocking"], {}),
    ],
)
def test_a_saved_game_is_the_game_that_was_played(entrants, table, hasty_fits):
    bot("unrepeatable.py", "return os.urandom(1)[0]", above="import os")
    game = played(*entrants, **table)
    run = seqsim.open_run(save_game(game, "kept"))
    assert run.games["trace"].to_list() == [game.stepper.table.event_hash % 2**32]
    figures = "card", "cell", "win_chance", "loss", "luck"
    assert run.review(0).moves[figures].equals(review_of(game).moves[figures])
    assert run.write_report().is_file()


@pytest.mark.parametrize(
    ("answers", "is_typed", "is_reviewed", "is_saved"),
    [
        ("y\nn\n", True, True, False),
        ("n\nY\n", True, False, True),
        ("\nn\nsave\ny\n", True, False, True),
        ("", True, False, False),
        ("y\ny\n", False, False, False),
    ],
)
def test_a_person_is_offered_the_review(answers, is_typed, is_reviewed, is_saved, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(answers))
    monkeypatch.setattr("seqsim.cli.conversation.is_typed", lambda: is_typed)
    after_game(played("greedy"), Console(file=(shown := io.StringIO()), width=80))
    assert ("See a review" in shown.getvalue()) == is_typed
    assert ("Chance of winning for you (red)" in shown.getvalue()) == is_reviewed
    assert len(list(Path().glob("runs/*/run.json"))) == is_saved


def test_a_saved_game_has_the_colours_that_were_played(monkeypatch):
    monkeypatch.setattr("seqsim.cli.conversation.is_typed", lambda: False)
    after_game(played("greedy", out=Path("kept")), Console(file=(shown := io.StringIO())))
    assert "Saved" in shown.getvalue()
    assert "you (red)" in str(seqsim.open_run("kept").review(0))


def test_a_folder_that_is_in_use_is_refused_before_the_game():
    Path("kept").mkdir()
    Path("kept/notes.txt").touch()
    assert_refused(cli("play", "--out", "kept"), "already holds")
