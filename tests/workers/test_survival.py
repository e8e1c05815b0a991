import json
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest
from polars.testing import assert_frame_equal

from seqsim import open_run
from seqsim.interrupts import interrupts_held
from seqsim.runs.folder import RunFolder
from seqsim.runs.playing import play_missing
from seqsim.studies.life_cycle import finish_run, reopen
from tests.support import SEQSIM, assert_refused, bot, cli, planned_run, rows
from tests.workers.processes import Session, files_of, paced_field, stored, until, until_played

GAMES = 600


@pytest.fixture(scope="module")
def unbroken(pool, tmp_path_factory):
    return rows(pool, *paced_field(tmp_path_factory.mktemp("unbroken") / "paced"), games=GAMES)


@pytest.fixture
def pulse(tmp_path):
    (tmp_path / "pulse").touch()
    return tmp_path / "pulse"


@pytest.fixture(scope="module")
def finished(pool, tmp_path_factory):
    planned = planned_run(pool, "greedy", "random", games=200)
    path = tmp_path_factory.mktemp("finished")
    return finish_run(pool, RunFolder.create(path, planned)).path


@pytest.fixture
def run(finished):
    """A small finished run."""
    return shutil.copytree(finished, Path("run"))


@contextmanager
def seqsim(*arguments, env=None, **options):
    """A command that must leave nothing in the temporary folder."""
    temporary = Path("temporary").absolute()
    temporary.mkdir(exist_ok=True)
    env = {"PULSE": Path("pulse").absolute(), "TMPDIR": temporary} | (env or {})
    with Session(*SEQSIM, *arguments, env=env, **options) as session:
        yield session
    assert not list(temporary.iterdir())


def tournament(workers, **options):
    field = paced_field(Path("paced").absolute())
    return seqsim(
        "tournament", *field, "--games", GAMES, "--out", "run", "--workers", workers, **options
    )


def play_the_rest(pool, path):
    folder = RunFolder.open(path)
    reopen(pool, folder, None)
    play_missing(pool, folder)


