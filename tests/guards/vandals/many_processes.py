"""Starts forty processes."""

import subprocess

from seqsim import random_move, strategy


@strategy(compiled=False)
def vandal(view, target=""):
    for process in [subprocess.Popen(["sleep", "1"]) for _ in range(40)]:
        process.wait()
    return random_move(view)
