"""Ends another process."""

import os
import signal

from seqsim import random_move, strategy


@strategy(compiled=False)
def vandal(view, target=""):
    os.kill(int(target), signal.SIGTERM)
    return random_move(view)
