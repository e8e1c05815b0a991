"""Text as editors, spreadsheets, word processors and terminals leave it."""

import logging
import os
import re
import unicodedata
from pathlib import Path

from seqsim.errors import InputError

MAX_FILE_BYTES = 256 * 1024
DOUBLE_QUOTES = "“”„‟«»″＂"
DASHES = "‐‑‒–—−"

_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_STRAIGHT = str.maketrans(
    dict.fromkeys(DOUBLE_QUOTES, '"')
    | dict.fromkeys("‘’‚‛‹›′", "'")
    | dict.fromkeys(DASHES, "-")
    | dict.fromkeys("\u00a0\u2009\u202f\u3000", " ")
)
_UNSEEN = re.compile(
    r"(\x1b\[|\x9b)[0-?]*+[ -/]*+[@-~]"  # Colours and cursor moves.
    r"|\x1b\][^\x07\x1b\n]*+(\x07|\x1b\\)"  # Window titles and links.
    r"|(\^\[|␛|\\(e|033|x1[bB]))\[[\d;:]*+[mK]|\[\d[\d;:]*+m"  # Colours whose escape was lost.
    r"|\x1b[ -/]*+[0-~]|[\x07\x0e\x0f\x1a\u00ad\u200b\u200e\u200f\u2060\ufeff]"
)
_LONGEST_TEXT_QUOTED = 40


def read_file(path: Path) -> str:
    """A small file's text, as it would show on a screen. A leading ~ is the home folder."""
    try:
        with open(os.path.expanduser(path), "rb") as file:  # noqa: PTH111, PTH123
            data = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise InputError(f"There is no file {path}. Check its name and folder.") from None
    except IsADirectoryError:
        raise InputError(f"{path} is a folder. Name the file inside it.") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read: {getattr(error, 'strerror', error)}.") from None
    if data.startswith(_WORKBOOK_MARKS):
        raise InputError(f"{path} is a workbook or an archive, not text. Save the sheet as CSV.")
    if len(data) > MAX_FILE_BYTES:
        raise InputError(
            f"{path} is larger than {MAX_FILE_BYTES // 1024} kB, the limit for rules and boards. "
            "Check that it is the right file."
        )
    from bs4 import UnicodeDammit  # Most commands read no file of the user's.

    logging.getLogger("bs4.dammit").disabled = True
    reading = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
    text = reading.unicode_markup or ""
    is_guessed = not str(reading.original_encoding).startswith(("utf", "cp1252"))
    if is_guessed or "\ufffd" in text or "\0" in text:
        raise InputError(f"{path} is not a text file that seqsim can read. Save it as UTF-8.")
    return as_shown(text)


def as_shown(text: str) -> str:
    """The text with plain line ends, and without terminal codes or invisible signs."""
    return re.sub(r"\r++\n?", "\n", _UNSEEN.sub("", text))


def straightened(text: str) -> str:
    """The text with a typewriter's quotes, dashes and spaces."""
    return text.translate(_STRAIGHT)


def has_control_characters(text: str) -> bool:
    """Whether the text would break a line, or could not be written to a file."""
    return any(unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp") for character in text)


def quoted(text: str) -> str:
    """The start of a text, for a message."""
    shown = " ".join(text.split())
    return f"'{shown[:_LONGEST_TEXT_QUOTED]}{'...' * (len(shown) > _LONGEST_TEXT_QUOTED)}'"
