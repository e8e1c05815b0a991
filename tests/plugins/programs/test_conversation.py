"""Each way in which a program can break the protocol has a name, and its last words."""

import os
from pathlib import Path

import pytest

from seqsim.plugins.definition import LoadError
from seqsim.plugins.player import StrategyFailedError
from seqsim.plugins.programs import conversation, timekeeper
from seqsim.plugins.programs.conversation import Conversation
from seqsim.plugins.programs.limits import Limits
from tests.programs import PYTHON, program
from tests.workers.processes import PATIENCE, is_running, until

HELLO = '{"type":"hello","parameters":{}}'
WORDS = "print('thinking', file=sys.stderr, flush=True)\n"
RAW = "sys.stdout.buffer.write({}); sys.stdout.flush(); continue"


def converse(body="", above="", turns=2, move=PATIENCE, start_up=PATIENCE, view="{}"):
    program("bot", body, above)
    bot = Conversation([*PYTHON, "main.py"], Path("bot").resolve(), Limits(move, start_up))
    try:
        bot.greet(HELLO)
        return [bot.turn(0, view, "[]", 3) for _ in range(turns)]
    finally:
        bot.end()


def failure_of(*arguments, **options):
    with pytest.raises(StrategyFailedError) as failure:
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
        ("move = 3", "illegal-move", "from 0 to 2"),
        ("move = -1", "illegal-move", "from 0 to 2"),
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
    monkeypatch.setattr(timekeeper, "_GRACE", grace)
    failure = failure_of(body, above=WORDS, move=0.1)
    assert failure.cause == "hang"
    assert words in failure.detail
    assert failure.detail.endswith("thinking")


@pytest.mark.parametrize(
    ("silent_at", "told"), [(0, ["hello"]), (1, ["its first turn"]), (2, [])], ids=str
)
def test_an_early_silence_is_mentioned_before_the_limit(silent_at, told, monkeypatch):
    sentences = []
    monkeypatch.setattr(conversation, "tell_once", sentences.append)
    monkeypatch.setattr(timekeeper, "_LONG_SILENCE", 0.4)
    monkeypatch.setattr(timekeeper, "_GRACE", 0)
    above = "" if silent_at else "time.sleep(600)"
    limits = {"move": 0.9} if silent_at else {"start_up": 0.9}
    failure_of(f"if id == {silent_at}: time.sleep(600)", above, **limits)
    assert [each.partition(" to answer ")[2].partition(".")[0] for each in sentences] == told
    assert all("main.py" in each and "flush" in each for each in sentences)


def test_one_that_does_not_read_cannot_block_its_worker():
    above = "say({'ready': True}); time.sleep(600)"
    assert failure_of(above=above, move=0.1, view=str([0] * 500_000)).cause == "hang"


def test_start_up_has_a_limit_of_its_own():
    assert converse(above="time.sleep(0.5)", move=0.1, turns=0) == []
    assert "start-up limit of 0.1 s" in failure_of(above="time.sleep(600)", start_up=0.1).detail
    assert "before it was ready" in failure_of(above="import absent").detail
    assert "answered hello with" in failure_of(above="say({'ready': False})").detail
    assert Limits.under(0.1).start_up == 10
    assert Limits.under(10).start_up == 30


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


def test_a_flood_on_standard_error_neither_blocks_nor_is_kept(capsys):
    flood = "for _ in range(2000): sys.stderr.write('\\x1b[31mflood\\x08' * 1000 + '\\n')"
    failure = failure_of(f"{flood}\nif id == 2: sys.exit('the end')")
    assert failure.detail.endswith("…\n  the end")
    assert failure.detail.replace("\n", "").isprintable()
    assert len(failure.detail) < 5000
    assert 0 < len(capsys.readouterr().err) < 70_000


def test_what_it_prints_is_passed_on_within_the_same_move(capsys):
    converse("print('turn', id, file=sys.stderr, flush=True)", turns=500)
    assert capsys.readouterr().err == "".join(f"turn {id}\n" for id in range(1, 501))


def test_a_fault_ends_its_children_and_leaves_no_descriptor():
    before = len(os.listdir("/dev/fd"))  # noqa: PTH208
    start = "import subprocess; print(subprocess.Popen(['sleep', '600']).pid, file=sys.stderr)"
    child = int(failure_of("move = 9", above=start).detail.split()[-1])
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
        Conversation([word], Path.cwd(), Limits.under(None))
    assert words in str(refusal.value)
