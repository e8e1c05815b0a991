"""Measures the learning environments beside PettingZoo's Connect Four, in one run.

Every step reads an observation and a mask, and plays a random legal action. The time that it takes
to choose that action is the policy's and not the environment's, so it is kept small, and counted.
"""

import argparse
import random
import sys
import time
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

import numpy as np
import pettingzoo  # type: ignore[import-untyped]

from seqsim import rl

BATCH = 256
LEAST_BATCHED_RATE = 300_000
LEAST_RATIO = 5  # Of the PettingZoo environment to Connect Four.

_CONNECT_FOUR, _TURNS, _SINGLE = "PettingZoo's Connect Four", "rl.env", "rl.single_env, greedy"
_BATCHED = f"rl.vector_env({BATCH}), greedy"


def play_turns(env: Any, choices: random.Random) -> int:
    """Plays a game in an AEC environment, and counts its moves."""
    moves = 0
    env.reset()
    for _ in env.agent_iter():
        observation, _, terminated, truncated, _ = env.last()
        if terminated or truncated:
            env.step(None)
        else:
            env.step(choices.choice(observation["action_mask"].nonzero()[0].tolist()))
            moves += 1
    return moves


def play_single(env: Any, choices: random.Random) -> int:
    """Plays a game in a Gymnasium environment, and counts the learner's moves."""
    moves, is_over = 0, False
    env.reset()
    while not is_over:
        action = choices.choice(env.action_masks().nonzero()[0].tolist())
        is_over = any(env.step(action)[2:4])
        moves += 1
    return moves


def play_batch(env: Any, priorities: list[Any]) -> int:
    """Steps a vector environment, and counts the moves. A step that only deals is no move."""
    moves = 0
    for priority in priorities:
        _, _, terminated, truncated, _ = env.step((env.action_masks() * priority).argmax(axis=1))
        moves += BATCH - int(np.count_nonzero(terminated | truncated))
    return moves


def players() -> dict[str, Callable[[], int]]:
    """For each environment, a function that plays a little and counts the agents' moves."""
    choices = random.Random(0)
    batched = rl.vector_env(BATCH)
    batched.reset(seed=0)
    shape = 50, *batched.action_masks().shape
    priorities = list(np.random.default_rng(0).integers(1, 256, shape, np.uint8))
    connect_four = pettingzoo.make("aec", "classic/connect_four_v3")
    return {
        _CONNECT_FOUR: partial(play_turns, connect_four, choices),
        _TURNS: partial(play_turns, rl.env(seed=0), choices),
        _SINGLE: partial(play_single, rl.single_env(seed=0), choices),
        _BATCHED: partial(play_batch, batched, priorities),
    }


def rate(play: Callable[[], int], seconds: float) -> float:
    """Agent steps per CPU-second."""
    steps, start = 0, time.process_time()
    while (spent := time.process_time() - start) < seconds:
        steps += play()
    return steps / spent


def main() -> int:
    """Prints the rates, and gives 1 if one is below what the manual promises."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=0.5, help="of CPU, for each measurement")
    options = parser.parse_args()
    cases = players()
    for play in cases.values():
        play()  # Compiles.
    rounds = [
        {name: rate(play, options.seconds) for name, play in cases.items()}
        for _ in range(options.rounds)
    ]
    print(f"Agent steps per CPU-second, with observations and masks; {len(rounds)} rounds")
    print(f"{'':28}{'Median':>10}{'Lowest':>11}{'Highest':>11}{'× Connect Four':>17}")
    medians, ratios = {}, {}
    for name in cases:
        rates = [each[name] for each in rounds]
        medians[name] = median(rates)
        ratios[name] = median(each[name] / each[_CONNECT_FOUR] for each in rounds)
        print(
            f"{name:28}{medians[name]:10,.0f}{min(rates):11,.0f}{max(rates):11,.0f}"
            f"{ratios[name]:17.1f}"
        )
    promises = {
        f"{_BATCHED}: {LEAST_BATCHED_RATE:,} or more": medians[_BATCHED] >= LEAST_BATCHED_RATE,
        f"{_TURNS}: {LEAST_RATIO} × Connect Four or more": ratios[_TURNS] >= LEAST_RATIO,
    }
    for promise, is_kept in promises.items():
        print(f"{'Met' if is_kept else 'MISSED':8}{promise}")
    return int(not all(promises.values()))


if __name__ == "__main__":
    sys.exit(main())
