"""Compiled strategies whose helpers call themselves, fresh and from the cache."""

import subprocess
import sys
from pathlib import Path

from polars.testing import assert_frame_equal

from seqsim.plans.options import Conditions
from seqsim.runs.playing import play_rows
from seqsim.workers.pool import WorkerPool
from tests.support import bot, planned_run, rows

HELPERS = """
def depth(n):
    return 0 if n <= 0 else depth(n - 1) + 1

def depth2(n):
    return 0.5 if n <= 0 else depth2(n - 1) + depth(n)

def by_constant(n):
    return 0 if n <= 0 else by_constant(n - 1) + 1

def even(n):
    if n <= 0:
        return 1
    return odd(n - 1)

def odd(n):
    if n <= 0:
        return 0
    return even(n - 1)
"""
BODY = "return depth(move.cell % 7) + depth2(move.cell % 3) + 3 * even(move.cell) + odd(move.card)"
BODY += " + by_constant(3)"


def test_recursive_helpers_play_the_same_games_from_the_cache(pool):
    above = "from helpers import by_constant, depth, depth2, even, odd"
    for folder, compiled in (("fast", True), ("plain", False)):
        bot(f"{folder}/bot.py", BODY, compiled, above)
        Path(folder, "helpers.py").write_text(HELPERS)
    first = rows(pool, "it=./fast", "random", games=10, seed=1)
    assert_frame_equal(first, rows(pool, "it=./plain", "random", games=10, seed=1))
    with WorkerPool(Conditions(workers=1, quiet=True)) as later:
        assert_frame_equal(first, rows(later, "it=./fast", "random", games=10, seed=1))
    choose = "from seqsim import *\nfor it in './fast', './plain': print(Position().choose(it))"
    chosen = subprocess.check_output([sys.executable, "-c", choose], text=True).splitlines()
    assert chosen[0] == chosen[1]


def test_endless_recursion_is_that_bots_crash(pool):
    above = "def down(n):\n    return 0.0 if n < 0 else down(n) / 2 + down(n)"
    planned = planned_run(pool, bot("endless.py", "return down(move.cell)", True, above), "random")
    _, (fault,) = play_rows(pool, planned, range(1))
    assert (fault.cause, planned.names[fault.entrant]) == ("crash", "endless.py")
