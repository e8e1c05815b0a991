"""The protocol: a line to a running program, a line back, and a name for whatever else happens."""

import json
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, cast

from seqsim.plugins.isolation.process_group import how_it_ended
from seqsim.plugins.notices import tell_once
from seqsim.plugins.player import StrategyFailedError
from seqsim.plugins.programs.limits import Limits
from seqsim.plugins.programs.printed import shown
from seqsim.plugins.programs.process import Process
from seqsim.plugins.programs.timekeeper import Timekeeper, Wait
from seqsim.shell import quoted

PROTOCOL = 1
LONGEST_LINE = 1_000_000  # Bytes.

_TIME_TO_EXIT = 2.0  # Seconds, from when it closes its output.
# To know that it printed nothing costs as much as a move, so a silent program is soon trusted.
_TURNS_TO_SHOW_SILENCE = 300


class Conversation:
    """With one process. Each fault ends that, and raises StrategyFailedError."""

    def __init__(self, command: Sequence[str], folder: Path, limits: Limits) -> None:
        self._command, self.limits, self.is_over = command, limits, False
        self._process = Process(command, folder, talks=True)
        self._input = cast(IO[bytes], self._process.popen.stdin)
        self._output = cast(IO[bytes], self._process.popen.stdout)
        self._timekeeper = Timekeeper(self._process)
        self._id = 0

    def greet(self, hello: str) -> None:
        """Waits until the program is ready."""
        answer, line = self._ask(hello, self.limits.start_up)
        if answer.get("ready") is not True:
            raise self._fault(
                "error", f'it answered hello with {_quote(line)}, not {{"ready": true}}.'
            )

    def turn(self, seed: int, view: str, moves: str, move_count: int) -> int:
        """The index of the move that the program picks. `view` and `moves` are JSON."""
        self._id += 1
        message = f'{{"type":"turn","id":{self._id},"seed":{seed},"view":{view},"moves":{moves}}}'
        answer, line = self._ask(message, self.limits.move)
        if not _is_among(answer.get("id"), range(self._id, self._id + 1)):
            raise self._fault(
                "error",
                f"it gave the wrong id: {_quote(line)}. "
                f"Answer each turn once, with that turn's id, which was {self._id}.",
            )
        if not _is_among(answer.get("move"), range(move_count)):
            raise self._fault(
                "illegal-move",
                f"it picked no legal move: {_quote(line)}. "
                f'"move" must be an index into "moves", here from 0 to {move_count - 1}.',
            )
        return int(answer["move"])

    def end(self) -> None:
        """Ends the program, and all that it has started."""
        if not self.is_over:
            self.is_over = True
            self._process.end()

    def _ask(self, message: str, limit: float) -> tuple[dict[str, Any], bytes]:
        # One that has answered a turn does flush, so a later silence is only thought.
        wait = self._timekeeper.wait = Wait(limit, self._mention_silence if self._id < 2 else None)
        try:
            line = self._exchange(message, wait)
        except BaseException:  # Ctrl-C, after which its answer would go to the next turn.
            self.end()
            raise
        self._timekeeper.wait = None
        if wait.spent > limit:
            raise self._fault("hang", self._overrun(wait, line))
        if not line.endswith(b"\n"):
            raise self._cut_short(line)
        answer = _parsed(line)
        if not isinstance(answer, dict):
            raise self._fault("error", _stray(line))
        printed = self._process.printed
        if printed or self._id < _TURNS_TO_SHOW_SILENCE:
            printed.catch_up()
            self._pass_on_prints()
        return answer, line

    def _exchange(self, message: str, wait: Wait) -> bytes:
        with suppress(OSError):  # If it has gone, its output will say why.
            self._input.write(f"{message}\n".encode())
            self._input.flush()
        wait.is_sent = True
        while (line := self._output.readline(LONGEST_LINE)) in (b"\n", b"\r\n"):
            pass
        return line

    def _mention_silence(self) -> None:
        words = " ".join(map(quoted, self._command))
        awaited = "its first turn" if self._id else "hello"
        tell_once(
            f"Still waiting for '{shown(words)}' to answer {awaited}.\n"
            "Unless it is just slow, make it read a line at a time and flush each answer."
        )

    def _overrun(self, wait: Wait, line: bytes) -> str:
        limit = f"the {'time' if self._id else 'start-up'} limit of {wait.limit:g} s"
        if not line:
            return (
                f"it gave no answer within {limit}. "
                "If it did write one, it must flush its output after each line."
            )
        if not line.endswith(b"\n"):
            return (
                f"it did not finish its line within {limit}: {_quote(line)}. "
                "End each answer with a newline."
            )
        if wait.input_was_closed:
            return (
                f"it passed {limit}, and answered only when its input was closed. "
                "It must read a line at a time, and flush its output after each answer."
            )
        return f"its answer came late, after {limit}."

    def _cut_short(self, line: bytes) -> StrategyFailedError:
        if len(line) == LONGEST_LINE:
            return self._fault(
                "error",
                f"it wrote a line that is too long, past {LONGEST_LINE:,} bytes: {_quote(line)}.",
            )
        code = self._process.code_within(_TIME_TO_EXIT)
        when = "before it answered" if self._id else "before it was ready"
        if code is None:
            return self._fault("exit", f"it closed its output {when}.")
        rest = f" Its last line had no newline: {_quote(line)}." if line else ""
        if code == 0 and not line:
            rest = " It must go on reading and answering until its input ends."
        cause = "crash" if code < 0 else "exit"
        return self._fault(cause, f"it exited ({how_it_ended(code)}) {when}.{rest}")

    def _fault(self, cause: str, detail: str) -> StrategyFailedError:
        self.end()
        return StrategyFailedError(cause, detail + self._process.printed.last_words())

    def _pass_on_prints(self) -> None:
        """They then go wherever a Python bot's prints go."""
        if news := self._process.printed.news():
            sys.stderr.write(news)


def _parsed(line: bytes) -> object:
    try:
        return json.loads(line.decode(errors="replace").removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return None


def _is_among(value: object, numbers: range) -> bool:
    """Some languages write every number with a point, so 7.0 counts, but `true` does not."""
    return type(value) in (int, float) and value in numbers


def _stray(line: bytes) -> str:
    if b"\0" in line or line.decode(errors="replace").encode() != line:
        return f"it wrote a line that is not UTF-8: {_quote(line)}. Set its output to UTF-8."
    if line.lstrip().startswith(b"{"):
        return (
            f"it wrote a line that is not a whole JSON object: {_quote(line)}. "
            "Write each answer on one line, with its keys in double quotes."
        )
    return (
        f"it wrote stray output, which is not a JSON object: {_quote(line)}. "
        "Standard output is for answers alone; print anything else to standard error."
    )


def _quote(line: bytes) -> str:
    return f"'{shown(line.decode(errors='replace').strip())}'"