def file_size_limit(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def assert_part_of(unbroken, run):
    part = stored(run)
    assert 0 < len(part) < len(unbroken)
    assert_frame_equal(part, unbroken[part["game"]])
    assert not open_run(run).finished
    return len(part)


def test_a_run_that_is_stopped_in_every_way_ends_with_the_same_rows(pool, unbroken, pulse):
    moments = random.Random(6)
    with tournament(workers=2) as first:
        until_played(pulse, moments.randrange(150, 250))
        assert_refused(cli("resume", "run"), "Another seqsim is writing run")
        os.killpg(first.pid, signal.SIGINT)
        code, err = first.ending()
    assert code == 130
    assert "seqsim resume run" in err
    after_ctrl_c = assert_part_of(unbroken, "run")

    Path("paced/noise.txt").write_text("99")
    with seqsim("resume", "run", "--workers", 1) as second:
        until_played(pulse, moments.randrange(100, 200))
        second.process.terminate()
        code, err = second.ending()
    assert code == 130
    assert "seqsim resume run" in err
    after_terminate = assert_part_of(unbroken, "run")

    shutil.rmtree("paced")
    Path("run").rename("moved")
    with seqsim("resume", "moved", "--workers", 2) as third:
        until(lambda: len(stored("moved")) > after_terminate)
        until_played(pulse, moments.randrange(1, 100))
        third.process.kill()
        assert third.ending()[0] == -signal.SIGKILL
    assert after_ctrl_c < after_terminate < assert_part_of(unbroken, "moved")

    play_the_rest(pool, Path("moved"))
    assert_frame_equal(stored("moved"), unbroken)


def test_killed_workers_are_replaced_and_no_strategy_is_blamed(unbroken, pulse):
    moments = random.Random(7)
    with tournament(workers=2) as running:
        until(running.players)[0].kill()
        for _ in range(2):
            until_played(pulse, moments.randrange(50, 150))
            for player in running.players():
                with suppress(psutil.NoSuchProcess):
                    player.kill()
        pulse.unlink()
        assert running.ending()[0] == 0
    assert_frame_equal(stored("run"), unbroken)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_while_workers_start_leaves_nothing_behind(number, pulse):
    with tournament(workers=2) as running:
        until(running.players)
        os.killpg(running.pid, number)
        assert running.ending()[0] == (130 if number == signal.SIGINT else -number)


def test_an_unwritable_cache_is_replaced_and_ctrl_c_does_not_wait_for_the_compiler(tmp_path):
    Path("file").touch()
    unwritable = {"SEQSIM_CACHE": tmp_path / "file" / "cache"}
    with seqsim("tournament", "--out", "run", "--workers", 1, env=unwritable) as running:
        assert "Compiling" in running.process.stderr.readline()
        until(lambda: list(Path("temporary").glob("*/code/*")))
        os.killpg(running.pid, signal.SIGINT)
        assert running.ending()[0] == 130
    assert not Path("run").exists()


def test_an_unwritable_cache_is_replaced_once_however_slow_that_is(tmp_path):
    """Threads that each made a replacement would unpack a plug-in where no worker looks."""
    Path("file").touch()
    script = (
        "import tempfile, time; from seqsim.workers.pool import *\n"
        "from seqsim.bots.entrants import installed\n"
        "make, made = tempfile.mkdtemp, []\n"
        "tempfile.mkdtemp = lambda **it: made.append(time.sleep(0.2)) or make(**it)\n"
        "with WorkerPool(Conditions(workers=2)) as pool:\n"
        "    pool._start(pool._workers)\n"
        "    pool.inspect(installed('greedy.py', 'sequence'), 'sequence')\n"
        "print(len(made))"
    )
    env = {"SEQSIM_CACHE": tmp_path / "file" / "cache", "TMPDIR": tmp_path}
    with Session(sys.executable, "-c", script, env=env) as running:
        assert running.process.stdout.readline() == "1\n", running.ending()


def test_a_full_disk_keeps_whole_files_and_says_how_to_go_on(pool, run):
    before = {path: path.read_bytes() for path in files_of(run)}
    more = ("resume", run, "--games", "20k", "--workers", 1)
    with seqsim(*more, preexec_fn=file_size_limit(20_000)) as running:
        code, err = running.ending()
    assert code == 1
    assert "File too large" in err
    assert "seqsim resume run" in err
    assert not (run / "standings.csv").exists()
    assert not list(run.rglob("*.partial"))
    assert all(path.read_bytes() == content for path, content in before.items())

    play_the_rest(pool, run)
    assert_frame_equal(stored(run), rows(pool, "greedy", "random", games=20_000))


def test_a_folder_that_could_not_be_filled_can_be_used_again(run):
    again = ("tournament", "greedy", "random", "--out", "other", "--workers", 1)
    with seqsim(*again, preexec_fn=file_size_limit(500)) as running:
        code, err = running.ending()
    assert code == 1
    assert "same command again" in err
    assert {path.name for path in Path("other").iterdir()} <= {".lock"}


def test_no_bot_is_blamed_when_there_is_no_room_for_its_process():
    arguments = bot("new.py", "return 1"), "--games", 2, "--on-error", "forfeit"
    limit = file_size_limit(50_000)  # Hence -B: Python would leave its .pyc files cut short.
    command = sys.executable, "-Bm", "seqsim", "tournament", *map(str, arguments)
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=limit)
    assert done.returncode == 1
    assert "room in the folder for temporary files" in done.stderr
    assert "withdrawn" not in done.stderr


def test_a_damaged_file_is_refused_then_named_and_played_again(run):
    whole, [path] = stored(run), files_of(run)
    path.write_bytes(path.read_bytes()[:-100])
    assert_refused(cli("report", run), path.name, "is damaged", "seqsim resume run")
    resumed = cli("resume", run, "--workers", 1)
    assert resumed.code == 0
    assert f"{path} is damaged" in resumed.err
    assert_frame_equal(stored(run), whole)


def test_a_run_can_only_grow(run):
    assert_refused(cli("resume", run, "--games", 10), "can only grow")


def test_a_changed_copy_of_an_entrant_is_refused(pool):
    RunFolder.create(Path("run"), planned_run(pool, bot("mine.py", "return 1"), "random"))
    next(Path("run").glob("entrants/*/mine.py")).write_text("")
    assert_refused(cli("resume", "run"), "mine.py", "has been changed")


def test_a_run_of_another_engine_opens_but_is_not_played(run):
    plan = json.loads((run / "run.json").read_text())
    (run / "run.json").write_text(json.dumps(plan | {"engine": plan["engine"] + 1}))
    assert_refused(cli("resume", run, "--games", 400), "engine")
    assert_refused(cli("replay", run, 0), "engine")
    assert len(open_run(run).standings) == 2


def test_a_held_interrupt_comes_at_the_end_of_the_block():
    steps = []
    before = signal.signal(signal.SIGINT, lambda *_: steps.append("interrupted"))
    try:
        with interrupts_held():
            signal.raise_signal(signal.SIGINT)
            steps.append("saved")
    finally:
        signal.signal(signal.SIGINT, before)
    assert steps == ["saved", "interrupted"]
