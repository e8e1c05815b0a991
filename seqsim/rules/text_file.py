"""Reads a small text file, however an editor or a spreadsheet encoded it."""

import re
import unicodedata
from math import inf
from pathlib import Path
from string import printable

from charset_normalizer import from_bytes

from seqsim.errors import InputError

MAX_FILE_BYTES = 256 * 1024

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be", "cp1252"]
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x1f]")
_DOS_END_OF_FILE = "\x1a"


def read_text(path: Path) -> str:
    """The file's text, with plain line ends and no byte-order mark."""
    data = _read_bytes(path)
    if data.startswith(_WORKBOOK_MARKS):
        raise InputError(f"{path} is a workbook or an archive, not text. Save the sheet as CSV.")
    if len(data) > MAX_FILE_BYTES:
        raise InputError(
            f"{path} is larger than {MAX_FILE_BYTES // 1024} kB, the limit for rules and boards. "
            "Check that it is the right file."
        )
    text = _decoded(data)
    text = text and text.rstrip(_DOS_END_OF_FILE)
    if text is None or _CONTROL_CHARACTER.search(text):
        raise InputError(f"{path} is not a text file. Save it as UTF-8 text or CSV.")
    return re.sub(r"\r+\n|\r", "\n", text).replace("\ufeff", "")


def has_control_characters(text: str) -> bool:
    """Whether the text would break a line, or could not be written to a file."""
    return any(unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp") for character in text)


def _read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name the file inside it.")
        with path.open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise InputError(f"There is no file {path}. Check its name and folder.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


def _decoded(data: bytes) -> str | None:
    # The library's own ranking and thresholds suit prose, and misjudge a grid or a short file.
    matches = from_bytes(
        data,
        cp_isolation=_ENCODINGS,
        threshold=inf,
        language_threshold=inf,
        preemptive_behaviour=False,
    )
    readings = [str(each) for match in matches for each in (match, *match.submatch)]
    return max(readings, key=_share_of_ascii, default=None)


def _share_of_ascii(text: str) -> float:
    return sum(character in printable for character in text) / (len(text) or 1)
