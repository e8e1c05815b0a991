"""Holds what a worker starts or leaves, so that none of it outlasts the run."""

import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

if sys.platform == "win32":
    from seqsim.plugins.processes.windows_job import WindowsJob

# Its input closes only when this process dies. A shell costs a hundredth of another Python.
_GUARD = 'read -r line; rm -rf -- "$FOLDER"; kill -s KILL 0'


class ProcessGroup:
    """A temporary folder and a process group, or on Windows a job. Raises OSError if it fails.

    A guard leads the group, and clears up if this process is killed before it can. A job then ends
    by itself, but leaves the folder.
    """

    def __init__(self) -> None:
        self.folder = Path(tempfile.gettempdir(), f"seqsim-{secrets.token_hex(5)}")
        self._guard = _start_guard(self.folder) if os.name == "posix" else None
        if sys.platform == "win32":
            self._job = WindowsJob()
        self.group = self._guard.pid if self._guard else None
        try:
            self.folder.mkdir(mode=0o700)
        except OSError:
            self._end_group()
            raise

    def admit(self, handle: int) -> None:
        """Puts a new process into the job. Elsewhere it joins `group` by itself."""
        if sys.platform == "win32":
            self._job.admit(handle)

    def clear(self) -> None:
        """Kills every process in the group, and removes the folder."""
        self._end_group()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _end_group(self) -> None:
        if sys.platform == "win32":
            self._job.end()
        elif self._guard:
            # The guard has not been waited for, so its number cannot have passed to another.
            with suppress(OSError):
                os.killpg(self._guard.pid, signal.SIGKILL)
            self._guard.communicate()


def _start_guard(folder: Path) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        ["/bin/sh", "-c", _GUARD],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"FOLDER": str(folder)},
        process_group=0,
    )
