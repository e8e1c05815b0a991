"""The package as a whole, and the example that is built on it."""

import importlib
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

from seqsim import rl
from tests.support import rows

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_the_manual_names_all_that_is_public():
    page = (EXAMPLES.parent / "docs" / "learning.md").read_text("utf-8")
    assert set(re.findall(r"`rl\.(\w+)\(", page)) == set(rl.__all__)


@pytest.mark.parametrize("library", ["gymnasium", "pettingzoo"])
def test_without_the_extra_the_import_says_how_to_install_it(library, monkeypatch):
    for name in list(sys.modules):
        if name.startswith(("seqsim.rl", library)):
            monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(ImportError, match=r'pip install "\.\[rl\]"'):
        importlib.import_module("seqsim.rl")


def test_the_examples_plug_in_plays_by_its_weights(pool):
    """These weights add up the learner's own lines with one, two and three gaps."""
    folder = Path("learned")
    folder.mkdir()
    shutil.copy(EXAMPLES / "ppo_bot.py", folder / "bot.py")
    layers = {"weight0": np.eye(19)[10:13], "weight1": np.eye(3), "weight2": [[100, 10, 1]]}
    biases = {"bias0": np.zeros(3), "bias1": np.zeros(3), "bias2": [1]}
    np.savez(folder / "weights.npz", **layers, **biases)
    played = rows(pool, "learned=./learned", "random", games=40)
    wins = sum(row[f"side{row['winner']}"] == "learned" for row in played.iter_rows(named=True))
    assert wins >= 32  # An even match would get there once in ten thousand tries.
