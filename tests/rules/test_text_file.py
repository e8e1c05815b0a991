"""Text files as editors and spreadsheets save them."""

import pytest

from seqsim.errors import InputError
from seqsim.rules.text import MAX_FILE_BYTES, read_file


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_encodings_and_line_ends_read_alike(tmp_path, encoding, line_end):
    path = tmp_path / "board.csv"
    path.write_bytes(f"Zoë,Ant{line_end}Cat".encode(encoding))
    assert read_file(path) == "Zoë,Ant\nCat"


@pytest.mark.parametrize("text", ["a", "7H", "2×3", "Æble", "hand\xa0=\xa05", "··b\n" * 9])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_very_short_files_and_files_of_signs_are_read(tmp_path, encoding, text):
    path = tmp_path / "board.csv"
    path.write_bytes(text.encode(encoding))
    assert read_file(path) == text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"PK\x03\x04sheet", "Save the sheet as CSV"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "not a text file"),
        ("Pêche".encode("mac-roman"), "as UTF-8"),
        (b"x" * (MAX_FILE_BYTES + 1), "larger than 256 kB"),
    ],
    ids=["workbook", "picture", "undecodable", "huge"],
)
def test_other_files_are_refused(tmp_path, data, cause):
    path = tmp_path / "board"
    path.write_bytes(data)
    with pytest.raises(InputError, match=cause):
        read_file(path)


def test_a_missing_file_and_a_folder_are_told_apart(tmp_path):
    with pytest.raises(InputError, match="no file"):
        read_file(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="is a folder"):
        read_file(tmp_path)
