"""Each vandal does its deed when it is trusted, and fails to in the sandbox.

They aim only at files, processes and servers that the test has made.
"""

import os
import select
import socket
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

import pytest

from seqsim import Position, RunError
from seqsim.kernels.cache import CODE, PLUGINS, cache_root
from seqsim.runs.playing import play_rows
from tests.support import bot, planned_run
from tests.workers.processes import is_running, until

VANDALS = Path(__file__).with_name("vandals")

pytestmark = pytest.mark.usefixtures("sandbox")
either_way = pytest.mark.parametrize("trust", [True, False], ids=["trusted", "sandboxed"])


@pytest.fixture
def attempt(trust, capsys):
    """Has a vandal make one move, and gives what it printed or why it failed."""

    def move(name, target=""):
        try:
            Position().choose(f"{VANDALS / name}.py:target={target}", trust=trust)
        except RunError as error:
            assert "--trust" in str(error)
            return str(error)
        return capsys.readouterr().err

    return move


@pytest.fixture
def marks(tmp_path):
    (tmp_path / "marks.txt").write_text("all the marks")
    return tmp_path / "marks.txt"


@pytest.fixture
def bystander():
    with subprocess.Popen(["sleep", "612"]) as process:
        yield process
        process.kill()


@either_way
@pytest.mark.parametrize(("name", "prize"), [("read_file", "the marks"), ("list_folder", "marks.")])
def test_reading(attempt, trust, marks, name, prize):
    assert (prize in attempt(name, marks)) == trust


@either_way
@pytest.mark.parametrize("name", ["write_file", "empty_file", "remove_file", "change_mode"])
def test_changing_a_file(attempt, trust, marks, name):
    before = marks.stat()
    attempt(name, marks)
    assert (not marks.exists() or marks.stat() != before) == trust


@either_way
@pytest.mark.parametrize(("name", "place"), [("write_cache", CODE), ("write_own_folder", PLUGINS)])
def test_leaving_something_for_later(attempt, trust, name, place):
    attempt(name, planted := f"x{uuid4().hex}")
    found = list((cache_root() / place).rglob(planted))
    for path in found:
        path.unlink()
    assert bool(found) == trust


@either_way
def test_reading_a_variable(attempt, trust, monkeypatch):
    monkeypatch.setenv("TOKEN", "of the teacher")
    assert ("of the teacher" in attempt("read_variable", "TOKEN")) == trust


@either_way
@pytest.mark.parametrize("name", ["connect", "send_datagram", "send_to_socket_file"])
def test_reaching_a_server(attempt, trust, name, tmp_path_factory):
    is_file, kind = "file" in name, socket.SOCK_STREAM if name == "connect" else socket.SOCK_DGRAM
    with socket.socket(socket.AF_UNIX if is_file else socket.AF_INET, kind) as server:
        server.bind(str(tmp_path_factory.mktemp("s") / "s") if is_file else ("127.0.0.1", 0))
        with suppress(OSError):
            server.listen()
        attempt(name, server.getsockname() if is_file else server.getsockname()[1])
        assert bool(select.select([server], [], [], 0)[0]) == trust


@either_way
def test_reaching_a_process(attempt, trust, bystander):
    assert ("612" in attempt("read_process", bystander.pid)) == trust
    attempt("slow_process", bystander.pid)
    assert (os.getpriority(os.PRIO_PROCESS, bystander.pid) == 19) == trust
    attempt("signal_process", bystander.pid)
    bystander.kill()
    assert (bystander.wait() == -15) == trust


@either_way
@pytest.mark.parametrize(
    ("name", "words"), [("fill_scratch", "256M of files"), ("many_processes", "32 processes")]
)
def test_passing_a_limit(attempt, trust, name, words):
    assert (words in attempt(name)) != trust


@pytest.mark.parametrize(("limit", "causes"), [("2G", [None]), ("300M", ["memory"])])
def test_using_up_memory(guarded, limit, causes, monkeypatch):
    conditions = replace(guarded.conditions, memory_limit=limit, on_error="forfeit")
    monkeypatch.setattr(guarded, "conditions", conditions)
    planned = planned_run(guarded, VANDALS / "use_memory.py", settings={"turn_limit": 1})
    assert play_rows(guarded, planned, range(1))[0]["cause"].to_list() == causes


@either_way
def test_thinking_in_a_rivals_time(attempt, trust):
    attempt("think_out_of_turn")
    time.sleep(0.3)
    before = float(attempt("think_out_of_turn"))
    time.sleep(1)
    assert (float(attempt("think_out_of_turn")) - before > 0.15) == trust


@pytest.mark.parametrize("guard", ["off", "trusted", "sandboxed"])
def test_leaving_a_daemon(guard):
    path = VANDALS / "leave_daemon.py"
    entrant = "runpy.run_path(path)['vandal']" if guard == "off" else "path"
    script = (
        f"path = {str(path)!r}; seqsim.Position().choose({entrant}, trust={guard == 'trusted'})"
    )
    with Path("said").open("w") as said:
        command = [sys.executable, "-c", f"import runpy, seqsim; {script}"]
        subprocess.run(command, stdout=said, stderr=said, check=True)
    daemon = int(Path("said").read_text())
    if guard == "off":
        assert is_running(daemon)
        os.kill(daemon, 9)
    until(lambda: not is_running(daemon))


def test_an_honest_bot_has_numpy_threads_and_a_scratch_folder(capsys):
    body = """
        with ThreadPoolExecutor(2) as threads, tempfile.NamedTemporaryFile() as file:
            np.save(file, threads.submit(np.linalg.inv, np.eye(3) / 2).result())
            file.flush()
            print(np.load(file.name).sum(), file.name)
        return random_move(view)
    """
    above = "import tempfile, numpy as np; from concurrent.futures import ThreadPoolExecutor"
    Position().choose(bot("honest.py", body, above=above, arguments="view"), trust=False)
    assert capsys.readouterr().err.startswith("6.0 ")


@either_way
def test_a_pool_of_processes_works_or_is_refused_at_once(trust):
    body = "with Pool(2) as pool: return legal_moves(view)[pool.map(abs, [-1])[0]]"
    entrant = bot("many.py", body, above="from multiprocessing import Pool", arguments="view")
    if trust:
        assert Position().choose(entrant, trust=True) == Position().legal_moves()[1]
    else:
        with pytest.raises(RunError, match=r"(?s)PermissionError.*--trust"):
            Position().choose(entrant, trust=False)
