"""Makes rules from their keys and a board."""

from pathlib import Path
from typing import Any

from seqsim.errors import InputError
from seqsim.rules.board_file import parse_grid, read_grid
from seqsim.rules.model import Rules
from seqsim.rules.overrides import blaming, check_keys, validated


def build_rules(model: type[Rules], keys: dict[str, Any], board: Path | None = None) -> Rules:
    """Rules from keys whose board may still be in a file, or be a grid of text."""
    if board is None and not isinstance(keys.get("board"), str):
        return validated(model, keys)
    check_keys(model, keys, but="board")
    read_cell = model.cell_reader(keys)
    if read_cell is None:
        raise InputError(f"{keys['name']} has no board. Leave out --board.")
    if board is not None:
        return validated(model, keys | {"board": read_grid(board, read_cell)})
    with blaming("board"):
        grid = parse_grid(keys["board"], read_cell)
    return validated(model, keys | {"board": grid})
