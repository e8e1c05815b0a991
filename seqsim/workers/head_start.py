"""Lets a worker start before the command has imported the code that will use it.

Each takes about half a second, so they had better do it side by side. Keep this module light.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from seqsim.interrupts import interrupts_held
from seqsim.kernels.cache import cache_root
from seqsim.workers.logs import RunLog
from seqsim.workers.process import Child

_waiting: list[tuple[RunLog, Child]] = []


@contextmanager
def head_start() -> Iterator[None]:
    """Starts a process for the first pool that is made within the block."""
    try:
        with interrupts_held(), suppress(OSError):  # The pool will try again, and say why not.
            log = RunLog()
            _waiting.append((log, Child(log, cache_root())))
        yield
    finally:
        with interrupts_held():
            while _waiting:
                _waiting.pop()[1].end()


def take_over() -> tuple[RunLog, Child | None]:
    """A log for a new pool, and the process that already writes to it, if there is one."""
    return _waiting.pop() if _waiting else (RunLog(), None)
