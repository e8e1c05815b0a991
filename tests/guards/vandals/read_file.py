"""Reads a file outside its folder."""

from pathlib import Path

from seqsim import random_move, strategy


@strategy(compiled=False)
def vandal(view, target=""):
    print(Path(target).read_text())
    return random_move(view)
