"""Small pieces of text that messages and reports share: lists, counts, and commands to paste."""

import re
import shlex
import sys
from collections.abc import Iterable

_PLAIN_ON_WINDOWS = re.compile(r"[\w./\\:=+-]+")


def listed(items: Iterable[object], joiner: str = "and") -> str:
    """'a', 'a and b', 'a, b and c'."""
    words = [str(item) for item in items]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}"


def counted(number: int, noun: str, plural: str = "") -> str:
    """'1 game', '2,000 games'."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def command(*words: object) -> str:
    """A seqsim command, ready to paste."""
    return " ".join(shell_quoted(str(word)) for word in ("seqsim", *words))


def shell_quoted(word: str) -> str:
    """One argument, ready to paste."""
    return _quoted_for_windows(word) if sys.platform == "win32" else shlex.quote(word)


def _quoted_for_windows(word: str) -> str:
    """For cmd and PowerShell alike. `list2cmdline` would leave their `&`, `(` and `,` bare."""
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    # Backslashes are escapes only before a quotation mark, the closing one included.
    doubled = re.sub(r'(\\+)(?="|\Z)', r"\1\1", word)
    return '"' + doubled.replace('"', '""') + '"'
