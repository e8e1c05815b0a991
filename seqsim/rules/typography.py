"""Undoes what word processors and terminals add to a text."""

import re

DOUBLE_QUOTES = "“”„‟«»″＂"
SINGLE_QUOTES = "‘’‚‛‹›′"
DASHES = "‐‑‒–—−"

_STRAIGHT = str.maketrans(
    dict.fromkeys(DOUBLE_QUOTES, '"')
    | dict.fromkeys(SINGLE_QUOTES, "'")
    | dict.fromkeys(DASHES, "-")
    | dict.fromkeys("\u00a0\u2009\u202f\u3000", " ")
)
_TERMINAL_CODE = re.compile(
    r"(\x1b\[|\x9b)[0-?]*+[ -/]*+[@-~]"  # Colours and cursor moves.
    r"|\x1b\][^\x07\x1b\n]*+(\x07|\x1b\\)"  # Window titles and links.
    r"|\x1b[ -/]*+[0-~]|[\x07\x0e\x0f]"  # Character sets, and the bell.
    # Colours whose escape character was spelt out, or lost, in the copying.
    r"|(\^\[|[␛←]|ESC|\\(e|033|x1[bB]|u001[bB]))\[[\d;:]*+[mK]|\[\d[\d;:]*+m"
)
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_LONGEST_TEXT_QUOTED = 40


def straightened(text: str) -> str:
    """The text with a typewriter's quotes, dashes and spaces."""
    return text.translate(_STRAIGHT)


def without_terminal_codes(text: str) -> str:
    """The text as it shows on a screen, with plain line ends."""
    return re.sub(r"\r++\n?", "\n", _INVISIBLE.sub("", _TERMINAL_CODE.sub("", text)))


def quoted(text: str) -> str:
    """The start of a text, for a message."""
    shown = " ".join(text.split())
    return f"'{shown[:_LONGEST_TEXT_QUOTED]}{'...' * (len(shown) > _LONGEST_TEXT_QUOTED)}'"
