"""Makes rules from their keys and a board."""

from pathlib import Path
from typing import Any

from seqsim.rules.grid import Notation, as_texts, read_grid
from seqsim.rules.model import Rules
from seqsim.rules.overrides import check_keys, validated
from seqsim.rules.python_values import is_list_of
from seqsim.rules.text import blaming, read_file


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
    text = read_file(board) if isinstance(board, Path) else board
    with blaming(board if isinstance(board, Path) else "board"):
        cells, remarks = read_grid(text, Notation(read_cell))
    return validated(model, keys | {"board": cells}).with_remarks(remarks)
