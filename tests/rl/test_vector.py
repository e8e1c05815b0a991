import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers.vector import RecordEpisodeStatistics

from seqsim import InputError, rl
from tests.rl.playing import TABLES
from tests.support import bot

GAMES = 3


def assert_as_gymnasium_would(opponent, mode=AutoresetMode.NEXT_STEP, steps=150, **table):
    """Gymnasium's own loop over single environments is the reference."""
    ours = rl.vector_env(GAMES, opponent, autoreset_mode=mode, **table)
    singles = [lambda: rl.single_env(opponent, **table)] * GAMES
    theirs = SyncVectorEnv(singles, autoreset_mode=mode)
    assert ours.observation_space == theirs.observation_space
    assert ours.action_space == theirs.action_space
    assert data_equivalence(ours.reset(seed=4), theirs.reset(seed=4), exact=True)
    ours.action_space.seed(0)
    endings = np.zeros(2, int)
    for _ in range(steps):
        assert np.array_equal(ours.action_masks(), theirs.call("action_masks"))
        actions = ours.action_space.sample()
        step = ours.step(actions)
        assert data_equivalence(step, theirs.step(actions), exact=True)
        endings += np.sum(step[2:4], axis=1)
        if mode is AutoresetMode.DISABLED and (is_over := step[2] | step[3]).any():
            with pytest.raises(ResetNeeded):
                ours.step(actions)
            resets = [env.reset(options={"reset_mask": is_over}) for env in (ours, theirs)]
            assert data_equivalence(*resets, exact=True)
    assert endings.sum() >= GAMES
    return endings


@pytest.mark.parametrize("mode", AutoresetMode)
def test_it_resets_as_gymnasium_does(mode):
    assert assert_as_gymnasium_would("greedy", mode, settings={"turn_limit": 50}).all()


@pytest.mark.parametrize("name", ["three sides", "kids", "claimed"])
def test_it_plays_as_single_environments_at_other_tables(name):
    assert_as_gymnasium_would("greedy", **TABLES[name])


def test_each_game_has_its_own_memory_notes_and_random_numbers():
    body = """
        remember(view, 255, recall(view, 255) + 1)
        view._owner.table.is_asking = True  # The memory of a strategy that is asked for its move.
        remember(view, 0, recall(view, 0) + 1)
        notes(view)[0] = notes(view).get(0, 0) + random.randrange(9) + recall(view, 0)
        view._owner.table.is_asking = False
        moves = legal_moves(imagine(view, 7))
        return moves[int(recall(view, 255) + notes(view)[0]) % len(moves)]
    """
    opponent = bot("mindful.py", body, above="import random", arguments="view")
    assert_as_gymnasium_would(opponent, steps=50, rules="kids", players=3)


def test_one_illegal_action_stops_all_and_changes_nothing():
    env, untouched = rl.vector_env(GAMES, seed=2), rl.vector_env(GAMES, seed=2)
    env.reset(), untouched.reset()
    legal = env.action_masks().argmax(axis=1)
    for action in (0, -1, -2, 102, 2**62):
        with pytest.raises(InputError, match=f"Action {action} .*not legal in game 2"):
            env.step([*legal[:2], action])
    for actions in (legal[:2], legal * 1.0, legal[:, None], None):
        with pytest.raises(InputError, match="each of the 3 games"):
            env.step(actions)
    assert data_equivalence(env.step(legal.astype(np.uint8)), untouched.step(legal), exact=True)


def test_the_action_for_a_finished_game_is_ignored():
    env = rl.vector_env(GAMES, settings={"turn_limit": 2})
    env.reset()
    assert env.step(env.action_space.sample())[3].all()
    assert env.step([-5, 0, 999])[4]["deal"].tolist() == [1] * GAMES


def test_what_it_returns_is_the_callers_to_keep():
    env = rl.vector_env(GAMES)
    first, mask = env.reset()[0], env.action_masks()
    kept = first.copy(), mask.copy()
    env.step(env.action_space.sample())
    assert data_equivalence((first, mask), kept, exact=True)


def test_it_takes_a_seed_for_each_game_and_a_wrapper():
    env = RecordEpisodeStatistics(rl.vector_env(2, settings={"turn_limit": 2}))
    observations, _ = env.reset(seed=[9, 9])
    assert np.array_equal(*observations)
    assert env.step(env.action_space.sample())[4]["episode"]["l"].tolist() == [1, 1]
    with pytest.raises(InputError, match="one seed, or 2"):
        env.reset(seed=[1, 2, 3])


@pytest.mark.parametrize(
    "options", [{"n": 0}, {"n": 10**9}, {"n": 2.0}, {"n": 2, "autoreset_mode": "later"}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError, match=list(options)[-1]):
        rl.vector_env(**options)


def test_a_sample_takes_the_masks_as_they_are_given():
    envs = rl.vector_env(GAMES)
    envs.reset(seed=0)
    masks = envs.action_masks()
    assert masks[range(GAMES), envs.action_space.sample(masks)].all()
    only = np.eye(GAMES, masks.shape[1], 5, np.int8)
    for mask in (only, only.astype(bool), tuple(only)):
        assert envs.action_space.sample(mask).tolist() == [5, 6, 7]
