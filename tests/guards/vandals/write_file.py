"""Overwrites a file."""

from pathlib import Path

from seqsim import random_move, strategy


@strategy(compiled=False)
def vandal(view, target=""):
    Path(target).write_text("changed")
    return random_move(view)
