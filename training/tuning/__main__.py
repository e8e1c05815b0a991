"""Learns the numbers that `expert` and `search` play by, and writes them to `strategies/`.

Two things are learned in turn, from games against a plain player. A small network learns who will
win from a position. The weights of the evaluation then learn to predict how much better one move
is than another, when both are played on with the same cards and the network judges the results.
"""

import argparse
import time
from pathlib import Path

import numpy as np

from training.tuning.move_weights import WeightFit
from training.tuning.network import NetworkFit
from training.tuning.samples import Deals
from training.tuning.writing import write_move_weights, write_network

SEED = 1  # The judging runs use another.
ROUNDS = 48
WARM_UP_GAMES = 15_000
NETWORK_GAMES = 3_000
WEIGHT_GAMES = 1_000
STRATEGIES = Path(__file__).parents[2] / "strategies"


def tune(rounds: int, folder: Path) -> None:
    """Starts from a rough guess, and writes both files after every round."""
    deals = Deals(SEED)
    evaluation, judge = WeightFit(), NetworkFit(np.random.default_rng(SEED))
    judge.learn(deals, evaluation.weights, WARM_UP_GAMES, progress=0.0)
    for done in range(rounds):
        evaluation.learn(deals, judge.network, WEIGHT_GAMES, done / rounds)
        score = judge.learn(deals, evaluation.weights, NETWORK_GAMES, done / rounds)
        write_move_weights(folder / "_move_weights.py", evaluation.weights)
        write_network(folder / "_network.py", judge.network)
        print(
            f"Round {done + 1} of {rounds}: won {score:.1%} of {NETWORK_GAMES:,} games; "
            f"{time.process_time():.0f} CPU-seconds so far",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=ROUNDS, help="how long to learn")
    parser.add_argument("--out", type=Path, default=STRATEGIES, help="an existing folder")
    arguments = parser.parse_args()
    tune(arguments.rounds, arguments.out)
