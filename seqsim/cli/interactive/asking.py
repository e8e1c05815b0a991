"""Reads a person's answers."""

import io
import signal
import sys

from rich.console import Console

from seqsim.report.formats import printable

QUIT, YES, NO = ("quit", "q", "exit"), ("y", "yes"), ("n", "no")

_LONGEST_ANSWER = 60


def is_typed() -> bool:
    """Whether the answers come from a terminal."""
    return sys.stdin is not None and sys.stdin.isatty()


def _read_line() -> str:
    # Polars, if a plug-in imports it, makes Ctrl-C wait for Enter. Setting the handler undoes that.
    signal.signal(signal.SIGINT, signal.getsignal(signal.SIGINT))
    if isinstance(sys.stdin, io.TextIOWrapper) and sys.stdin.errors != "replace":
        sys.stdin.reconfigure(errors="replace")
    return sys.stdin.readline() if sys.stdin else ""


def ask(console: Console, question: str) -> str | None:
    """A line of input, or None when there is no more."""
    console.print(f"{question} ", end="", style="bold", soft_wrap=True)
    try:
        line = _read_line()
    except KeyboardInterrupt:
        console.print()
        raise
    answer = printable(line.lstrip("\ufeff")[:_LONGEST_ANSWER])
    if not (line and is_typed()):
        console.print(answer)  # Nobody's typing has ended the prompt's line.
    return answer if line else None
