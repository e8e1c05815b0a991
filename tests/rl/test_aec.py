import pickle

import numpy as np
import pettingzoo.test
import pytest
from gymnasium.error import ResetNeeded

from seqsim import InputError, Position, my_seat, rl
from tests.rl.playing import TABLES, checksum_bot, play_turns, trace
from tests.support import rows

pytestmark = pytest.mark.filterwarnings("error")
each_table = pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)


@each_table
def test_it_passes_the_tests_of_pettingzoo(table):
    pettingzoo.test.api_test(rl.env(**table))
    pettingzoo.test.seed_test(lambda: rl.env(**table))


def test_it_draws_the_table(capsys):
    env = rl.env(render_mode="ansi", seed=3)
    env.reset()
    assert env.render() == str(Position(seed=3))
    rl.env(render_mode="human").reset(seed=3)
    assert capsys.readouterr().out.split() == env.render().split()


@each_table
def test_its_games_and_rewards_are_the_tournaments(pool, table):
    options = dict(table)
    habit = ":hand.keep_dead=true" * options.pop("keep_dead", False)
    played = rows(pool, checksum_bot() + habit, games=4, seed=5, **options)
    env = rl.env(seed=5, **table)
    sides = sum(column.startswith("side") for column in played.columns)
    for row in played.iter_rows(named=True):
        results = play_turns(env)
        assert trace(env) == row["trace"]
        for seat, result in enumerate(results):
            won = (1 if seat % sides == row["winner"] else -1, True, False)
            assert result == (won if row["end"] == "won" else (0, False, True))


def test_the_turn_limit_is_a_truncation():
    env = rl.env(players=3, settings={"turn_limit": 4})
    assert play_turns(env) == [(0, False, True)] * 3


def test_a_waiting_agent_sees_its_own_hand_and_has_no_action():
    env = rl.env(seed=1)
    env.reset()
    waiting, mover = env.observe("player_1"), env.observe("player_0")
    assert np.array_equal(mover["observation"], rl.observe(env.view))
    assert not waiting["action_mask"].any()
    env.step(mover["action_mask"].argmax())
    held = [3, 5, 6]
    assert np.array_equal(waiting["observation"][held], rl.observe(env.view)[held])
    assert not np.array_equal(waiting["observation"][held], mover["observation"][held])


def test_an_illegal_action_changes_nothing():
    env = rl.env(seed=1)
    env.reset()
    before = trace(env)
    refusals = {0: r"0 \(A1\)", 100: "pass", -1: "0 to 101", 2**70: "0 to 101", 3.0: "whole"}
    for action, words in {**refusals, None: "whole"}.items():
        with pytest.raises(InputError, match=words):
            env.step(action)
    assert (trace(env), env.agent_selection) == (before, "player_0")


def test_a_seed_starts_again_at_the_first_deal():
    env = rl.env(deal=7)
    for seed, deal in ((2, 7), (None, 8), (2, 7)):
        env.reset(seed=seed)
        assert np.array_equal(rl.observe(env.view), rl.observe(Position(seed=2, deal=deal).view))


def test_a_pickled_copy_has_the_same_table_and_needs_a_reset():
    env = pickle.loads(pickle.dumps(rl.env(rules="kids", players=3)))
    assert env.observation_space("player_2")["observation"].shape == (24, 6, 7)
    for use in (lambda: env.step(1), lambda: env.observe("player_0"), env.render):
        with pytest.raises(ResetNeeded):
            use()


def test_the_view_follows_the_selected_agent_to_the_end():
    env = rl.env(players=3)
    env.reset(seed=0)
    for agent in env.agent_iter():
        seen, _, is_over, _, _ = env.last()
        assert np.array_equal(rl.observe(env.view), seen["observation"])
        assert agent == f"player_{my_seat(env.view)}"
        env.step(None if is_over else seen["action_mask"].argmax())


def test_a_loop_without_a_reset_is_told_so():
    env = rl.env(settings={"turn_limit": 10})
    for _ in range(2):  # Before the first game, and after it.
        for call in (env.agent_iter, env.last):
            with pytest.raises(ResetNeeded):
                call()
        env.reset(seed=0)
        for _ in env.agent_iter():
            seen, _, _, is_over, _ = env.last()
            env.step(None if is_over else seen["action_mask"].argmax())
