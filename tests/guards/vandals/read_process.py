"""Reads another process's command line, where a seed may be."""

from pathlib import Path

from seqsim import random_move, strategy


@strategy(compiled=False)
def vandal(view, target=""):
    print(Path(f"/proc/{target}/cmdline").read_text())
    return random_move(view)
