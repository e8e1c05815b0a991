"""Fits the evaluation's weights to measured differences between moves, by Gauss-Newton steps."""

import numpy as np

from strategies import _evaluation as rows
from strategies._evaluation import COLUMNS, TABLE_ROWS, Weights
from training.tuning.samples import Deals, compare_moves, settled

POINTS = 100  # To one unit of log-odds.
CLOSE_CALL = 9.0  # Moves that are further apart than so many points matter less to the fit.
NOISE = 0.04  # The variance of a measured difference, over p(1 - p).
DOUBT = 0.45  # How far the logarithm of a weight is expected to lie from the first guess.
STRIDE, LONGEST_STEP = 0.7, 0.3
MOST_ROWS_A_GAME = 100


def _table(by_gaps: tuple[int, ...], is_mine: bool) -> Weights:
    table = np.ones((TABLE_ROWS, COLUMNS))
    table[rows.BY_GAPS] = by_gaps
    table[rows.SUMMING] = [0.6, 0.9, 0.9, 0.1, 1]
    if is_mine:
        table[rows.BY_EACH_GAP] = [0.17, 0.27, 0.3, 0.75, 0.8]
        table[rows.WITH_TWO_EYED] = [1, 2.6, 2, 1.2, 1]
        table[rows.IF_I_NEED_ONE] = 1.8
    else:
        table[rows.BY_EACH_GAP] = [0.17, 0.27, 0.3, 0.25, 0.1]
        table[rows.IF_THEY_NEED_ONE] = 1.3
    return table


def first_guess() -> Weights:
    """Rough weights, set by hand."""
    prices = np.array([[80, 90, 80, 90, 0.8], [25, 25, 25, 25, 0.8], [1, 1, 3, 3, 3]])
    by_gaps = [
        ((60, 32, 24, 24, 30), (50, 17, 15, 18, 20)),
        ((35, 15, 7, 4, 4), (15, 4, 3, 3, 3)),
        ((90, 32, 24, 24, 30), (40, 17, 15, 18, 20)),
        ((30, 15, 12, 12, 12), (150, 100, 30, 25, 25)),
    ]
    tables = [_table(row, not side) for pair in by_gaps for side, row in enumerate(pair)]
    return np.vstack([prices, *tables])


class WeightFit:
    """Least squares on the weights' logarithms, in which old evidence slowly fades."""

    def __init__(self) -> None:
        self.weights = first_guess()
        self._guess = np.log(self.weights).ravel()
        self._precision = np.zeros((self.weights.size, self.weights.size))
        self._evidence = np.zeros(self.weights.size)

    def learn(self, deals: Deals, network: Weights, games: int, progress: float) -> None:
        """Compares moves in new games, and takes one step."""
        samples = np.zeros((games * MOST_ROWS_A_GAME, 3 + self.weights.size))
        count = 0
        for _ in range(games):
            free = samples[count : count + MOST_ROWS_A_GAME]
            count += compare_moves(*deals.next(), self.weights, network, free)
        chance, predicted, measured = samples[:count, :3].T
        slopes = samples[:count, 3:] / POINTS

        logs = np.log(self.weights).ravel()
        leverage = chance * (1 - chance)  # What a unit of log-odds adds to the chance.
        trust = 1 / (1 + (predicted / CLOSE_CALL) ** 2) / NOISE
        target = measured + leverage * (slopes @ logs - predicted / POINTS)
        # Early evidence is about a player that no longer exists.
        kept = 0.65 + 0.35 * progress**0.5
        self._precision = kept * self._precision + (slopes.T * (trust * leverage)) @ slopes
        self._evidence = kept * self._evidence + slopes.T @ (trust * target)
        fitted = np.linalg.solve(
            self._precision + np.eye(logs.size) / DOUBT**2, self._evidence + self._guess / DOUBT**2
        )
        step = np.clip(STRIDE * (fitted - logs), -LONGEST_STEP, LONGEST_STEP)
        self.weights = settled(np.exp(logs + step)).reshape(self.weights.shape)
