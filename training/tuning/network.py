"""Teaches a small network who will win, by temporal differences and Adam's steps."""

import numpy as np

from strategies._evaluation import Weights
from strategies._playouts import FACTS
from training.tuning.samples import Deals, compiled, record_game, settled

UNITS = 24
GAMES_A_BATCH = 500
MOST_TURNS = 100
ROWS_A_STEP = 512
PASSES = 3
HINDSIGHT = 0.6  # How much of a position's target comes from beyond the next position.
FIRST_RATE, LAST_RATE = 5e-3, 2e-4
MOMENTUM, STEADINESS = 0.9, 0.999


@compiled
def _targets(chances: Weights, results: Weights) -> Weights:
    """What each position turned out to be worth. `results` is -1 except at a game's last one."""
    targets = results.copy()
    for row in range(len(results) - 2, -1, -1):
        if results[row] < 0:
            targets[row] = (1 - HINDSIGHT) * chances[row + 1] + HINDSIGHT * targets[row + 1]
    return targets


class NetworkFit:
    """A network in the form that `winning_chance` reads, and the state of its training."""

    def __init__(self, generator: np.random.Generator) -> None:
        self._generator = generator
        self.network = generator.normal(0, 0.2, (UNITS, FACTS + 2))
        self._drift, self._spread = np.zeros_like(self.network), np.zeros_like(self.network)
        self._steps = 0

    def learn(self, deals: Deals, weights: Weights, games: int, progress: float) -> float:
        """Learns from new games, and gives the share of them that the expert won."""
        rate = FIRST_RATE * (LAST_RATE / FIRST_RATE) ** progress
        batches = games // GAMES_A_BATCH
        return sum(self._learn_batch(deals, weights, rate) for _ in range(batches)) / batches

    def _learn_batch(self, deals: Deals, weights: Weights, rate: float) -> float:
        facts = np.empty((GAMES_A_BATCH * MOST_TURNS, FACTS))
        results = np.full(len(facts), -1.0)
        count = 0
        for _ in range(GAMES_A_BATCH):
            turns, won = record_game(*deals.next(), weights, facts[count : count + MOST_TURNS])
            count += turns
            results[count - 1] = won
        inputs = np.column_stack([facts[:count], np.ones(count)])
        for _ in range(PASSES):
            targets = _targets(self._predict(inputs)[1], results[:count])
            for rows in np.array_split(self._generator.permutation(count), count // ROWS_A_STEP):
                self._step(inputs[rows], targets[rows], rate)
        self.network = settled(self.network)
        return float(results[results >= 0].mean())

    def _predict(self, inputs: Weights) -> tuple[Weights, Weights]:
        signals = np.maximum(inputs @ self.network[:, :-1].T, 0)
        return signals, (1 + np.tanh(signals @ self.network[:, -1] / 2)) / 2

    def _step(self, inputs: Weights, targets: Weights, rate: float) -> None:
        signals, chances = self._predict(inputs)
        errors = (chances - targets) / len(targets)
        blame = np.outer(errors, self.network[:, -1]) * (signals > 0)
        slope = np.column_stack([blame.T @ inputs, errors @ signals])
        self._steps += 1
        self._drift += (1 - MOMENTUM) * (slope - self._drift)
        self._spread += (1 - STEADINESS) * (slope**2 - self._spread)
        spread = self._spread / (1 - STEADINESS**self._steps)
        self.network -= rate * self._drift / (np.sqrt(spread) + 1e-8)
