"""The process that bots' processes are forked from, and that clears them away when its owner goes.

It is told no seed, runs no bot's code, and has none of the user's variables. So a fork of it starts
with the engine loaded and knows nothing, and one fork can leave nothing for the next.
"""

import ctypes
import gc
import json
import os
import resource
import signal
import socket
import sys
import tempfile
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any

from seqsim.bots.processes import usage
from seqsim.bots.processes.sandbox import confine, why_no_sandbox

_LONGEST_REQUEST = 1 << 22
_INBOX = 3  # The descriptor that follows a process's standard three.
_SET_PARENT_DEATH_SIGNAL, _SET_CHILD_SUBREAPER = 1, 36
_RESERVED = 2**31  # Bytes that libraries and threads' stacks ask for, and never touch.
_MOST_OPEN_FILES = 1024


class _Launcher:
    """Its methods are the requests."""

    def __init__(self) -> None:
        self._codes: dict[int, int | None] = {}  # By process, which is None while it runs.

    def warm(self, _files: list[int], **needs: Any) -> None:
        """Loads what some Python bot will need, which each fork would otherwise load again."""
        from seqsim.bots.python.warming import warm

        warm(**needs)
        gc.freeze()

    def start(self, files: list[int], **order: Any) -> int:
        """Gives the id of a new process, or the error that kept it from starting, negated."""
        outlet, inlet = os.pipe()
        if not (process := os.fork()):
            _become_bot(files, inlet, **order)
        os.close(inlet)
        with os.fdopen(outlet, "rb") as errors:
            error = errors.read()
        self._codes[process] = None
        if error:
            self.end([], process)
        return -int(error) if error else process

    def code(self, _files: list[int], process: int) -> int | None:
        """A process's return code, if it has ended."""
        self._reap(os.WNOHANG)
        return self._codes[process]

    def end(self, _files: list[int], process: int) -> None:
        """Kills a process and all that it started."""
        with suppress(OSError):
            os.killpg(process, signal.SIGKILL)
        if self._codes.pop(process) is None:
            os.kill(process, signal.SIGKILL)
            os.waitpid(process, 0)
        self._reap(os.WNOHANG)

    def end_daemons(self, _files: list[int]) -> None:
        """Kills what has left a bot's group, as only a trusted bot's processes can."""
        while daemons := usage.children(os.getpid(), but_groups=self._codes):
            for daemon in daemons:
                os.kill(daemon, signal.SIGKILL)
                os.waitpid(daemon, 0)

    def end_all(self) -> None:
        """Leaves no process."""
        for process in list(self._codes):
            self.end([], process)
        self.end_daemons([])

    def _reap(self, options: int) -> None:
        with suppress(ChildProcessError):
            while (ended := os.waitpid(-1, options))[0]:
                if ended[0] in self._codes:
                    self._codes[ended[0]] = os.waitstatus_to_exitcode(ended[1])


def _become_bot(
    files: list[int],
    errors: int,
    folder: str,
    command: list[str] | None,
    environment: dict[str, str],
    sandbox: dict[str, Any] | None,
) -> None:
    """Never returns. Without a command, it hosts a Python bot."""
    code = 1
    try:
        try:
            os.setpgid(0, 0)
            _prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
            for number, file in enumerate(files):  # All are above the launcher's own.
                os.dup2(file, number)
            os.closerange(len(files), errors)
            os.chdir(folder)
            if sandbox:
                _enter(**sandbox)
            if command:
                for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores them.
                    signal.signal(number, signal.SIG_DFL)
                os.execvpe(command[0], command, environment)
        except OSError as error:
            os.write(errors, b"%d" % (error.errno or 1))
            return
        os.closerange(errors, _MOST_OPEN_FILES)
        os.environ.clear()
        os.environ.update(environment)
        tempfile.tempdir = None
        from seqsim.bots.python.host import serve

        serve(_INBOX)
        code = 0
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(code)


def _enter(readable: list[str], writable: list[str], memory: int, file_size: int) -> None:
    """The watchdog judges the limits. These only bound what can happen between two of its looks."""
    bounds = {
        resource.RLIMIT_DATA: 2 * memory + _RESERVED,
        resource.RLIMIT_FSIZE: file_size,
        resource.RLIMIT_NOFILE: _MOST_OPEN_FILES,
        resource.RLIMIT_CORE: 0,
    }
    for kind, most in bounds.items():
        if not 0 <= resource.getrlimit(kind)[1] < most:
            resource.setrlimit(kind, (most, most))
    with suppress(OSError):  # If the machine does run short, a bot goes first.
        Path("/proc/self/oom_score_adj").write_text("500")
    confine(readable, writable)


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(option, value)


def _serve(folder: str) -> None:
    """Takes a line of JSON at a time on its input, which is a socket, until that is closed."""
    _prctl(_SET_CHILD_SUBREAPER, 1)
    why_no_sandbox()  # Imports the libraries.
    owner, launcher = socket.socket(fileno=os.dup(0)), _Launcher()
    try:
        while True:
            line, files, *_ = socket.recv_fds(owner, _LONGEST_REQUEST, 4)
            while line and not line.endswith(b"\n") and (rest := owner.recv(_LONGEST_REQUEST)):
                line += rest
            if not line:
                break
            request, arguments = json.loads(line)
            answer = getattr(launcher, request)(files, **arguments)
            for file in files:
                os.close(file)
            owner.sendall(json.dumps(answer).encode() + b"\n")
    finally:
        launcher.end_all()
        usage.remove_folder(folder)


if __name__ == "__main__":
    _serve(sys.argv[1])
    os._exit(0)  # Python's own way out takes a while with the compiler loaded.
