"""Hangs that a worker could not notice in itself, and what it leaves when it dies."""

import json
import textwrap
from pathlib import Path
from types import SimpleNamespace

import pytest

from seqsim.engine.heartbeat import HEARTBEAT_FIELDS, LOADING, NOBODY
from seqsim.workers import supervisor as worker_module
from seqsim.workers.logs import RunLog
from seqsim.workers.messages import Chunk, Job, WorkerFailedError
from seqsim.workers.process import STRATEGY_COMPILING
from seqsim.workers.supervisor import Worker
from tests.support import planned_run
from tests.workers.processes import PATIENCE, is_running, until

HEAD = """
import itertools, json, numba, os, seqsim, subprocess, tempfile
@seqsim.strategy(compiled=False)
def bad(view):
"""
STUCK_IN_COMPILER = """
def mystery(): pass
numba.extending.overload(mystery)(lambda: sum(itertools.repeat(0)))
numba.njit(lambda: mystery())()
"""
LITTERS_THEN_CRASHES = """
with open({!r}, "w") as note:
    json.dump([subprocess.Popen(["sleep", "600"]).pid, tempfile.mkdtemp()], note)
os._exit(3)
"""


def failure_of(pool, body):
    Path("bad.py").write_text(HEAD + textwrap.indent(body.strip(), "    "))
    planned = planned_run(pool, "bad.py")
    worker = Worker(RunLog())
    try:
        with pytest.raises(WorkerFailedError) as failure:
            worker.play(Job.of(planned.changed(time_limit=PATIENCE).plan), Chunk(range(1)))
    finally:
        worker.close()
    return failure.value.fault


def test_a_hang_that_holds_the_interpreter_in_its_own_numba_is_caught(pool, monkeypatch):
    monkeypatch.setitem(worker_module.LEAST_TIME_TO_COMPILE, STRATEGY_COMPILING, 0.3)
    monkeypatch.setattr(worker_module, "_LEAST_TIME_TO_LOAD", PATIENCE)
    monkeypatch.setattr(worker_module, "_MOVES_WORTH_OF_LOADING", 0)
    fault = failure_of(pool, STUCK_IN_COMPILER)
    assert (fault.cause, fault.game) == ("hang", 0)
    assert "compiled past the time limit of 0.3 s" in fault.detail


def test_waiting_for_a_core_is_not_counted(monkeypatch):
    looks = []
    clock = SimpleNamespace(monotonic=lambda: len(looks) / 100)
    monkeypatch.setattr(worker_module, "time", clock)

    def overrun(seconds_queued):
        heartbeat = [0] * HEARTBEAT_FIELDS
        heartbeat[LOADING] = NOBODY
        looks.clear()
        process = SimpleNamespace(
            heartbeat=heartbeat,
            has_answer=lambda within: looks.append(within) or len(looks) == 20,
            seconds_queued=seconds_queued,
        )
        return worker_module._wait_for(process, 0.1)

    assert overrun(lambda: 0.0) == "it ran past the time limit of 0.1 s"
    assert overrun(clock.monotonic) is None


def test_a_crashed_strategy_leaves_no_process_and_no_temporary_file(pool, tmp_path):
    note = tmp_path / "note.json"
    assert failure_of(pool, LITTERS_THEN_CRASHES.format(str(note))).cause == "crash"
    child, folder = json.loads(note.read_text())
    assert not Path(folder).exists()
    until(lambda: not is_running(child))
