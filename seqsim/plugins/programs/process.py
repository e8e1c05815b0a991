"""One command of a program, running in a process group that cannot outlast this process."""

import errno
import os
import shutil
import stat
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from seqsim.plugins.definition import LoadError
from seqsim.plugins.isolation.process_group import ProcessGroup
from seqsim.plugins.programs.printed import Printed

# Workers have the first, which would hide a Python program's own modules from it. The second would
# let one that does not flush play on this machine, and then fail on another.
_NOT_PASSED_ON = ("PYTHONSAFEPATH", "PYTHONUNBUFFERED")


class Process:
    """Starts at once, or raises LoadError. One that `talks` gets pipes for input and output."""

    def __init__(self, words: Sequence[str], folder: Path, talks: bool) -> None:
        self._killing, self._group = threading.Lock(), None
        self.printed = Printed(folder)
        try:
            self._group = ProcessGroup()
            environment = os.environ | {"TMPDIR": str(self._group.folder)}
            for name in _NOT_PASSED_ON:
                environment.pop(name, None)
            self.popen = subprocess.Popen(
                [_executable(words[0], folder), *words[1:]],
                cwd=folder,
                env=environment,
                stdin=subprocess.PIPE if talks else subprocess.DEVNULL,
                stdout=subprocess.PIPE if talks else self.printed.inlet,
                stderr=self.printed.inlet,
                process_group=self._group.group,
            )
        except OSError as error:
            self.kill()
            self.printed.close()
            raise LoadError(_why_not(words[0], folder, error)) from None
        if sys.platform == "win32":
            self._group.admit(self.popen._handle)  # noqa: SLF001

    def code_within(self, seconds: float) -> int | None:
        """Its return code, if it has ended by then."""
        with suppress(subprocess.TimeoutExpired):
            return self.popen.wait(seconds)
        return None

    def kill(self) -> None:
        """Kills it and all that it has started, which frees any thread that waits at its pipes."""
        with self._killing:
            group, self._group = self._group, None
            if popen := getattr(self, "popen", None):
                popen.kill()  # It may have left its group.
            if group:
                group.clear()

    def end(self) -> None:
        """Kills it, and closes its pipes."""
        self.kill()
        self.popen.wait()
        for pipe in filter(None, (self.popen.stdin, self.popen.stdout)):
            with suppress(OSError):
                pipe.close()
        self.printed.close()


def _is_path(word: str) -> bool:
    return Path(word).name != word


def _executable(word: str, folder: Path) -> str:
    """In full, since Windows looks neither in a process's own folder nor for a script."""
    if not _is_path(word):
        return shutil.which(word) or word
    path = folder / word
    if path.is_file() and path.resolve().is_relative_to(folder.resolve()):
        path.chmod(path.stat().st_mode | stat.S_IXUSR)  # Archives and some disks lose it.
    return str(path)


def _why_not(word: str, folder: Path, error: OSError) -> str:
    is_there = os.path.isfile(folder / word)  # noqa: PTH113 (Path raises on a long name)
    if error.errno == errno.ENOEXEC:
        return (
            f"'{word}' is not a program for this machine. In bot.toml, put its interpreter before "
            "it, or give a build command that makes it."
        )
    if error.errno != errno.ENOENT:
        return f"'{word}' cannot be started: {error.strerror}."
    if is_there and _is_path(word):
        return (
            f"the interpreter of '{word}' is missing. Check its first line, which must not end "
            "as lines do on Windows."
        )
    if is_there:
        return f"'{word}' is not on the PATH. For the file in its folder, write ./{word}."
    if _is_path(word):
        return (
            f"there is no file '{word}'. Correct bot.toml, or give a build command that makes it."
        )
    if " " in word:
        return f"there is no program '{word}'. In bot.toml, put each word in quotes of its own."
    return f"'{word}' is not installed, or is not on the PATH. Install it, or correct bot.toml."
