"""Plays the policy that train_ppo.py learns. That script copies this file to bot.py."""

import numpy as np

from seqsim import Move, View, rl, strategy

with np.load("weights.npz") as saved:
    LAYERS = [(saved[f"weight{each}"], saved[f"bias{each}"]) for each in range(len(saved) // 2)]


@strategy(compiled=False)
def ppo(view: View) -> Move:
    """Scores each cell with a small network that was trained by masked PPO, and plays the best."""
    planes, mask = rl.observe(view), rl.action_mask(view)
    values = planes.reshape(len(planes), -1).T  # A row for each cell.
    for weight, bias in LAYERS[:-1]:
        values = np.maximum(values @ weight.T + bias, 0)
    weight, bias = LAYERS[-1]
    logits = np.append(values @ weight.T + bias, [0, 0])  # Passing and exchanging score 0.
    return rl.move_of(view, np.where(mask, logits, -np.inf).argmax())
