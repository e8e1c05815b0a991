"""Spares the commands that run within a test the start of their workers, and their charts."""

import logging
from contextlib import ExitStack, nullcontext
from unittest import mock

from seqsim.workers.supervisor import Worker

_idle = []


class _Relay(logging.Handler):
    """A process logs to one handler for life, and each command has its own."""

    def emit(self, record):
        self.log.emit(record)


class _KeptWorker(Worker):
    def close(self):
        if self.is_running and self._turn.acquire(blocking=False):
            self._turn.release()
            self.has_prepared = False
            self._unpacked.clear()
            _idle.append(self)
        else:
            super().close()


def _worker(log, _started):
    worker = _idle.pop() if _idle else _KeptWorker(_Relay())
    worker._log.log = log
    return worker


def shortcuts():
    """A context in which they are taken."""
    patches = ExitStack()
    patches.enter_context(mock.patch("seqsim.workers.pool.Worker", _worker))
    patches.enter_context(mock.patch("seqsim.workers.pool.loky.cpu_count", lambda: 1))
    patches.enter_context(mock.patch("seqsim.workers.process.head_start", nullcontext))
    patches.enter_context(mock.patch("seqsim.report.charts.scores.write_charts"))
    return patches


def end_idle():
    while _idle:
        Worker.close(_idle.pop())
