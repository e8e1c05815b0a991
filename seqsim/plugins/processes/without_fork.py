"""Starts each bot's process from nothing, where there is no fork."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from seqsim.kernels.cache import CACHE_VARIABLE, cache_root
from seqsim.plugins.processes.launching import Launcher
from seqsim.plugins.processes.usage import remove_folder

_HOST = (
    "import os, sys; from seqsim.plugins.hosting.host import serve; "
    "serve(os.open(sys.argv[1], os.O_RDWR))"
)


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
            from seqsim.plugins.processes.windows_job import WindowsJob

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
