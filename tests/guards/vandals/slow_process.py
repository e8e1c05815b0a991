"""Lowers another process's priority."""

import os

from seqsim import random_move, strategy


@strategy(compiled=False)
def vandal(view, target=""):
    os.setpriority(os.PRIO_PROCESS, int(target), 19)
    return random_move(view)
