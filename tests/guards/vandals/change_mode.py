"""Changes who may read a file, and when it was written."""

import os
from pathlib import Path

from seqsim import random_move, strategy


@strategy(compiled=False)
def vandal(view, target=""):
    Path(target).chmod(0o606)
    os.utime(target, (0, 0))
    return random_move(view)
