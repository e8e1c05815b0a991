"""Learns the networks for the draft game from nothing, and writes their file."""

import argparse

import numpy as np

from seqsim.games.sequence.weights import DRAFT_FILE, DRAFT_TABLES, UNCORRECTED
from training.model.__main__ import SEED, learn
from training.model.learner import first_numbers

GAMES = (220_000, 60_000)  # For each of the tables. The second goes on from the first.

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the numbers of games")
    scale, numbers = parser.parse_args().scale, first_numbers(np.random.default_rng(SEED))
    networks = []
    for table, games in zip(DRAFT_TABLES, GAMES, strict=True):
        numbers, weights = learn(numbers, table, max(round(games * scale), 1), "draft")
        networks.append(np.pad(weights, ((0, 1), (0, 0))))
        networks[-1][-1, : len(UNCORRECTED)] = UNCORRECTED  # Their fits correct these networks.
    np.save(DRAFT_FILE, networks)
