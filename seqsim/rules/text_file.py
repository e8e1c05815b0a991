"""Reads a small text file, however an editor or a spreadsheet encoded it."""

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from pathlib import Path
from string import printable
from typing import NamedTuple

from charset_normalizer import CharsetMatch, from_bytes

from seqsim.errors import InputError
from seqsim.rules.typography import without_terminal_codes

MAX_FILE_BYTES = 256 * 1024

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be", "cp1252"]
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x1f]")
_DOS_END_OF_FILE = "\x1a"


class TextFile(NamedTuple):
    """A file's text, with plain line ends and nothing that does not show."""

    path: Path
    text: str
    is_unicode: bool

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Starts a refusal with the file's name, and adds its encoding where that may be why."""
        try:
            yield
        except InputError as error:
            is_misread = not (self.is_unicode or str(error).isascii())
            advice = " The file was read as Windows-1252. If it is not that, save it as UTF-8."
            raise InputError(f"{self.path}: {error}{advice * is_misread}") from None


def read_file(path: Path) -> TextFile:
    """The file at a path, in which ~ is the home folder."""
    path = Path(os.path.expanduser(path))  # noqa: PTH111 (Path raises on ~ before an unknown name)
    data = _read_bytes(path)
    if data.startswith(_WORKBOOK_MARKS):
        raise InputError(f"{path} is a workbook or an archive, not text. Save the sheet as CSV.")
    if len(data) > MAX_FILE_BYTES:
        raise InputError(
            f"{path} is larger than {MAX_FILE_BYTES // 1024} kB, the limit for rules and boards. "
            "Check that it is the right file."
        )
    reading = _decoded(data)
    text = without_terminal_codes(str(reading or "")).rstrip(_DOS_END_OF_FILE)
    if reading is None or _CONTROL_CHARACTER.search(text) or (text and not _share_of_ascii(text)):
        raise InputError(f"{path} is not a text file that seqsim can read. Save it as UTF-8.")
    return TextFile(path, text, reading.encoding != "cp1252")


def has_control_characters(text: str) -> bool:
    """Whether the text would break a line, or could not be written to a file."""
    return any(unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp") for character in text)


def _read_bytes(path: Path) -> bytes:
    if os.path.isdir(path):  # noqa: PTH112 (Path raises on a long name)
        raise InputError(f"{path} is a folder. Name the file inside it.")
    try:
        with path.open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise InputError(f"There is no file {path}. Check its name and folder.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    except ValueError:
        raise InputError(f"{str(path)!r} cannot be a file's name. Check it.") from None


def _decoded(data: bytes) -> CharsetMatch | None:
    # The library's own ranking and thresholds suit prose, and misjudge a grid or a short file.
    matches = from_bytes(
        data,
        cp_isolation=_ENCODINGS,
        threshold=inf,
        language_threshold=inf,
        preemptive_behaviour=False,
    )
    readings = [each for match in matches for each in (match, *match.submatch)]
    return max(readings, key=lambda reading: _share_of_ascii(str(reading)), default=None)


def _share_of_ascii(text: str) -> float:
    return sum(character in printable for character in text) / (len(text) or 1)
