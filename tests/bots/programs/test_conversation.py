"""Each way in which a program can break the protocol has a name, and its last words."""

import os
import textwrap
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from seqsim import Position
from seqsim.bots.definition import LoadError
from seqsim.bots.limits import Limits, usual_start_limit
from seqsim.bots.player import StrategyFailedError
from seqsim.bots.processes import watchdog
from seqsim.bots.programs import conversation
from seqsim.bots.programs.building import started
from seqsim.bots.programs.conversation import Conversation
from seqsim.bots.programs.manifest import read_program
from tests.programs import program
from tests.workers.processes import PATIENCE, is_running, until

WORDS = "print('thinking', file=sys.stderr, flush=True)\n"
RAW = "sys.stdout.buffer.write({}); sys.stdout.flush(); continue"


def converse(body="", above="", turns=2, move=PATIENCE, start=None, printed=None):
    """The places of the moves that it picks."""
    program("bot", body, above)
    position, limits = Position(), Limits(move, start or max(move, 0.5), trust=True)
    stepper, codes = position._stepper, []
    bot = Conversation(read_program(Path("bot").resolve()), {}, stepper, limits)
    try:
        bot.begin(stepper, 0, 0)
        for _ in range(turns):
            codes.append(bot.answer(stepper, 1))
            (printed if printed is not None else []).append(bot.process.printed.news())
        return [position.legal_moves().index(stepper.move_of(code)) for code in codes]
    finally:
        bot.end()


def failure_of(*arguments, **options):
    with pytest.raises((StrategyFailedError, LoadError)) as failure:
        converse(*arguments, **options)
    return failure.value


@pytest.mark.parametrize(
    ("body", "cause", "words"),
    [
        ("print('debug 1')", "error", "stray output, which is not a JSON object: 'debug 1'"),
        ("print(2)", "error", "stray output"),
        ("print('[' * 100_000)", "error", "stray output"),
        ("print({'id': id, 'move': 0})", "error", "with its keys in double quotes"),
        ("print(json.dumps({'id': id}, indent=1))", "error", "each answer on one line"),
        ("sys.exit()", "exit", "go on reading and answering until its input ends"),
        ("id += 1", "error", """wrong id: '{"id": 2, "move": 0}'"""),
        ("id = True", "error", "wrong id"),
        ("say({'id': id, 'move': 0})", "error", "that turn's id, which was 2"),
        ("move = len(moves)", "illegal-move", "from 0 to "),
        ("move = -1", "illegal-move", "from 0 to "),
        ("move = 0.5", "illegal-move", "must be an index"),
        ("move = False", "illegal-move", "must be an index"),
        ("move = {'do': 'place'}", "illegal-move", "must be an index"),
        ("while True: sys.stdout.write('x' * 4096)", "error", "line that is too long"),
        (RAW.format(r"b'caf\xe9\n'"), "error", "not UTF-8"),
        (RAW.format(r"'{}\n'.encode('utf-16')"), "error", "not UTF-8"),
        ("sys.exit(3)", "exit", "it exited (exit code 3) before it answered"),
        ("1 / 0", "exit", "ZeroDivisionError"),
        ("print(end='{}'); sys.exit()", "exit", "last line had no newline: '{}'"),
        ("os.kill(os.getpid(), 15)", "crash", "SIGTERM"),
        ("import subprocess; subprocess.Popen(['sleep', '600']); sys.exit(4)", "exit", "code 4"),
    ],
)
def test_a_fault_is_named(body, cause, words):
    failure = failure_of(WORDS + body)
    assert failure.cause == cause
    assert words in failure.detail
    assert "\nIts last words:\n  thinking" in failure.detail
    assert len(failure.detail) < 1000


@pytest.mark.parametrize(
    ("body", "grace", "words"),
    [
        ("time.sleep(600)", 0, "no answer within the time limit of 0.1 s"),
        ("while True: print()", 0, "no answer within the time limit of 0.1 s"),
        ("time.sleep(1)", PATIENCE, "came late, after the time limit of 0.1 s"),
        ("say = lambda it: print(json.dumps(it))", 1, "only when its input was closed"),
        ("say = lambda it: print(it, end='', flush=True)", 0, "End each answer with a newline"),
    ],
)
def test_an_overrun_is_named(body, grace, words, monkeypatch):
    monkeypatch.setattr(watchdog, "_GRACE", grace)
    failure = failure_of(f"if id == 2:\n    {body}", above=WORDS, move=0.1, start=PATIENCE)
    assert failure.cause == "hang"
    assert words in failure.detail
    assert failure.detail.endswith("thinking")


@pytest.mark.parametrize(
    ("silent_at", "told"), [(0, ["hello"]), (1, ["its first turn"]), (2, [])], ids=str
)
def test_an_early_silence_is_mentioned_before_the_limit(silent_at, told, monkeypatch):
    sentences = []
    monkeypatch.setattr(conversation, "tell_once", sentences.append)
    monkeypatch.setattr(watchdog, "_LONG_SILENCE", 0.4)
    monkeypatch.setattr(watchdog, "_GRACE", 0)
    above = "" if silent_at else "time.sleep(600)"
    failure_of(f"if id == {silent_at}: time.sleep(600)", above, move=0.9)
    assert [each.partition(" to answer ")[2].partition(".")[0] for each in sentences] == told
    assert all("main.py" in each and "flush" in each for each in sentences)


