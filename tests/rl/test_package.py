"""The package as a whole, and the example that is built on it."""

import copy
import importlib
import pickle
import re
import shutil
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence

from seqsim import InputError, rl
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


each_env = pytest.mark.parametrize(
    "make", [rl.env, rl.single_env, partial(rl.vector_env, 2)], ids=["aec", "single", "vector"]
)


@each_env
def test_a_misspelt_option_is_named(make):
    with pytest.raises(InputError, match=r"no option 'player'\. Did you mean 'players'"):
        make(player=4)


@each_env
@pytest.mark.parametrize("copy_of", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_from_before_the_first_game_has_the_options(make, copy_of):
    env = make(rules="kids", seed=3)
    twin = copy_of(env)
    first = env.reset() or env.last()
    with pytest.raises(ResetNeeded):
        twin.step([0, 0])
    assert data_equivalence(twin.reset() or twin.last(), first, exact=True)


@pytest.mark.parametrize("make", [rl.env, rl.single_env, partial(rl.vector_env, 2)])
def test_a_bad_seed_is_named_as_python_names_it(make):
    with pytest.raises(InputError, match=r"^seed must be a whole number"):
        make().reset(seed=-1)
