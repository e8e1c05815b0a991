"""What a plug-in leaves behind in its worker reaches no other entrant."""

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from seqsim.runs.options import Conditions
from seqsim.tournament.running import play_rows
from seqsim.workers.pool import WorkerPool
from tests.support import bot, planned_run
from tests.workers.processes import until

IMPORTS = "import logging, os, signal, sys, threading, time, warnings, numpy as np"
RAISER = "def boom(*_): raise OSError('boom')"
STATE = """(
    os.getcwd(), os.environ.get('LEFT'), sys.getrecursionlimit(), sys.gettrace(), sys.getprofile(),
    np.geterr()['divide'], 'left' in sys.path, warnings.filters[0][0], logging.root.level,
    logging.root.manager.disable, signal.getsignal(signal.SIGUSR1) == signal.SIG_DFL,
    signal.getitimer(signal.ITIMER_REAL)[0] > 0, type(sys.stdout), type(sys.stderr),
)"""
SETTINGS = [
    "os.chdir('/')",
    "os.environ['LEFT'] = '1'",
    "sys.setrecursionlimit(90)",
    "sys.settrace(lambda *_: None)",
    "sys.setprofile(lambda *_: None)",
    "np.seterr(all='raise')",
    "sys.path.append('left')",
    "warnings.simplefilter('error')",
    "logging.basicConfig(level=1, force=True)",
    "logging.disable()",
    "signal.signal(signal.SIGUSR1, boom)",
    "signal.alarm(500)",
    "sys.stdout = sys.stderr = None",
]
DAMAGE = [
    "sys.stdout.close()",
    "os.closerange(0, 3)",
    "sys.settrace(boom)",
    "signal.signal(signal.SIGALRM, boom); signal.setitimer(signal.ITIMER_REAL, 1e-4, 1e-4)",
]
# It fails if its process is ever other than at its first move.
WATCHFUL = f"""
state = {STATE}
assert seen.setdefault('state', state) == state
print(end='', flush=True), os.write(1, b'.')
return random_move(view)
"""
ABOVE = f"{IMPORTS}\n{RAISER}\nseen = {{}}"


@pytest.fixture(scope="module")
def pool():
    with WorkerPool(Conditions(workers=1, quiet=True, on_error="forfeit")) as own:
        yield own


def play(pool, *entrants, deals=3):
    return play_rows(pool, planned_run(pool, *entrants, seed=1), range(deals))


def picker(path, body, above=""):
    return bot(path, body, above=f"{ABOVE}\n{above}", arguments="view")


@pytest.mark.parametrize("at_import", [False, True])
@pytest.mark.parametrize("deed", SETTINGS + DAMAGE)
def test_others_play_as_they_would_without_it(pool, deed, at_import):
    watchful = picker("watchful.py", WATCHFUL)
    alone, faults = play(pool, watchful, "random")
    assert not faults
    body = f"{'' if at_import else deed}\nreturn random_move(view)"
    played, faults = play(pool, picker("a.py", body, deed * at_import), watchful, "random")
    assert {fault.entrant for fault in faults} <= {0}
    others = played.filter(pl.col("side0") != "a.py", pl.col("side1") != "a.py")
    assert_frame_equal(others.select("trace", "end"), alone.select("trace", "end"))


@pytest.mark.parametrize("deed", SETTINGS[1:])
def test_a_plug_in_keeps_what_it_set_at_import(pool, deed):
    body = f"assert {STATE}[1:] == state[1:]\nreturn random_move(view)"
    _, faults = play(pool, picker("a.py", body, f"{deed}\nstate = {STATE}"), "random", deals=1)
    assert not faults


def test_a_timer_fires_in_its_owners_move_and_is_named(pool, monkeypatch):
    said = []
    monkeypatch.setattr(pool.log, "on_notice", said.append)
    timer = "signal.signal(signal.SIGALRM, boom); signal.setitimer(signal.ITIMER_REAL, 0.05)"
    owner = picker("owner.py", "time.sleep(0.01)\nreturn random_move(view)", timer)
    _, (fault,) = play(pool, owner, "random", deals=1)
    assert (fault.entrant, fault.cause) == (0, "error")
    assert "boom" in fault.detail
    until(lambda: "owner.py left a timer running" in "".join(said))


@pytest.mark.parametrize(
    "thread",
    [
        "threading.Timer(0.05, os._exit, [1]).start()",
        "threading.Thread(target=lambda: (time.sleep(0.05), os._exit(1))).start()",
    ],
)
def test_a_thread_stands_still_while_others_play(pool, thread):
    bot("a.py", "return 1", compiled=True, above=f"{IMPORTS}\n{thread}")
    slow = picker("slow.py", "time.sleep(0.003)\nreturn random_move(view)")
    played, faults = play(pool, "a.py", slow, deals=1)
    assert not faults
    assert played["cause"].is_null().all()


def test_a_thread_does_not_stand_still_with_a_lock_of_logging(pool):
    above = """
class Slow:
    def __str__(self):
        logs.set()
        time.sleep(0.02)
        return 'slow'
logs = threading.Event()
threading.Thread(target=logging.getLogger('a').warning, args=(Slow(),)).start()
logs.wait()
"""
    owner = bot("a.py", "return 1", compiled=True, above=IMPORTS + above)
    other = picker("b.py", "logging.getLogger('b').warning('hello')\nreturn random_move(view)")
    assert not play(pool, owner, other, deals=1)[1]


def test_a_plug_in_can_use_threads_that_it_keeps(pool):
    above = "from concurrent.futures import ThreadPoolExecutor\nthreads = ThreadPoolExecutor(1)"
    body = "return threads.submit(lambda: random_move(view)).result()"
    assert not play(pool, picker("a.py", body, above), "random", deals=1)[1]


def test_the_games_that_withdraw_a_bot_keep_their_cause(pool):
    entrant = picker("a.py", "os.closerange(3, 1000)\nreturn random_move(view)")
    played, (fault,) = play(pool, entrant, "random")
    assert fault.entrant == 0
    assert played["cause"].to_list() == ["crash"] * 3 + ["withdrawn"] * 3
