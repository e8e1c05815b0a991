"""Plays the policy that train_ppo.py learns. That script copies this file to bot.py."""

import numpy as np

from seqsim import strategy

GAMES_IN_CACHE = 8  # The numbers of so many fit the processor's cache.

with np.load("weights.npz") as saved:
    LAYERS = [(saved[f"weight{each}"], saved[f"bias{each}"]) for each in range(len(saved) // 2)]


def score_cells(observations: np.ndarray) -> np.ndarray:
    """The network, with a row for each plane and a column for each cell of each game."""
    games, planes = observations.shape[:2]
    values = observations.swapaxes(0, 1).astype(np.float32, order="C").reshape(planes, -1)
    for weight, bias in LAYERS[:-1]:
        values = weight @ values
        values += bias[:, None]
        values.clip(0, np.inf, out=values)
    weight, bias = LAYERS[-1]
    return (weight @ values + bias).reshape(games, -1)


@strategy(batch=True, players=2)
def ppo(observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
    """Scores each cell with a small network that was trained by masked PPO, and plays the best."""
    starts = range(0, len(masks), GAMES_IN_CACHE)
    cells = np.concatenate([score_cells(observations[at : at + GAMES_IN_CACHE]) for at in starts])
    logits = np.pad(cells, ((0, 0), (0, 2)))  # Passing and exchanging score 0.
    return np.where(masks, logits, -np.inf).argmax(axis=1)
