"""Asks the launcher for processes. Windows cannot fork, so there each is started from nothing."""

import atexit
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from seqsim.bots.processes.sandbox import SAME_EVERYWHERE, needed_variables
from seqsim.bots.processes.usage import remove_folder
from seqsim.errors import RunError
from seqsim.kernels.cache import CACHE_VARIABLE, cache_root

_TO_FIND_SEQSIM = ("PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "HOME")
_TIME_TO_CLEAR_UP = 2.0

_HOST = (
    "import os, sys; from seqsim.bots.python.host import serve; "
    "serve(os.open(sys.argv[1], os.O_RDWR))"
)


class Launcher:
    """Any thread may use it. `folder` is for its processes' files, and goes when it does."""

    def __init__(self, trust: bool) -> None:
        self.folder, self._trust = Path(tempfile.mkdtemp(prefix="seqsim-")), trust
        self._socket, far_end = socket.socketpair()
        self._answers, self._turn = self._socket.makefile("rb"), threading.Lock()
        self._warmed: set[str] = set()
        passed_on = {
            name: value
            for name, value in os.environ.items()
            if trust or name in _TO_FIND_SEQSIM or name.startswith("NUMBA_")
        }
        settled = SAME_EVERYWHERE | {CACHE_VARIABLE: str(cache_root())}
        with far_end:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "seqsim.bots.processes.launcher", self.folder],
                stdin=far_end.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=needed_variables() | passed_on | settled,
                start_new_session=True,  # It must outlive a kill of our group, to clear up.
            )

    def warm(self, **needs: Any) -> None:
        """Has it load what `hosting/warming.py` takes these to mean."""
        if (key := json.dumps(needs)) not in self._warmed:
            self._ask("warm", **needs)
            self._warmed.add(key)

    def start(self, files: list[int], **order: Any) -> int:
        """The id of a new process that has these as its first descriptors. Raises OSError."""
        if (process := int(self._ask("start", files, **order))) < 0:
            raise OSError(-process, os.strerror(-process))
        return process

    def code(self, process: int) -> int | None:
        """A process's return code, if it has ended."""
        code: int | None = self._ask("code", process=process)
        return code

    def signal(self, process: int, name: str) -> None:
        """Sends a signal to a process and all that it has started, without waiting."""
        with suppress(OSError):
            os.killpg(process, signal.Signals[name])

    def kill(self, process: int) -> None:
        """Kills those, and whatever else may hold their pipes."""
        self.signal(process, "SIGKILL")
        with suppress(RunError):
            if self._trust:
                self._ask("end_daemons")

    def end(self, process: int) -> None:
        """The same, and forgets them."""
        self.kill(process)
        with suppress(RunError):
            self._ask("end", process=process)

    def close(self, waits: bool = True) -> None:
        """Ends it, and all its processes."""
        self._answers.close()
        self._socket.close()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(_TIME_TO_CLEAR_UP if waits else 0)

    def _ask(self, request: str, files: list[int] | None = None, **arguments: Any) -> Any:
        line, answer = json.dumps([request, arguments]).encode() + b"\n", b""
        with self._turn:
            try:
                self._socket.sendall(line[socket.send_fds(self._socket, [line], files or []) :])
                answer = self._answers.readline()
            except (OSError, ValueError):
                pass
            finally:
                if not answer:  # After Ctrl-C too, or the answer would go to the next request.
                    if _launchers.get(self._trust) is self:
                        del _launchers[self._trust]
                    self.close(waits=False)
        if not answer:
            raise LauncherLostError("The process that starts bots has died. Is memory short?")
        return json.loads(answer)


class LauncherLostError(RunError):
    """It took its bots with it, which is no fault of theirs."""


_launchers: dict[bool, Launcher] = {}
_making = threading.Lock()


def launcher(trust: bool) -> Launcher:
    """This process's own, which is started when it is first wanted."""
    with _making:
        if trust not in _launchers:
            if sys.platform == "win32":
                _launchers[trust] = LauncherWithoutFork()
            else:
                _launchers[trust] = Launcher(trust)
        return _launchers[trust]


@atexit.register
def close_launchers(waits: bool = True) -> None:
    """Ends every bot's process."""
    while _launchers:
        _launchers.popitem()[1].close(waits)


if sys.platform != "win32":
    os.register_at_fork(after_in_child=lambda: close_launchers(waits=False))  # The parent's.


class LauncherWithoutFork(Launcher):
    """It has no process of its own, so it warms nothing, and pauses nothing."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="seqsim-"))
        self._running: dict[int, subprocess.Popen[bytes]] = {}
        self._jobs: dict[int, Any] = {}

    def warm(self, **needs: Any) -> None:
        """Each process loads what it needs."""

    def start(self, files: list[int], **order: Any) -> int:
        inbox = Path(order["environment"]["TMPDIR"]).with_name("inbox")
        process = subprocess.Popen(
            order["command"] or [sys.executable, "-P", "-c", _HOST, os.fspath(inbox)],
            stdin=files[0],
            stdout=files[1],
            stderr=files[2],
            cwd=order["folder"],
            env=order["environment"] | {CACHE_VARIABLE: str(cache_root())},
        )
        self._running[process.pid] = process
        if sys.platform == "win32":
            from seqsim.bots.processes.windows_job import WindowsJob

            self._jobs[process.pid] = WindowsJob()
            self._jobs[process.pid].admit(process._handle)  # noqa: SLF001
        return process.pid

    def code(self, process: int) -> int | None:
        return self._running[process].poll()

    def signal(self, process: int, name: str) -> None:
        """Windows has no signal that pauses."""

    def kill(self, process: int) -> None:
        self._running[process].kill()
        if job := self._jobs.pop(process, None):
            job.end()

    def end(self, process: int) -> None:
        self.kill(process)
        self._running.pop(process).wait()

    def close(self, waits: bool = True) -> None:
        for process in list(self._running):
            self.end(process)
        remove_folder(self.folder)
