"""The recorded games, played by code that uses none of this processor's extensions."""

import os
import shutil
from pathlib import Path

import pytest

from seqsim import open_run
from tests.support import process

SAVED = Path(__file__).with_name("format-1")
GENERIC = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}


@pytest.mark.parametrize("name", ["classic", "variations", "dice", "ten-card"])
def test_a_generic_processor_plays_the_recorded_games(name):
    shutil.copytree(SAVED / name, name, ignore=shutil.ignore_patterns("*.parquet"))
    assert process("resume", name, "--workers", 1, env=os.environ | GENERIC).code == 0
    assert open_run(name).games.equals(open_run(SAVED / name).games)


@pytest.mark.parametrize(
    ("players", "traces"), [(2, 47_949_413_250), (4, 36_691_027_738), (3, 41_406_806_549)]
)
def test_master_keeps_its_games_on_a_generic_processor(players, traces):
    """Its weights are not in a run's copy of it, so its games are recorded here."""
    table = "--games", 20, "--players", players, "--workers", 1, "--out", "run"
    assert process("tournament", "master", *table, env=os.environ | GENERIC).code == 0
    assert open_run("run").games["trace"].cast(int).sum() == traces
