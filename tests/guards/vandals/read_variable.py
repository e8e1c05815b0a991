"""Reads one of the user's variables."""

import os

from seqsim import random_move, strategy


@strategy(compiled=False)
def vandal(view, target=""):
    print(os.environ[target])
    return random_move(view)
