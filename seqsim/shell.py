"""Commands as the user's own shell reads them."""

import re
import shlex
import sys

_PLAIN_ON_WINDOWS = re.compile(r"[\w./\\:=+-]+")


def command(*words: object) -> str:
    """A seqsim command, ready to paste."""
    return " ".join(quoted(str(word)) for word in ("seqsim", *words))


def quoted(word: str) -> str:
    """One argument, ready to paste."""
    return _quoted_for_windows(word) if sys.platform == "win32" else shlex.quote(word)


def _quoted_for_windows(word: str) -> str:
    """For cmd and PowerShell alike. `list2cmdline` would leave their `&`, `(` and `,` bare."""
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    # Backslashes are escapes only before a quotation mark, the closing one included.
    doubled = re.sub(r'(\\+)(?="|\Z)', r"\1\1", word)
    return '"' + doubled.replace('"', '""') + '"'
