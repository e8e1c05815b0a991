"""`--html`, and the same from Python."""

import io
import json
from pathlib import Path
from types import SimpleNamespace

import pytest

import seqsim
from seqsim.errors import InputError
from tests.support import assert_refused, cli, stored


@pytest.fixture(autouse=True)
def run(pool):
    stored(pool, "greedy", "blocking", games=4)
    return seqsim.open_run("run")


def test_replay_writes_the_same_page_as_python_and_says_where(run):
    done = cli("replay", "run", 3, "--html", "pages/game.html")
    assert done == (0, f"To step through the game, open {Path('pages/game.html')}\n", "")
    page = run.write_replay(3, "again.html").read_bytes()
    assert page == Path("pages/game.html").read_bytes()
    assert b"Game 3 of classic" in page
    assert b"Next mistake" not in page


def test_review_writes_its_verdict_and_keeps_its_json_clean(run):
    done, review = cli("review", "run", 1, "--html", "review.html", "--json"), run.review(1)
    assert (json.loads(done.out), done.code) == (review.summary(), 0)
    assert "review.html" in done.err
    page = review.write_html("again.html").read_bytes()
    assert page == Path("review.html").read_bytes()
    assert b"lost" in page


@pytest.mark.parametrize("command", ["replay", "review"])
def test_a_file_that_exists_is_refused_before_any_game_is_played(command, monkeypatch):
    monkeypatch.delattr("seqsim.studies.replay.GameReader.games")
    Path("mine.html").write_text("mine")
    assert_refused(cli(command, "run", 0, "--html", "mine.html"), "mine.html already exists")
    assert Path("mine.html").read_text() == "mine"


@pytest.mark.parametrize(
    ("games", "file", "words"),
    [
        (["0-2"], "game.html", "one game, and not 3"),
        (["0", "1"], "game.html", "one game, and not 2"),
        (["4"], "game.html", "4"),
        (["0"], "run/games/game.html", "only for the run's own rows"),
        (["0"], "plain/game.html", "not a folder"),
    ],
)
def test_what_cannot_be_written_is_refused(games, file, words):
    Path("plain").touch()
    assert_refused(cli("replay", "run", *games, "--html", file), words)
    assert not list(Path().rglob("*.html"))


def test_python_refuses_what_is_no_id_or_no_path(run):
    with pytest.raises(InputError, match="game"):
        run.write_replay("game.html", 0)
    with pytest.raises(InputError, match="must be a path"):
        run.write_replay(0, None)


def test_only_a_terminal_is_told_of_the_page(monkeypatch):
    assert "--html" not in cli("replay", "run", 2, "--boards").out
    terminal = type("Terminal", (io.StringIO,), {"isatty": lambda _: True})
    monkeypatch.setattr("tests.support.io", SimpleNamespace(StringIO=terminal))
    last_line = cli("replay", "run", 2, "--boards").out.splitlines()[-1]
    assert last_line.endswith("seqsim replay run 2 --html game.html")
