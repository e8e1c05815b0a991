"""Holds 400 MB."""

import time

from seqsim import random_move, strategy


@strategy(compiled=False)
def vandal(view, target=""):
    held = b"x" * 400 * 2**20
    time.sleep(0.5)
    print(len(held))
    return random_move(view)
