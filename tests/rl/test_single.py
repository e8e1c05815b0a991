import pickle
import random

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete
from gymnasium.utils.env_checker import check_env

from seqsim import InputError, RunError, legal_moves, my_seat, my_side, rl, strategy
from tests.programs import program
from tests.rl.playing import TABLES, checksum_bot, play_single, trace
from tests.support import bot, rows


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["classic", "three sides", "kids"])
def test_it_passes_the_checks_of_gymnasium(name):
    check_env(rl.single_env(**TABLES[name]))


def assert_as_in_a_tournament(pool, opponent, table, deals=4):
    options = dict(table)
    learner = checksum_bot() + ":hand.keep_dead=true" * options.pop("keep_dead", False)
    env = rl.single_env(opponent, **table)
    sides = env._table.sides
    played = rows(
        pool, f"me={learner}", against=[f"it={opponent}"], games=deals * sides, seed=5, **options
    )
    for deal in range(deals):
        _, reward, terminated, truncated, info = play_single(env, seed=None if deal else 5)
        side = info["seat"] % sides
        row = played.filter(deal=info["deal"], **{f"side{side}": "me"}).row(named=True, index=0)
        assert (info["deal"], trace(env)) == (deal, row["trace"])
        won = (1 if row["winner"] == side else -1, True, False)
        assert (reward, terminated, truncated) == (won if row["end"] == "won" else (0, False, True))


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_its_games_are_the_tournaments_at_any_table(pool, table):
    assert_as_in_a_tournament(pool, "greedy", table)


def test_its_games_are_the_tournaments_against_any_entrant(pool):
    body = """
        notes(view)["asked"] = notes(view).get("asked", 0) + 1
        return gain(view, move) + random.random() * notes(view)["asked"] + np.random.rand()
    """
    plain = bot("plain.py", body, above="import random, numpy as np")
    compiled = bot("dicer.py", "return random.random()", compiled=True, above="import random")
    for opponent, table in {
        compiled: {},
        "greedy:handicap.hand=3,handicap.goal=1,slip.forget_draw=0.1": {},
        plain: {},
        f"greedy:slip.table_talk=0.2+{plain}": {"players": 4},
    }.items():
        assert_as_in_a_tournament(pool, opponent, table)


def test_the_opponent_leaves_the_global_generators_alone():
    @strategy
    def dicer(view):
        np.random.rand()
        return random.choice(legal_moves(view))

    before = random.getstate(), np.random.get_state()[1].tolist()
    play_single(rl.single_env(dicer))
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before


def test_every_side_is_drawn_about_as_often():
    env = rl.single_env("random", players=3, seed=0)
    counts = np.bincount([env.reset()[1]["seat"] for _ in range(3000)])
    assert np.abs(counts - 1000).max() < 100  # Four standard deviations.


def test_without_a_seed_two_environments_differ():
    assert not np.array_equal(rl.single_env().reset()[0], rl.single_env().reset()[0])


def test_the_turn_limit_is_a_truncation_even_before_the_learners_first_turn():
    env, seats = rl.single_env(settings={"turn_limit": 1}, seed=0), set()
    for _ in range(10):
        _, *result, info = play_single(env)
        assert result == [0, False, True]
        seats.add(info["seat"])
    assert seats == {0, 1}


def test_an_illegal_action_changes_nothing():
    env = rl.single_env(seed=1)
    env.reset()
    before, mask = trace(env), env.action_masks()
    for action in [-1, 102, 2**70, 1.5, "7", None, *np.flatnonzero(~mask)]:
        with pytest.raises(InputError, match=r"not legal|whole number"):
            env.step(action)
    assert trace(env) == before
    env.step(np.array(mask.argmax()))  # As Stable-Baselines3 gives it.
    assert trace(env) != before


def test_a_sample_is_legal_and_a_saved_space_is_a_plain_one():
    env = rl.single_env(seed=1)
    env.reset()
    space, mask = env.action_space, env.action_masks()
    assert all(mask[space.sample()] and not mask[space.sample(~mask)] for _ in range(50))
    copy = pickle.loads(pickle.dumps(space))
    assert (type(copy), copy) == (Discrete, Discrete(102))


def test_it_asks_for_a_reset_before_and_after_a_game():
    env = rl.single_env()
    for use in (lambda: env.step(1), env.action_masks, env.render):
        with pytest.raises(ResetNeeded):
            use()
    play_single(env)
    with pytest.raises(ResetNeeded):
        env.step(100)


@pytest.mark.parametrize("compiled", [False, True])
def test_an_opponent_that_fails_is_named_with_its_line(compiled):
    body = """
        if turns_played(view) > 5:
            return float("nan") if nan else chip_at(view, 1000)
        return 0.0
    """
    path = bot("faulty.py", body, compiled, arguments="view, move, nan=False")
    for text, words in {path: r"faulty.*no such cell.*line 7", f"{path}:nan=true": "nan"}.items():
        env = rl.single_env(text)
        with pytest.raises(RunError, match=words):
            play_single(env)
        with pytest.raises(ResetNeeded):
            env.step(1)
        env.reset()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"opponent": "gredy"}, "greedy"),
        ({"opponent": 3}, "opponent"),
        ({"opponent": "greedy+random"}, "2 members.*1 seat"),
        ({"opponent": "greedy:handicap.hand=32", "players": 12}, "hands take"),
        ({"rules": "dice"}, "for Sequence"),
        ({"players": 5}, "players"),
        ({"seed": -1}, "^seed must"),
        ({"deal": -1}, "no deal"),
        ({"keep_dead": "no"}, "True or False"),
        ({"render_mode": "video"}, "ansi, "),
    ],
)
def test_bad_options_are_refused(options, words):
    with pytest.raises(InputError, match=words):
        rl.single_env(**options)


def test_a_program_is_an_opponent_like_any_other(pool):
    assert_as_in_a_tournament(pool, program("other", "move = seed % len(moves)"), {})


@pytest.mark.parametrize("players", [2, 4])
def test_the_view_is_the_learners_even_when_the_opponent_has_ended_the_game(players):
    env, losses = rl.single_env("greedy", players=players), 0
    env.action_space.seed(0)
    for seed in range(4):
        env.reset(seed=seed)
        is_over = False
        while not is_over:
            observation, reward, is_over, _, info = env.step(env.action_space.sample())
            assert (my_seat(env.view), my_side(env.view)) == (info["seat"], info["seat"] % 2)
            assert np.array_equal(rl.observe(env.view), observation)
        losses += reward < 0
    assert losses
