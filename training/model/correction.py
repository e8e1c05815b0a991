"""Fits the few numbers that make a network's chances come true between strong players."""

from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import logit

from seqsim.games.sequence.weights import TRAINED_TABLES, UNCORRECTED, WEIGHTS_FILE, nearest_network
from training.model.calibration import forecasts

SEED = 1002  # Used for nothing else.


def write_corrected(networks: Sequence[NDArray[np.float16]], games: int) -> None:
    """Writes the weights as they are, plays so many games a table, and writes them corrected."""
    weights = np.pad(networks, ((0, 0), (0, 1), (0, 0)))
    corrections = weights[:, -1, : len(UNCORRECTED)]
    corrections[:] = UNCORRECTED
    np.save(WEIGHTS_FILE, weights)
    nearest_network.cache_clear()
    with ProcessPoolExecutor(len(TRAINED_TABLES)) as pool:
        corrections[:] = list(pool.map(partial(_fit, games), TRAINED_TABLES))
    np.save(WEIGHTS_FILE, weights)


def _fit(games: int, table: tuple[int, int]) -> list[float]:
    """A logistic regression of the result on the network's log-odds."""
    rows = forecasts(*table, games, seed=SEED).filter(pl.col("model") < 1)
    said, signs = logit(rows["model"].to_numpy()), 2 * rows["won"].to_numpy() - 1
    terms = [said, np.ones_like(said)]
    if table[1] > 2:  # Between two sides, being ahead mirrors being behind, and one slope will do.
        terms.append(np.maximum(said, 0))
    signed, start = signs * np.array(terms), UNCORRECTED[: len(terms)]
    best = minimize(lambda factors: np.logaddexp(0, -factors @ signed).mean(), start)
    return [*best.x, *UNCORRECTED[len(terms) :]]
