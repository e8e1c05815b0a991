"""Holds a program to its time limit.

The player waits at the program's pipe, which is quickest and works on every system. So another
thread watches the clock, and ends the wait by ending the program.
"""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from seqsim.plugins.isolation.process_group import seconds_queued
from seqsim.plugins.programs.process import Process

_LOOK_EVERY = 0.05
# Past the limit, it gets this long to show that it was only late, and then to empty its buffers.
_GRACE = 0.3
_LONG_SILENCE = 3.0


@dataclass
class Wait:
    """The time from a message to its answer."""

    limit: float
    on_silence: Callable[[], None] | None = None  # Called once, if it is long but within the limit.
    spent: float = 0.0
    is_sent: bool = False
    input_was_closed: bool = False


class Timekeeper:
    """Times whatever `wait` is set to, until the process has ended."""

    def __init__(self, process: Process) -> None:
        self._process = process
        self.wait: Wait | None = None
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        popen, timed, last_look = self._process.popen, None, 0.0
        while popen.poll() is None:
            time.sleep(_LOOK_EVERY)
            if wait := self.wait:
                # A busy machine is not its fault, whichever of the two has to wait for a core.
                now = time.monotonic() - seconds_queued(popen.pid) - seconds_queued(os.getpid())
                if wait is timed:
                    # A long gap means that this process was suspended.
                    wait.spent += max(min(now - last_look, 4 * _LOOK_EVERY), 0)
                    self._enforce(wait)
                timed, last_look = wait, now
        self._process.kill()  # Its children may be keeping its pipes open.

    def _enforce(self, wait: Wait) -> None:
        stdin = self._process.popen.stdin
        if wait.on_silence and _LONG_SILENCE < wait.spent < wait.limit:
            wait.on_silence()
            wait.on_silence = None
        if wait.spent > wait.limit + 2 * _GRACE:
            self._process.kill()
        elif wait.spent > wait.limit + _GRACE and wait.is_sent and stdin:
            wait.input_was_closed = True
            with suppress(OSError):
                stdin.close()
