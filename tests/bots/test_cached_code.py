"""Compiled code that is right in only one process must not reach another."""

import polars as pl

from tests.support import bot, cli

ABOVE = """
import numba, numpy as np
LARGE, STRIDED = np.arange(400_000.0), np.arange(200.0)[::2]
@numba.njit(parallel=True)
def total(values):
    return values.sum()
"""
BODIES = ["LARGE[move.cell] % 3", "STRIDED[move.cell] % 3", "total(np.ones(2)) * (move.cell % 3)"]


def test_a_second_run_equals_the_first():
    bots = [bot(f"{n}.py", f"return {body}", True, ABOVE) for n, body in enumerate(BODIES)]
    for out in ("first", "second"):
        assert cli("tournament", *bots, "--games", 2, "--workers", 1, "--out", out).code == 0
    assert pl.read_parquet("first/games").equals(pl.read_parquet("second/games"))
