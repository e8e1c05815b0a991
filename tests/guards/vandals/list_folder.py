"""Lists the folder that a file is in."""

from pathlib import Path

from seqsim import random_move, strategy


@strategy(compiled=False)
def vandal(view, target=""):
    print(*Path(target).parent.iterdir())
    return random_move(view)
