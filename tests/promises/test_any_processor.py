"""The recorded games, played by code that uses none of this processor's extensions."""

import os
import shutil
from pathlib import Path

import pytest

from seqsim import open_run
from tests.support import process

SAVED = Path(__file__).with_name("format-1")


@pytest.mark.parametrize("name", ["classic", "variations", "dice", "ten-card"])
def test_a_generic_processor_plays_the_recorded_games(name):
    shutil.copytree(SAVED / name, name, ignore=shutil.ignore_patterns("*.parquet"))
    generic = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    assert process("resume", name, "--workers", 1, env=generic).code == 0
    assert open_run(name).games.equals(open_run(SAVED / name).games)
