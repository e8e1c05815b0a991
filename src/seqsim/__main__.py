"""`python -m seqsim`."""

import os
import sys

# Python has put the working folder on the path, where a bot named random.py would hide the library.
if sys.path[0] == os.getcwd() and not sys.flags.safe_path:  # noqa: PTH109
    del sys.path[0]

from seqsim.cli.app import main

main()