def test_one_that_does_not_read_cannot_block_its_worker():
    answers = "for id in range(1, 999): say({'id': id, 'move': 0})"
    above = f"say({{'ready': True}})\n{answers}\ntime.sleep(600)"
    assert failure_of(above=above, turns=900, move=0.1).cause == "hang"


def test_starting_has_a_limit_of_its_own():
    assert converse("time.sleep(0.3)", "time.sleep(0.3)", turns=1, move=0.1, start=PATIENCE) == [0]
    assert "start limit of 0.1 s" in str(failure_of(above="time.sleep(600)", start=0.1))
    assert "No module named" in str(failure_of(above="import absent"))
    assert "answered hello with" in str(failure_of(above="say({'ready': False})"))
    assert (usual_start_limit(0.1), usual_start_limit(10)) == (10, 30)


@pytest.mark.parametrize(
    ("times", "spent"),
    [
        pytest.param([(0.02, 0.0), (0.01, 0.08)], 0.03, id="a second thread waits for a core"),
        pytest.param([(0.05, 0.05)] * 4, 0.1, id="its own threads keep each other waiting"),
        pytest.param([(0.0, 0.0)], 0.1, id="it sleeps"),
    ],
)
def test_it_is_charged_only_its_own_time(times, spent, monkeypatch):
    wait = watchdog.Wait(1)
    for now, threads in ((0.0, {}), (0.1, dict(enumerate(times)))):
        monkeypatch.setattr(
            watchdog, "time", SimpleNamespace(monotonic=lambda now=now: now, sleep=time.sleep)
        )
        monkeypatch.setattr(watchdog.usage, "thread_times", lambda _, it=threads: it)
        wait.look([], 0)
        monkeypatch.undo()
    assert wait.spent == pytest.approx(spent)


@pytest.mark.parametrize(
    "line",
    [
        rb'\xef\xbb\xbf{"id": %d, "move": 2}\r\n',
        rb'\n\r\n {"move": 2.0, "id": %d.0}\n',
        rb'{"id": %d, "move": 2, "remark": "caf\xe9"}\n',
    ],
)
def test_harmless_differences_are_tolerated(line):
    assert converse(RAW.format(f"b'{line.decode()}' % id")) == [2, 2]


def test_a_flood_on_standard_error_neither_blocks_nor_is_kept():
    printed = []
    flood = "for _ in range(2000): sys.stderr.write('\\x1b[31mflood\\x08' * 1000 + '\\n')"
    failure = failure_of(f"{flood}\nif id == 2: sys.exit('the end')", printed=printed)
    assert failure.detail.endswith("…\n  the end")
    assert failure.detail.replace("\n", "").isprintable()
    assert len(failure.detail) < 5000
    assert 0 < len(printed[0]) < 70_000


def test_what_it_prints_is_passed_on_within_the_same_move():
    printed = []
    converse("print('turn', id, file=sys.stderr, flush=True)", turns=500, printed=printed)
    assert printed == [f"turn {id}\n" for id in range(1, 501)]


def test_nothing_is_lost_of_what_it_prints_while_the_watchdog_looks(monkeypatch):
    monkeypatch.setattr(watchdog, "_LOOK_EVERY", 0.001)
    printed = []
    converse("for n in range(10_000): os.write(2, b'%d ' % n)", turns=10, printed=printed)
    assert [len(each.split()) for each in printed] == [10_000] * 10


def test_nothing_is_lost_of_what_it_prints_after_its_answer():
    printed = []
    late = "say({'id': id, 'move': 0})\nfor n in range(20): os.write(2, b'%d ' % n)\ncontinue"
    converse(f"if id < 300:\n{textwrap.indent(late, '    ')}", turns=300, printed=printed)
    assert len("".join(printed).split()) == 299 * 20


def test_it_may_open_standard_error_anew_for_each_line():
    printed = []
    converse("open('/dev/stderr', 'w').write('thinking')", turns=3, printed=printed)
    assert printed == ["thinking"] * 3


def test_a_fault_ends_its_children_and_leaves_no_descriptor():
    converse()
    before = len(os.listdir("/dev/fd"))  # noqa: PTH208
    start = "import subprocess; print(subprocess.Popen(['sleep', '600']).pid, file=sys.stderr)"
    child = int(failure_of("move = 999", above=start).detail.split()[-1])
    until(lambda: not is_running(child))
    assert len(os.listdir("/dev/fd")) <= before  # noqa: PTH208


@pytest.mark.parametrize(
    ("word", "script", "words"),
    [
        ("no-such-interpreter", "", "'no-such-interpreter' is not installed"),
        ("node bot.js", "", "each word in quotes of its own"),
        ("./absent", "", "there is no file './absent'"),
        ("my-bot", "", "write ./my-bot"),
        ("./my-bot", "#!/bin/sh\r\n", "the interpreter of './my-bot' is missing"),
        ("./my-bot", "console.log(1)", "put its interpreter before it"),
    ],
)
def test_a_command_that_cannot_start_is_named(word, script, words):
    Path("my-bot").write_text(script)
    with pytest.raises(LoadError) as refusal:
        started([word], Path.cwd(), Limits(trust=True))
    assert words in str(refusal.value)
