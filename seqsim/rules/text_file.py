"""Reads a small text file, however an editor or a spreadsheet encoded it."""

import codecs
import re
import unicodedata
from pathlib import Path

from seqsim.errors import InputError

MAX_FILE_BYTES = 256 * 1024

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKED_ENCODINGS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
    ((codecs.BOM_UTF8,), "utf-8"),
)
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
    for encoding in _likely_encodings(data):
        try:
            return data.decode(encoding).rstrip(_DOS_END_OF_FILE)
        except UnicodeDecodeError:
            continue
    return None


def _likely_encodings(data: bytes) -> list[str]:
    for marks, encoding in _MARKED_ENCODINGS:
        if data.startswith(marks):
            return [encoding]
    # Unmarked UTF-16 shows itself by the zero beside each Latin letter.
    if data[1::2].count(0) > len(data) / 4:
        return ["utf-16-le"]
    if data[::2].count(0) > len(data) / 4:
        return ["utf-16-be"]
    return ["utf-8", "cp1252"]
