"""Holds bots' processes to their limits.

Whoever asks a bot waits at its pipe, which is quickest and works on every system. So another thread
watches the clock and the machine, and ends the wait by ending the bot.
"""

import os
import sys
import threading
import time
from collections.abc import Callable
from itertools import count
from typing import TYPE_CHECKING

from seqsim.bots.limits import MOST_PROCESSES, MOST_THREADS, size_text
from seqsim.bots.processes import usage

if TYPE_CHECKING:
    from seqsim.bots.processes.process import Process

_LOOK_EVERY = 0.05
_LOOKS_BETWEEN_THOROUGH_ONES = 4
# Past the limit, it gets this long to show that it was only late, and then to empty its buffers.
_GRACE = 0.3
_LONG_SILENCE = 3.0

watched: set["Process"] = set()
_thread: threading.Thread | None = None


class Wait:
    """The time from a message to its answer. Most end before the watchdog has seen them."""

    spent = excused = 0.0
    input_was_closed = False
    on_silence: Callable[[], None] | None = None  # Called once, if it is long but within the limit.
    _last_look: float | None = None

    def __init__(self, limit: float) -> None:
        self.limit = limit

    def look(self, processes: list[int], moves_made: int) -> None:
        """Brings `spent` up to date. It starts again with each move of several."""
        now, times = time.monotonic(), usage.thread_times(processes)
        if self._last_look is None or moves_made > self._moves_made:
            self._moves_made: int = moves_made
            self._elapsed = self._ran = self._queued = 0.0
        else:
            # A long gap means that this process was suspended, or had no core itself.
            self._elapsed += min(now - self._last_look, 4 * _LOOK_EVERY)
            for thread, (ran, queued) in times.items():
                ran_before, queued_before = self._times.get(thread, (0.0, 0.0))
                self._ran += ran - ran_before
                self._queued += queued - queued_before
        self._last_look = now
        self._times: dict[int, tuple[float, float]] = times
        # A busy machine is not its fault, but threads that keep each other from the cores are.
        self.spent = max(self._elapsed - self._queued, min(self._ran, self._elapsed))
        self.excused = self._elapsed - self.spent


def watch(process: "Process") -> None:
    """Watches a process until it is taken out of `watched`."""
    global _thread
    watched.add(process)
    if not (_thread and _thread.is_alive()):
        _thread = threading.Thread(target=_keep_watch, daemon=True)
        _thread.start()


def _looks_between(process: "Process") -> int:
    if process.limits.trust and not process.wait:  # It is never paused, and dozens may be kept.
        return 4 * _LOOKS_BETWEEN_THOROUGH_ONES
    return _LOOKS_BETWEEN_THOROUGH_ONES if process.is_paused else 1


def _keep_watch() -> None:
    groups: dict[int, list[int]] = {}
    last_begun = None
    for look in count():
        time.sleep(_LOOK_EVERY)
        is_thorough = look % _LOOKS_BETWEEN_THOROUGH_ONES == 0
        due = [it for it in list(watched) if look % _looks_between(it) == 0]
        # Searching the machine costs most, and finds nothing new unless a process has begun.
        if due and (last_begun != (last_begun := usage.last_process()) or is_thorough):
            groups = usage.groups()
        for process in due:
            with process.lock:
                if not process.is_over:
                    _look_at(process, groups.get(process.id, []), is_thorough)


def _uses_of(members: list[int]) -> dict[int, usage.Use]:
    return {member: use for member in members if (use := usage.use_of(member))}


def _take_more(uses: dict[int, usage.Use], memory: int) -> bool:
    may_be_over = sum(use.memory for use in uses.values()) > memory
    return may_be_over and sum(usage.own_share(*each) for each in uses.items()) > memory


def _look_at(process: "Process", members: list[int], is_thorough: bool) -> None:
    uses, memory, room = _uses_of(members), process.limits.memory, process.room
    # Twice, since what a process shares is counted in full if it ends as it is measured.
    if _take_more(uses, memory) and _take_more(_uses_of(usage.groups()[process.id]), memory):
        process.kill("memory", f"it used more than the --memory-limit of {size_text(memory)}.")
    elif process.id in uses and uses[process.id].has_ended:
        process.kill()  # Its children may be keeping its pipes open.
    elif not process.limits.trust:
        rights = "If the bot is your own, --trust lifts the sandbox's limits."
        if len(uses) > MOST_PROCESSES or sum(it.threads for it in uses.values()) > MOST_THREADS:
            most = f"{MOST_PROCESSES} processes or {MOST_THREADS} threads"
            process.kill("crash", f"it ran more than {most}. {rights}")
        elif is_thorough and any(usage.is_over_size(it, members, room) for it in process.writable):
            process.kill("crash", f"it wrote more than {size_text(room)} of files. {rights}")
    process.printed.drain()
    if wait := process.wait:
        wait.look(members, process.moves_made())
        _enforce(process, wait)
    elif not process.limits.trust:
        process.pause()


def _enforce(process: "Process", wait: Wait) -> None:
    if wait.on_silence and _LONG_SILENCE < wait.spent < wait.limit:
        wait.on_silence()
        wait.on_silence = None
    if wait.spent > wait.limit + 2 * _GRACE * process.is_program:
        process.kill()
    elif wait.spent > wait.limit + _GRACE and not wait.input_was_closed:
        wait.input_was_closed = True
        process.close_input()


def _disown() -> None:
    while watched:
        watched.pop().is_over = True


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_disown)  # Those pipes are the parent's.
