import json
import os
import re
import signal
import socket
import subprocess
import sys
import textwrap
from contextlib import ExitStack
from pathlib import Path

import pytest
from polars.testing import assert_frame_equal

from seqsim import open_run
from seqsim.kernels.cache import cache_root
from seqsim.plans.options import Conditions
from seqsim.runs.playing import play_rows
from seqsim.workers import dask_cluster
from seqsim.workers.messages import CannotPlayError
from seqsim.workers.pool import WorkerPool
from tests.programs import program
from tests.support import SEQSIM, assert_refused, bot, cli, planned_run, process, rows
from tests.workers.processes import Session, paced_field, stored, until, until_played

distributed = pytest.importorskip("distributed")

GAMES = 300
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
NO_SEQSIM = {"__init__.py": "raise ModuleNotFoundError('seqsim')"}
OLD_SEQSIM = {"__init__.py": "", "version.py": "VERSION = '0.9.0'"}


class Dask(ExitStack):
    """A scheduler that has no seqsim, and workers that share none of the test's plug-ins."""

    def __init__(self, folder, **variables):
        super().__init__()
        self.variables = {name: str(value) for name, value in variables.items()}
        self.folder, self.pulse = folder, folder / "pulse"
        self._started = 0

    def start(self):
        contact = self.folder / "scheduler.json"
        where = ("--port", 0, "--scheduler-file", contact)
        self.scheduler = self._dask("scheduler", *where, seqsim=NO_SEQSIM)
        until(lambda: contact.exists() and contact.read_text().endswith("}"))
        self.address = json.loads(contact.read_text())["address"]
        return self

    def add_worker(self, *options, seqsim=None):
        return self._dask("worker", self.address, "--nthreads", 1, *options, seqsim=seqsim)

    def await_workers(self, count):
        with distributed.Client(self.address, timeout=120, set_as_default=False) as client:
            until(lambda: len(client.nthreads()) == count)

    def _dask(self, *arguments, seqsim):
        self._started += 1
        home = self.folder / str(self._started)
        (home / "cache").mkdir(parents=True)
        (home / "cache" / "code").symlink_to(cache_root() / "code")  # Spares compiling the engine.
        env = {"SEQSIM_CACHE": home / "cache", "PULSE": self.pulse, "TMPDIR": home}
        env |= self.variables
        for name, code in (seqsim or {}).items():
            (home / "seqsim").mkdir(exist_ok=True)
            (home / "seqsim" / name).write_text(code)
            env["PYTHONPATH"] = home
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        command = (sys.executable, "-m", "dask", *arguments, *LOOPBACK)
        return self.enter_context(Session(*command, env=env, cwd=home, **quiet))


@pytest.fixture(scope="module")
def field(tmp_path_factory):
    return paced_field(tmp_path_factory.mktemp("field") / "paced")


@pytest.fixture(scope="module")
def local(pool, field):
    return rows(pool, *field, games=GAMES)


@pytest.fixture
def dask(tmp_path, local):
    with Dask(tmp_path) as started:
        yield started.start()


def tournament(dask, field):
    options = ("--games", GAMES, "--out", "run", "--cluster", dask.address)
    return Session(*SEQSIM, "tournament", *field, *options)


def test_a_cluster_plays_and_blames_as_local_workers_do(pool, dask, field, local, capsys):
    workers = [dask.add_worker(), dask.add_worker("--no-nanny")]
    dask.await_workers(2)
    with WorkerPool(Conditions(cluster=dask.address)) as remote:
        remote.log.write_to(Path("log"))
        planned = planned_run(pool, *field, games=GAMES)
        assert_frame_equal(play_rows(remote, planned, range(planned.deals))[0], local)

        build = "build = ['touch', 'made']"
        built = program("built", "move = seed % len(moves)", above="open('made')", toml=build)
        planned = planned_run(pool, built, "greedy", games=20)
        on_cluster = play_rows(remote, planned, range(planned.deals))[0]
        assert_frame_equal(on_cluster, rows(pool, built, "greedy", games=20))

        bot = "import os, seqsim\n{}\n@seqsim.strategy(compiled=False)\ndef bot(view, move): {}"
        Path("quits.py").write_text(bot.format("", "os._exit(3)"))
        [fault] = play_rows(remote, planned_run(pool, "quits.py"), range(1))[1]
        assert (fault.cause, fault.game) == ("crash", 0)
        assert "exit code 3" in fault.detail

        Path("fussy.py").write_text(
            bot.format("if 'PULSE' in os.environ: import absent", "return 1")
        )
        with pytest.raises(
            CannotPlayError, match=r"fussy.py will not load on the Dask worker.*absent"
        ):
            play_rows(remote, planned_run(pool, "fussy.py"), range(1))
    log = Path("log").read_text().splitlines()
    assert any("tcp://127.0.0.1" in line and "games from deal" in line for line in log)
    assert "Traceback" not in capsys.readouterr().err
    until(lambda: not any(worker.players() for worker in workers))


def test_a_cluster_keeps_bots_in_the_sandbox(guarded, dask, tmp_path):
    (tmp_path / "marks").touch()
    nosy = bot("nosy.py", f"open({str(tmp_path / 'marks')!r})\nreturn 1")
    planned = planned_run(guarded, nosy, "random")
    dask.add_worker("--no-nanny")
    with WorkerPool(Conditions(cluster=dask.address, trusts=False, quiet=True)) as remote:
        [fault] = play_rows(remote, planned, range(1))[1]
    assert "PermissionError" in fault.detail


