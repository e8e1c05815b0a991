"""Starting workers leaves the caller's process as it was."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = """
import multiprocessing, os, signal, sys, seqsim
import polars  # Whoever imports it gets a variable for its allocator.

chosen = {chosen!r}
if chosen:
    multiprocessing.set_start_method(chosen)
sys.path[:0] = ["", os.getcwd()]  # As in a notebook, which has imported what it needs.
environment = dict(os.environ)
seqsim.play_tournament(["greedy", "random"], games=20, workers=2, quiet=True)
assert os.environ == environment, os.environ.items() ^ environment.items()
assert multiprocessing.get_start_method(allow_none=True) == chosen
if not chosen:
    multiprocessing.set_start_method("spawn")
"""


@pytest.mark.parametrize("chosen", [None, "spawn"])
def test_a_script_keeps_its_start_method_and_environment(chosen):
    script = Path("scripts", "script.py")
    script.parent.mkdir()
    script.write_text(SCRIPT.format(chosen=chosen))
    Path("signal.py").write_text("raise SystemExit('the working folder was searched')")
    ended = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert (ended.returncode, ended.stderr) == (0, "")
