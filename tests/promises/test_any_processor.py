"""The recorded games, played by code that uses none of this processor's extensions."""

import os
import shutil
from pathlib import Path

import pytest

from seqsim import open_run
from tests.support import process, rows

SAVED = Path(__file__).with_name("format-1")
GENERIC = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
# By the number of players. The model's weights are in no run's folder, so its games are held here.
MASTER_TRACES = {2: 47_949_413_250, 3: 41_406_806_549, 4: 36_691_027_738}


@pytest.mark.parametrize("name", ["classic", "dice"])
def test_a_generic_processor_plays_the_recorded_games(name):
    shutil.copytree(SAVED / name, name, ignore=shutil.ignore_patterns("*.parquet"))
    assert process("resume", name, "--workers", 1, env=os.environ | GENERIC).code == 0
    assert open_run(name).games.equals(open_run(SAVED / name).games)


@pytest.mark.parametrize("players", MASTER_TRACES)
def test_master_keeps_its_games(pool, players):
    played = rows(pool, "master", games=20, players=players)
    assert played["trace"].cast(int).sum() == MASTER_TRACES[players]


def test_master_plays_them_on_a_generic_processor_too():
    options = "--games", 20, "--workers", 1, "--out", "run"
    assert process("tournament", "master", *options, env=os.environ | GENERIC).code == 0
    assert open_run("run").games["trace"].cast(int).sum() == MASTER_TRACES[2]
