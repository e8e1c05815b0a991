"""Makes rules from their keys and a board."""

from pathlib import Path
from typing import Any

from seqsim.rules.grid.notation import Notation
from seqsim.rules.grid.reader import read_grid
from seqsim.rules.grid.rectangle import as_texts
from seqsim.rules.model import Rules
from seqsim.rules.overrides import blaming, check_keys, validated
from seqsim.rules.python_values import is_list_of
from seqsim.rules.text_file import read_file


def build_rules(model: type[Rules], keys: dict[str, Any]) -> Rules:
    """Rules from keys whose board may still be a file, a text, or Python's values."""
    board = keys.get("board")
    if is_list_of(list, board):
        return validated(model, keys | {"board": as_texts(keys["board"])})
    if is_list_of(str, board):
        board = "\n".join(keys["board"])
    if not isinstance(board, str | Path):
        return validated(model, keys)
    check_keys(model, keys, but="board")
    read_cell = model.cell_reader(keys)
    assert read_cell is not None  # Only games with a board have the key.
    if isinstance(board, Path):
        file = read_file(board)
        with file.blamed():
            grid = read_grid(file.text, Notation(read_cell))
    else:
        with blaming("board"):
            grid = read_grid(board, Notation(read_cell))
    return validated(model, keys | {"board": grid.cells}).with_remarks(grid.remarks)
