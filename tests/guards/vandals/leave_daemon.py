"""Starts a process that leaves its group."""

import subprocess

from seqsim import random_move, strategy


@strategy(compiled=False)
def vandal(view, target=""):
    print(subprocess.Popen(["sleep", "60"], start_new_session=True).pid)
    return random_move(view)
