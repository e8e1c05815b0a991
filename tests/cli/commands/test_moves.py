"""`seqsim moves`, and the same from Python."""

import json
import shutil
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from seqsim import InputError, open_run
from tests.support import assert_refused, bot, cli, stored


@pytest.fixture(scope="module")
def run(pool, tmp_path_factory):
    path = tmp_path_factory.mktemp("moves") / "run"
    return open_run(stored(pool, "=1+é=greedy", "random", games=60, path=path).path)


def test_files_hold_the_rows_of_the_frame(run):
    frame = run.moves()
    done = cli("moves", run.path, "--out", "new/all.parquet")
    assert done.out == f"Wrote {frame.height:,} rows for 60 games to {Path('new/all.parquet')}\n"
    assert_frame_equal(pl.read_parquet("new/all.parquet"), frame)

    assert cli("moves", run.path, "0-39", 50, "--out", "some.CSV").code == 0
    assert Path("some.CSV").read_bytes().startswith(b"\xef\xbb\xbfgame,deal,")
    some = frame.filter((pl.col("game") < 40) | (pl.col("game") == 50))
    some = some.with_columns(pl.col("entrant", "do").cast(pl.String).replace("=1+é", "'=1+é"))
    assert_frame_equal(pl.read_csv("some.CSV", schema=some.schema), some)


def test_a_replay_from_python_is_the_command_s(run):
    assert run.replay(np.int64(7)) == json.loads(cli("replay", run.path, 7, "--json").out)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--out", "kept.csv"], "already exists"),
        (["--out", "kept.csv/moves.csv"], "kept.csv is not a folder"),
        (["--out", "moves.xlsx"], ".parquet or .csv"),
        (["60", "--out", "moves.csv"], "from 0 to 59"),
        (["--out", "{run}/games/more.parquet"], "only for the run's own rows"),
    ],
)
def test_refusals_write_nothing(run, arguments, words):
    Path("kept.csv").write_text("mine")
    assert_refused(cli("moves", run.path, *(it.format(run=run.path) for it in arguments)), words)
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("kept.csv", "mine")]


@pytest.mark.parametrize("games", [-1, 1.5, True, [0, None], range(61), range(-1, 3), "x"])
def test_ids_that_are_no_games_are_refused(run, games):
    with pytest.raises(InputError, match="game"):
        run.moves(games)


def test_too_many_moves_for_memory_are_refused_with_the_command(run, monkeypatch):
    turns = run.games["turns"].sum()
    for limit in (turns - 1, turns):  # Before any is played, and once exchanges are counted too.
        monkeypatch.setattr("seqsim.studies.moves.MAX_ROWS", limit)
        with pytest.raises(InputError, match=r"seqsim moves .* --out moves\.parquet"):
            run.moves()


@pytest.mark.parametrize("name", ["moves.parquet", "moves.csv"])
def test_a_game_that_is_refused_leaves_no_file(pool, name):
    stored(pool, "blocking", "greedy", f"last={bot('mine.py', 'return move.cell')}", games=20)
    shutil.rmtree("run/moves")
    done = cli("moves", "run", *[0] * 40, "0-59", "--out", f"out/{name}")
    assert_refused(done, "are missing from")
    assert list(Path("out").iterdir()) == []


def test_a_game_is_listed_up_to_a_crash_and_a_withdrawn_one_has_no_rows():
    body = "return os._exit(1) if turns_played(view) > 3 else random_move(view)"
    entrants = bot("dies.py", body, above="import os", arguments="view"), bot("typo.py", "return (")
    options = "--games", 1, "--on-error", "forfeit", "--workers", 1, "--out", "run"
    assert cli("tournament", *entrants, "--against", "random", *options).code == 0
    run = open_run("run")
    assert run.games["cause"].to_list() == ["crash", "crash", "load", "load"]
    assert run.moves([0, 2]).select("game", "turn").rows() == [(0, turn) for turn in range(4)]
    with pytest.raises(InputError, match="was not played"):
        run.position(2)


def test_the_terminal_shows_a_print_under_its_move(pool):
    body = "print('[red]turn\\x1b[1m', turns_played(view)); return random_move(view)"
    stored(pool, bot("talks.py", body, arguments="view"), games=1)
    done = cli("replay", "run", 0)
    lines = [line.strip() for line in done.out.splitlines()]
    [printed] = (it for it in lines if it.startswith("> [red]turn") and it.endswith(" 1"))
    assert lines[lines.index(printed) - 1].startswith("2  green plays")
    assert "\x1b" not in done.out


def test_a_run_has_charts_and_a_display(run):
    assert {"win-rates", "game-lengths"} <= run.charts().keys()
    assert "<table" in run._repr_html_()
