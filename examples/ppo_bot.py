"""Plays the policy that train_ppo.py learns. That script copies this file to bot.py."""

import numpy as np

from seqsim import strategy

with np.load("weights.npz") as saved:
    LAYERS = [(saved[f"weight{each}"], saved[f"bias{each}"]) for each in range(len(saved) // 2)]


@strategy(batch=True, players=2)
def ppo(observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
    """Scores each cell with a small network that was trained by masked PPO, and plays the best."""
    games, planes = observations.shape[:2]
    values = observations.reshape(games, planes, -1).mT.reshape(-1, planes)  # A row for each cell.
    for weight, bias in LAYERS[:-1]:
        values = np.maximum(values @ weight.T + bias, 0)
    weight, bias = LAYERS[-1]
    cells = (values @ weight.T + bias).reshape(games, -1)
    logits = np.pad(cells, ((0, 0), (0, 2)))  # Passing and exchanging score 0.
    return np.where(masks, logits, -np.inf).argmax(axis=1)
