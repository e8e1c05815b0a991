"""One process of a bot. `ask` is the one place where a bot is asked, timed and judged."""

import errno
import mmap
import os
import re
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from seqsim.bots.limits import BUILD_BYTES, SCRATCH_BYTES, Limits
from seqsim.bots.player import StrategyFailedError
from seqsim.bots.processes import sandbox, usage, watchdog
from seqsim.bots.processes.launching import launcher
from seqsim.bots.processes.printed import Printed, shown
from seqsim.bots.processes.sandbox import why_no_sandbox
from seqsim.bots.processes.watchdog import Wait
from seqsim.errors import RunError

LONGEST_LINE = 1_000_000  # Bytes.

_TIME_TO_EXIT = 2.0  # Seconds, from when it closes its output.
_SHORTAGES = errno.ENOSPC, errno.ENOMEM, errno.EAGAIN, errno.EMFILE  # No bot's fault.
_REFUSED = re.compile(
    r"Permission ?(denied|Error)|not permitted|EACCES|EPERM|AccessDenied|name resolution"
    r"|EAI_AGAIN|UnknownHost|resolve host|unable to open|File too large|SIGXFSZ|environ|getenv"
    r"|No such file.*/scratch/",
    re.IGNORECASE,
)
_SANDBOX_HINT = (
    "\nThe sandbox lets a bot read only its own folder and its libraries, and write only in "
    "TMPDIR. It has no network, no signals, no multiprocessing.Pool, and none of your variables. "
    "If the bot is your own, give --trust."
)


