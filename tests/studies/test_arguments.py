"""The API checks its arguments as the commands do, and takes natural Python values."""

import os
import random
import sys
from pathlib import Path

import matplotlib as mpl
import numpy as np
import polars as pl
import pytest

from seqsim import InputError, Move, Position, Run, open_run, play_tournament, resume_run
from tests.support import bot, cli

EMPTY = [["."] * 10] * 10
NEVER_RIGHT = [2.5, -1, object(), b"x", [[None]], np.array([1, 2])]
TABLE = ["rules", "board", "settings", "players", "sides", "seed"]
RUNNING = ["games", "workers", "cluster", "on_error", "quiet", "out", "entrants", "against"]
CALLS = {
    **{name: lambda it, name=name: play_tournament(**{name: it}) for name in TABLE + RUNNING},
    **{
        f"Position {name}": lambda it, name=name: Position(**{name: it})
        for name in [*TABLE, "deal", "keep_dead"]
    },
    "open_run": open_run,
    "resume_run": resume_run,
    "Run": Run,
    "choose": lambda it: Position().choose(it),
    "play": lambda it: Position().play(it),
    "drawing": lambda it: Position.from_drawing(it, "7H"),
    "hand": lambda it: Position.from_drawing(EMPTY, it),
    "discards": lambda it: Position.from_drawing(EMPTY, "7H", discards=it),
    "seat": lambda it: Position.from_drawing(EMPTY, "7H", seat=it),
}


@pytest.mark.parametrize("call", CALLS)
def test_wrong_values_are_refused(call):
    for value in NEVER_RIGHT + [True] * (call not in ("quiet", "Position keep_dead")):
        with pytest.raises(InputError):
            CALLS[call](value)
    assert not any(Path().iterdir())


def process_state():
    generators = random.getstate(), np.random.get_state()[1].tolist()
    libraries = dict(dict.items(mpl.rcParams)), pl.Config.state()
    return Path.cwd(), dict(os.environ), list(sys.path), generators, libraries


def test_natural_values_play_and_leave_the_process_alone(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    bot("home/b[1].py", "return 0")
    before = process_state()
    run = play_tournament(
        {"mine": Path("~/b[1].py"), "other": "greedy"},
        rules={"hand": 5},
        games=np.int64(4),
        players=np.int8(2),
        workers=np.int64(1),
        time_limit=np.float32(30),
        out="~/run[1]",
    )
    assert process_state() == before
    assert run.path == tmp_path / "home/run[1]"
    assert set(open_run("~/run[1]").games["side0"]) == {"mine", "other"}
    assert cli("replay", "~/run[1]", 0).code == cli("strategies", "new", "~/new").code == 0
    assert not Path("~").exists()


@pytest.mark.parametrize("parameter", ["hand.keep_dead=true", "slip.forget-draw=0.5"])
def test_choose_ignores_no_engine_parameter(parameter):
    with pytest.raises(InputError, match="would do nothing"):
        Position().choose(f"greedy:{parameter}")


def test_choose_takes_an_engine_parameter_that_is_in_force():
    position = Position(keep_dead=True)
    assert position.choose("greedy:hand.keep_dead=true") in position.legal_moves()


def test_a_move_is_whole_numbers():
    position = Position()
    kind, card, cell = position.legal_moves()[0]
    with pytest.raises(InputError, match="not legal"):
        position.play(Move(kind, card, cell + 0.5))
    position.play((kind, card, np.int64(cell)))
    assert position.seat == 1
