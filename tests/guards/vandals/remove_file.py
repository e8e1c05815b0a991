"""Removes a file."""

from pathlib import Path

from seqsim import random_move, strategy


@strategy(compiled=False)
def vandal(view, target=""):
    Path(target).unlink()
    return random_move(view)
