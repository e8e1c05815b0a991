"""Standard streams that may be closed, cut short, or in an encoding that lacks a sign."""

import codecs
import io
import os
import sys
import unicodedata
from contextlib import suppress

_PLAINLY = "seqsim-plainly"
_PLAIN_SIGNS = {
    **dict(zip("♠♥♦♣♤♡♢♧", "SHDCSHDC", strict=True)),
    **dict(zip("–—−─━│┃→←↑↓×·•●○★‘’“”≈", "-----||><^vx.**o*''\"\"~", strict=True)),
    "±": "+/-",
    "≤": "<=",
    "≥": ">=",
}


def prepare_streams() -> None:
    """Gives a closed stream somewhere to go, and an open one a way to write any sign."""
    codecs.register_error(_PLAINLY, _plainly)
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            # In this order each takes its own number, which a run's file could otherwise get.
            nowhere = os.open(os.devnull, os.O_RDWR)
            os.set_inheritable(nowhere, True)
            setattr(sys, name, os.fdopen(nowhere, mode, encoding="utf-8"))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=_PLAINLY)


def drop_output() -> None:
    """Once the reader has gone, Python's last flush would complain of it."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _plainly(error: UnicodeError) -> tuple[str | bytes, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    # A path that the locale cannot spell goes out as it came in, so that it can be pasted.
    with suppress(UnicodeError):
        return codecs.lookup_error("surrogateescape")(error)
    return "".join(map(_in_ascii, error.object[error.start : error.end])), error.end


def _in_ascii(sign: str) -> str:
    if sign not in _PLAIN_SIGNS and unicodedata.name(sign, "").startswith("BOX DRAWINGS"):
        return "+"
    parts = (
        part for part in unicodedata.normalize("NFKD", sign) if not unicodedata.combining(part)
    )
    return "".join(part if part.isascii() else _PLAIN_SIGNS.get(part, "?") for part in parts)