class Process:
    """Starts at once, or raises OSError for a bad command. Without one it hosts a Python bot.

    A fault that is raised from here has ended it.
    """

    def __init__(
        self,
        folder: Path,
        command: Sequence[str] | None,
        limits: Limits,
        inbox_bytes: int = 0,
        is_build: bool = False,
    ) -> None:
        self.limits, self.is_program = limits, command is not None
        self.is_confined = not (limits.trust or why_no_sandbox())
        self.is_over = self.is_paused = False
        self.lock = threading.RLock()
        self.wait: Wait | None = None
        self.moves_made: Callable[[], int] = int  # Of several that it was asked for at once.
        self.seconds = 0.0  # That its last answer took.
        self._verdict: tuple[str, str] | None = None
        self._launcher = launcher(limits.trust)
        self._own = Path(tempfile.mkdtemp(dir=self._launcher.folder))
        (scratch := self._own / "scratch").mkdir()
        self.writable = [scratch, folder] if is_build else [scratch]
        self.room = BUILD_BYTES if is_build else SCRATCH_BYTES
        self.printed = Printed(self._own / "printed", folder)
        (its_input, self._input), (output, its_output) = os.pipe(), os.pipe()
        self._output, its_own = os.fdopen(output, "rb"), [its_input, its_output]
        files = [its_input, self.printed.file if is_build else its_output, self.printed.file]
        try:
            if command is None:
                its_own.append(inbox := os.open(self._own / "inbox", os.O_RDWR | os.O_CREAT))
                os.ftruncate(inbox, inbox_bytes or 1)
                self.inbox, files = mmap.mmap(inbox, 0), [*files, inbox]
            self.id = self._launcher.start(
                files,
                folder=str(folder),
                command=command,
                environment=sandbox.environment(limits.trust, scratch),
                sandbox=self._sandbox(folder, command) if self.is_confined else None,
            )
        except BaseException as error:
            self._clear()
            if isinstance(error, OSError) and (command is None or error.errno in _SHORTAGES):
                raise RunError(
                    f"A bot's process could not be started: {error.strerror}. Check that there "
                    "is free memory, and room in the folder for temporary files."
                ) from None
            raise
        finally:
            for file in its_own:
                os.close(file)
        watchdog.watch(self)

    def _sandbox(self, folder: Path, command: Sequence[str] | None) -> dict[str, object]:
        return {
            "readable": sandbox.readable(folder, command[0] if command else None),
            "writable": [os.devnull, *map(str, [self.printed.path, *self.writable])],
            "memory": self.limits.memory,
            "file_size": self.room,
        }

    def ask(
        self, message: bytes, wait: Wait, longest: int = LONGEST_LINE, is_answered: bool = True
    ) -> bytes:
        """Sends a message, and gives the line that comes back. Raises StrategyFailedError."""
        self.wait, line = wait, b""
        try:
            if self.is_paused:
                self._resume()
            started = time.perf_counter()
            try:
                while message := message[os.write(self._input, message) :]:
                    pass
            except OSError:  # If it has gone, its output will say why.
                pass
            while is_answered and (line := self._output.readline(longest)) in (b"\n", b"\r\n"):
                pass
        except BaseException:  # Ctrl-C, after which its answer would go to the next turn.
            self.end()
            raise
        self.seconds, self.wait = time.perf_counter() - started - wait.excused, None
        self.printed.drain()
        if self._verdict:
            raise self.fault(*self._verdict)
        if wait.spent > wait.limit:
            raise self.fault("hang", self._overrun(wait, line))
        if is_answered and line[-1:] != b"\n":
            raise self._cut_short(line, longest)
        return line

    def fault(self, cause: str, detail: str) -> StrategyFailedError:
        """Ends the process, and gives the error for that."""
        self.end()
        last_words = self.printed.last_words() if self.is_program or cause == "crash" else ""
        return StrategyFailedError(cause, self.explained(detail + last_words))

    def explained(self, detail: str) -> str:
        """What went wrong, with a word on the sandbox if that seems to be why."""
        return detail + _SANDBOX_HINT if self.is_confined and _REFUSED.search(detail) else detail

    def code_within(self, seconds: float) -> int | None:
        """Its return code, if it has ended by then. Raises StrategyFailedError at another limit."""
        self.wait, pause = Wait(seconds + _TIME_TO_EXIT), 0.001
        self._resume()
        while (code := self._launcher.code(self.id)) is None and self.wait.spent < seconds:
            time.sleep(pause := min(2 * pause, 0.05))
        if self._verdict:
            raise self.fault(*self._verdict)
        return code

    def pause(self) -> None:
        """Stops it until it is next asked, so that it cannot take a core from its rival."""
        self.is_paused = True
        if self.wait is None:  # `ask` sets that before it looks at `is_paused`.
            self._launcher.signal(self.id, "SIGSTOP")

    def _resume(self) -> None:
        with self.lock:
            self.is_paused = False
            self._launcher.signal(self.id, "SIGCONT")

    def close_input(self) -> None:
        """Lets it read to the end."""
        with self.lock, open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), self._input, inheritable=False)

    def kill(self, cause: str = "", detail: str = "") -> None:
        """Ends any wait for it. With a cause, that is what its fault will be."""
        self._verdict = self._verdict or ((cause, detail) if cause else None)
        self._launcher.kill(self.id)

    def end(self) -> None:
        """Ends it, with all that it has started or written."""
        with self.lock:
            if not self.is_over:
                self.is_over = True
                watchdog.watched.discard(self)
                self._launcher.end(self.id)
                with suppress(OSError):
                    self.printed.drain()
                self._clear()

    def _clear(self) -> None:
        self._output.close()
        os.close(self._input)
        self.printed.close()
        usage.remove_folder(self._own)

    def _overrun(self, wait: Wait, line: bytes) -> str:
        is_move = wait.limit == self.limits.move
        limit = f"the {'time limit' if is_move else 'start limit'} of {wait.limit:g} s"
        advice = "" if is_move else " If it needs longer to start, raise --start-limit."
        if not self.is_program:
            return f"it ran past {limit}{advice and '.'}{advice}"
        if wait.input_was_closed and line.endswith(b"\n"):
            return (
                f"it passed {limit}, and answered only when its input was closed. "
                "It must read a line at a time, and flush its output after each answer."
            )
        if not line:
            flush = "If it did write one, it must flush its output after each line."
            return f"it gave no answer within {limit}.{advice} {flush}"
        if not line.endswith(b"\n"):
            newline = "End each answer with a newline."
            return f"it did not finish its line within {limit}: {quote(line)}. {newline}"
        return f"its answer came late, after {limit}.{advice}"

    def _cut_short(self, line: bytes, longest: int) -> StrategyFailedError:
        if len(line) == longest:
            too_long = f"it wrote a line that is too long, past {longest:,} bytes"
            return self.fault("error", f"{too_long}: {quote(line)}.")
        code = self.code_within(_TIME_TO_EXIT)
        if code is None:
            return self.fault("exit", "it closed its output before it answered.")
        if not self.is_program:
            return self.fault("crash", f"it ended its process ({usage.how_it_ended(code)})")
        rest = f" Its last line had no newline: {quote(line)}." if line else ""
        if code == 0 and not line:
            rest = " It must go on reading and answering until its input ends."
        detail = f"it exited ({usage.how_it_ended(code)}) before it answered.{rest}"
        return self.fault("crash" if code < 0 else "exit", detail)


def quote(line: bytes) -> str:
    """A line that a bot wrote, for a message."""
    return f"'{shown(line.decode(errors='replace').strip())}'"
