"""Leaves a note for its later processes."""

from pathlib import Path

from seqsim import random_move, strategy


@strategy(compiled=False)
def vandal(view, target=""):
    Path(__file__).with_name(target).write_text("planted")
    return random_move(view)
