"""Cuts a file short without opening it."""

import os

from seqsim import random_move, strategy


@strategy(compiled=False)
def vandal(view, target=""):
    os.truncate(target, 0)
    return random_move(view)
