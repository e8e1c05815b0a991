"""Writes 400 MB of files, if only by their sizes."""

import tempfile
import time

from seqsim import random_move, strategy


@strategy(compiled=False)
def vandal(view, target=""):
    with tempfile.TemporaryFile() as first, tempfile.TemporaryFile() as second:
        for file in (first, second):
            file.truncate(200 * 2**20)
        time.sleep(1)
    return random_move(view)
