"""What Gymnasium's and Stable-Baselines3's docs lead their readers to expect."""

import pickle
from copy import deepcopy

import gymnasium as gym
import numpy as np
import psutil
import pytest

from seqsim import InputError, play_tournament, rl
from tests.support import bot, cli

ID = "seqsim/Sequence-v0"


def rest_of_game(env, mask):
    steps = []
    while not (steps and steps[-1][2]):
        observation, reward, *ends, info = env.step(int(mask.argmax()))
        steps.append((observation.tobytes(), reward, any(ends)))
        mask = info["action_mask"]
    return steps


def test_it_is_registered_and_masks_come_through_wrappers():
    env = gym.wrappers.FlattenObservation(
        gym.make(ID, opponent="blocking", render_mode="rgb_array")
    )
    _, info = env.reset(seed=1)
    assert (env.get_wrapper_attr("action_masks")() == info["action_mask"]).all()
    assert info["action_mask"][gym.spaces.Discrete(102).sample(info["action_mask"])]
    before = env.render()
    env.step(env.action_space.sample(info["action_mask"]))
    assert before.shape == (320, 320, 3)
    assert (before != env.render()).any()


@pytest.mark.parametrize("mode", ["vector_entry_point", "sync"])
def test_a_batch_gives_masks_as_gymnasiums_own_does(mode):
    envs = gym.make_vec(ID, 3, mode)
    _, infos = envs.reset(seed=1)
    masks = envs.call("action_masks")
    assert np.array_equal(masks, infos["action_mask"])
    assert masks[0][envs.single_action_space.sample(masks[0])]
    actions = envs.action_space.sample(tuple(infos["action_mask"]))
    assert infos["action_mask"][range(3), actions].all()


@pytest.mark.parametrize("copy", [deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("seed", [1, 2])
def test_a_copy_goes_on_with_the_same_game_apart(copy, seed):
    env = gym.make(ID, opponent="expert")
    _, info = env.reset(seed=seed)
    for _ in range(5):
        *_, info = env.step(int(info["action_mask"].argmax()))
    twin, own = copy(env), rest_of_game(env, info["action_mask"])
    following = env.reset()[0]
    del env
    assert rest_of_game(twin, info["action_mask"]) == own
    assert (twin.reset()[0] == following).all()


def test_so_do_copies_of_a_batch_and_of_a_table_of_learners():
    envs, table = rl.vector_env(4), rl.env()
    envs.reset(seed=1), table.reset(seed=1)
    table.step(table.last()[0]["action_mask"].argmax())
    twins, twin = deepcopy(envs), deepcopy(table)
    for _ in range(30):
        actions, action = envs.action_space.sample(), table.last()[0]["action_mask"].argmax()
        assert (envs.step(actions)[0] == twins.step(actions)[0]).all()
        table.step(action), twin.step(action)
        assert (table.last()[0]["observation"] == twin.last()[0]["observation"]).all()


def test_an_illegal_action_can_lose_the_game():
    env, envs = rl.single_env(illegal_action="lose"), rl.vector_env(2, illegal_action="lose")
    env.reset(seed=1), envs.reset(seed=1)
    assert env.step(100)[1:4] == (-1, True, False)
    with pytest.raises(InputError, match="Action 102 is not legal in game 1"):
        envs.step([100, 102])
    _, rewards, ended, *_ = envs.step([envs.action_masks()[0].argmax(), 100])
    assert (rewards.tolist(), ended.tolist()) == ([0, -1], [False, True])
    table = rl.env(illegal_action="lose")
    table.reset(seed=1)
    table.step(100)
    assert table.rewards == {"player_0": -1, "player_1": 1}


def test_a_seed_of_any_size_repeats_and_a_batch_counts_on_from_it():
    env, seeds = rl.single_env(), [2**63 - 1, 2**63, 2**63 + 1]
    firsts = [env.reset(seed=seed)[0] for seed in (*seeds, 0, 2**200)]
    assert len({it.tobytes() for it in firsts}) == 5
    assert np.array_equal(rl.vector_env(3).reset(seed=seeds[0])[0], firsts[:3])


def test_closing_ends_a_program():
    assert cli("strategies", "new", "program", "--language", "python").code == 0
    before = set(psutil.Process().children(recursive=True))
    env = rl.single_env("./program")
    rest_of_game(env, env.reset(seed=1)[1]["action_mask"])
    started = set(psutil.Process().children(recursive=True)) - before
    env.close()
    assert started
    assert not psutil.wait_procs(started, 5)[1]


def test_an_opponent_orders_its_sets_as_in_a_tournament():
    body = """
        names = {str(move): move for move in legal_moves(view)}
        return names[next(iter(set(names)))]
    """
    sets = bot("sets.py", body, arguments="view")
    env = rl.single_env(sets)
    run = play_tournament([sets], games=8, seed=3, workers=1, out="run")
    compared = 0
    for deal in range(8):
        observation, info = env.reset(seed=None if deal else 3)
        if info["seat"] == 1:
            assert np.argwhere(observation[14]).tolist() == [run.replay(deal)["events"][0]["cell"]]
            compared += 1
    env.close()
    assert compared > 1


def test_a_copy_keeps_its_random_numbers_and_frames_can_be_collected():
    env = gym.make(ID, render_mode="rgb_array_list")
    env.reset(seed=1), env.action_space.seed(3)
    twin = deepcopy(env.unwrapped)
    assert [twin.action_space.sample() for _ in range(9)] == [
        env.action_space.sample() for _ in range(9)
    ]
    assert (twin.np_random_seed, len(env.render())) == (1, 1)
