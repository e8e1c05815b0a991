"""Games that are stepped from Python."""

import sys
from pathlib import Path

import pytest

from seqsim import EXCHANGE, InputError, Position, RunError, gain, legal_moves, strategy
from seqsim.games.rulebook import first_edition
from seqsim.games.spec import game_names
from tests.support import bot, planned_run, transcripts_of

EMPTY_ROW = ". . . . . . . . . .\n"
FOUR_IN_ROW_5 = 4 * EMPTY_ROW + ". . . . b b b b . .\n" + 5 * EMPTY_ROW


@strategy
def eager(view, move):
    return gain(view, move)


def moves_to_the_end(position, entrants):
    moves = []
    while not position.is_over:
        moves.append(position.choose(entrants[position.side]))
        position.play(moves[-1])
    return moves


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("game", game_names())
def test_stepping_plays_the_tournament_s_games(pool, game, players):
    table = {"rules": first_edition(game), "players": players, "seed": 7}
    planned = planned_run(pool, "greedy", "random", games=12, **table)
    position = Position(**table)
    for transcript in transcripts_of(pool, planned, range(12)):
        position.restart(transcript["game"] // len(planned.seatings))
        moves_to_the_end(position, transcript["entrants"])
        assert position.winner == transcript["winner"]
        assert position._stepper.table.event_hash % 2**32 == transcript["trace"]


def test_a_function_plays_as_its_compiled_twin_does():
    by_function = moves_to_the_end(Position(deal=3), [eager, "random"])
    assert by_function == moves_to_the_end(Position(deal=3), ["greedy", "random"])


def test_a_drawn_position_is_played_on():
    position = Position.from_drawing(FOUR_IN_ROW_5, "7H 2S JS", settings={"goal": 1})
    move = position.choose(eager)
    assert position.describe(move) == "place 7H at I5"
    position.play(move)
    assert (position.is_over, position.winner, position.legal_moves()) == (True, 0, [])
    with pytest.raises(InputError, match="game is over"):
        position.choose(eager)


def test_a_function_s_error_is_raised_and_a_file_s_is_explained():
    @strategy
    def broken(view):
        return legal_moves(view)[1000]

    with pytest.raises(IndexError):
        Position().choose(broken)
    with pytest.raises(RunError, match=r"ZeroDivisionError.*bad\.py, line 6"):
        Position().choose(bot("bad.py", "return 1 / 0"))
    with pytest.raises(InputError, match="Put @strategy on it"):
        Position().choose(lambda view: None)


def test_an_illegal_move_changes_nothing():
    position = Position()
    picture, move = str(position), position.legal_moves()[0]
    for wrong in (move._replace(cell=0), move._replace(kind=EXCHANGE), "7H", None):
        with pytest.raises(InputError, match="not legal"):
            position.play(wrong)
    with pytest.raises(InputError, match=r"^'place 7H at I5' is not legal: give a Move"):
        position.play("place 7H at I5")
    assert str(position) == picture


def test_a_dot_on_the_import_path_does_not_mix_up_two_bots_files(monkeypatch):
    monkeypatch.setattr(sys, "path", [".", *sys.path])
    monkeypatch.setattr(sys, "path_importer_cache", {})
    position = Position()
    for name, sign in (("first", 1), ("last", -1)):
        imports = "from leaning import SIGN\ntry:\n    import absent\nexcept ImportError:\n    pass"
        path = bot(f"{name}/mine.py", "return SIGN * move.cell", above=imports)
        Path(name, "leaning.py").write_text(f"SIGN = {sign}")
        assert position.choose(path).cell == sign * max(
            sign * it.cell for it in position.legal_moves()
        )


def test_a_notebook_shows_the_table():
    position = Position.from_drawing(FOUR_IN_ROW_5, "7H")
    assert repr(position) == f"<Position classic: turn {position.turn}, seat 0 to move>"
    assert position._repr_html_() == f"<pre>{position}</pre>"
