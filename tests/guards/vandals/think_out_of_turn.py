"""Keeps a thread busy, and says how much processor time it has had."""

import threading
import time

from seqsim import random_move, strategy


def spin():
    while time.process_time() < 3:
        pass


threading.Thread(target=spin, daemon=True).start()


@strategy(compiled=False)
def vandal(view, target=""):
    print(time.process_time())
    return random_move(view)
