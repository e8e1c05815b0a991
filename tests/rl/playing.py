"""What the tests of the environments share."""

import zlib

import numpy as np

from tests.support import bot

# Between them: every size of board, two to four sides, teams, and each house rule.
TABLES = {
    "classic": {},
    "three sides": {"players": 6, "sides": 3},
    "teams": {"players": 4, "keep_dead": True},
    "kids": {"rules": "kids", "players": 4, "keep_dead": True},
    "numbers": {"rules": "numbers"},
    "states": {"rules": "states", "settings": {"hand": [1, 7]}},
    "travel": {"rules": "travel"},
    "claimed": {"settings": {"corners": "claimed", "locks": False, "goal": [3, 2]}},
    "long lines": {"settings": {"line": 6, "corners": "blocked", "exchange": False, "chips": 30}},
}


def checksum_policy(observation, mask):
    """A legal action that depends on every number that was observed."""
    legal = np.flatnonzero(mask)
    return legal[zlib.crc32(observation.tobytes()) % len(legal)]


def checksum_bot():
    """The same policy as a plug-in."""
    body = """
        legal = np.flatnonzero(rl.action_mask(view))
        return rl.move_of(view, legal[zlib.crc32(rl.observe(view).tobytes()) % len(legal)])
    """
    imports = "import zlib, numpy as np; from seqsim import rl"
    return bot("checksum.py", body, above=imports, arguments="view")


def play_single(env, **reset):
    """Plays a game by that policy, and gives its last step."""
    observation, _ = env.reset(**reset)
    while True:
        step = env.step(checksum_policy(observation, env.action_masks()))
        observation = step[0]
        if step[2] or step[3]:
            return step


def play_turns(env, **reset):
    """The same for every agent. Gives each one's reward, termination and truncation."""
    env.reset(**reset)
    results = {}
    for agent in env.agent_iter():
        seen, *results[agent], _ = env.last()
        is_over = any(results[agent][1:])
        assert is_over or results[agent][0] == 0
        env.step(None if is_over else checksum_policy(seen["observation"], seen["action_mask"]))
    return [tuple(results[agent]) for agent in env.possible_agents]


def trace(env):
    """The hash of a game's events, as a run's rows have it."""
    return env.view._owner.table.event_hash & 0xFFFFFFFF