def test_workers_may_come_late_and_be_killed_midway(dask, field, local):
    dask.pulse.touch()
    with tournament(dask, field) as running:
        until(lambda: "no workers" in running.process.stderr.readline())
        doomed = dask.add_worker("--no-nanny")
        dask.add_worker("--no-nanny")
        until(lambda: Path("run/run.log").read_text().count("games from deal") >= 2)
        until_played(dask.pulse, 30)
        doomed.process.kill()
        until(lambda: "has left" in Path("run/run.log").read_text())
        dask.pulse.unlink()
        assert running.ending()[0] == 0
    until(lambda: not doomed.members())
    assert_frame_equal(stored("run"), local)


def test_ctrl_c_and_a_lost_scheduler_keep_the_games_and_say_how_to_go_on(dask, field, local):
    dask.pulse.touch()
    worker = dask.add_worker("--no-nanny")
    with tournament(dask, field) as first:
        until_played(dask.pulse, 80)
        os.killpg(first.pid, signal.SIGINT)
        code, err = first.ending()
    assert (code, "seqsim resume run" in err) == (130, True)
    until(lambda: not worker.players())
    before = len(stored("run"))

    with Session(*SEQSIM, "resume", "run", "--cluster", dask.address) as second:
        until_played(dask.pulse, 80)
        dask.scheduler.kill()
        code, err = second.ending()
    assert code == 1
    assert "has stopped answering" in err
    assert "seqsim resume run" in err
    kept = stored("run")
    assert len(kept) > before
    assert_frame_equal(kept, local[kept["game"]])


def test_a_worker_with_another_seqsim_or_none_is_refused(dask):
    for seqsim, words in ((OLD_SEQSIM, "has seqsim 0.9.0"), (NO_SEQSIM, "has no seqsim")):
        worker = dask.add_worker("--no-nanny", seqsim=seqsim)
        dask.await_workers(1)
        assert_refused(cli("tournament", "--cluster", dask.address), words, "pip install")
        worker.kill()
        dask.await_workers(0)
    assert not Path("runs").exists()


def test_another_dask_is_refused_with_both_versions(dask, monkeypatch):
    theirs = distributed.__version__
    monkeypatch.setattr(distributed, "__version__", "2020.1.0")
    dask.add_worker("--no-nanny")
    dask.await_workers(1)
    assert_refused(cli("tournament", "--cluster", dask.address), "Dask", theirs, "2020.1.0")


SCRIPT = """
import logging, multiprocessing, os, signal, sys, warnings
import distributed
from seqsim import play_tournament

def state():
    loggers = [logging.root, *map(logging.getLogger, ["distributed", "distributed.client"])]
    return (
        multiprocessing.get_start_method(allow_none=True),
        [(each.level, list(each.handlers)) for each in loggers],
        dict(os.environ),
        list(map(signal.getsignal, signal.valid_signals())),
        list(warnings.filters),
    )

before = state()
for cluster in (None, sys.argv[1]):
    play_tournament(["greedy", "random"], games=4, seed=1, cluster=cluster, quiet=True)
    for now, then in zip(state(), before):
        assert now == then, (cluster, now, then)
"""


def test_a_script_is_left_as_it_was(dask):
    dask.add_worker("--no-nanny")
    done = subprocess.run([sys.executable, "-c", SCRIPT, dask.address], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


@pytest.mark.parametrize("listens", [False, True])
def test_a_scheduler_that_does_not_answer_is_refused(listens, monkeypatch):
    monkeypatch.setattr(dask_cluster, "SECONDS_TO_CONNECT", 0.3)
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        if listens:
            held.listen()
        address = f"tcp://127.0.0.1:{held.getsockname()[1]}"
        assert_refused(cli("tournament", "--cluster", address), "No Dask scheduler", address)


@pytest.mark.parametrize("address", ["", "tcp://127.0.0.1:port", "pigeon://127.0.0.1"])
def test_what_is_not_an_address_is_refused(address):
    assert_refused(cli("tournament", "--cluster", address), "scheduler's address")


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert_refused(cli("tournament", "--cluster", "unused"), 'pip install ".[cluster]"')


def test_the_manuals_steps_give_a_cluster_that_only_the_keys_holder_can_use(tmp_path, field, local):
    page = (Path(__file__).parents[3] / "docs" / "tournaments.md").read_text("utf-8")
    subprocess.run(re.search(r"\$ (openssl .*)", page)[1].split(), check=True, capture_output=True)
    settings = textwrap.dedent(re.search(r"```yaml\n(.*?) *```", page, re.DOTALL)[1])
    Path("cluster.yaml").write_text(settings.replace("cluster.pem", str(tmp_path / "cluster.pem")))
    with Dask(tmp_path, DASK_CONFIG=tmp_path / "cluster.yaml") as dask:
        dask.start().add_worker("--no-nanny")
        assert dask.address.startswith("tls://")
        options = *field, "--games", GAMES, "--cluster", dask.address, "--out", "run"
        assert process("tournament", *options).code == 2
        assert process("tournament", *options, env=os.environ | dask.variables).code == 0
    assert_frame_equal(open_run("run").games, local)
