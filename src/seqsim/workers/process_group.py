"""Processes and temporary files that end with this one, however it ends."""

import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

if sys.platform == "win32":
    from seqsim.bots.processes.windows_job import WindowsJob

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
        try:
            self.folder.mkdir(mode=0o700)
        except OSError:
            self._end_group()
            raise

    def start(
        self, arguments: list[str], handles: list[int], env: dict[str, str]
    ) -> subprocess.Popen[bytes]:
        """A Python in the group, which has these pipes, no terminal, and so no Ctrl-C."""
        options: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        if sys.platform != "win32":
            assert self._guard
            options |= {"pass_fds": handles, "process_group": self._guard.pid}
            return subprocess.Popen([sys.executable, *arguments], env=env, **options)
        for handle in handles:
            os.set_handle_inheritable(handle, True)
        process = subprocess.Popen(
            # An environment's own python.exe would only start this one, perhaps outside the job.
            [sys._base_executable, *arguments],  # noqa: SLF001
            env=env | {"__PYVENV_LAUNCHER__": sys.executable},
            startupinfo=subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles}),
            creationflags=subprocess.CREATE_NEW_PROCESS_GROUP,
            **options,
        )
        self._job.admit(process._handle)  # noqa: SLF001
        return process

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
