"""Fits the few numbers that make a network's chances come true between strong players."""

import random
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import logit

from seqsim.bots.by_hand import load_player
from seqsim.engine.outcome import PLAYING
from seqsim.games.rulebook import load_rules
from seqsim.games.sequence.helpers import uncorrected_chances
from seqsim.games.sequence.weights import TRAINED_TABLES, UNCORRECTED, WEIGHTS_FILE, stored_network
from seqsim.games.stepper import new_stepper

SEED = 1002  # Used for nothing else.


def write_corrected(networks: Sequence[NDArray[np.float16]], games: int) -> None:
    """Writes the weights as they are, plays so many games a table, and writes them corrected."""
    weights = np.pad(networks, ((0, 0), (0, 1), (0, 0)))
    corrections = weights[:, -1, : len(UNCORRECTED)]
    corrections[:] = UNCORRECTED
    np.save(WEIGHTS_FILE, weights)
    stored_network.cache_clear()
    with ProcessPoolExecutor(len(TRAINED_TABLES)) as pool:
        corrections[:] = list(pool.map(partial(_fit, games), TRAINED_TABLES))
    np.save(WEIGHTS_FILE, weights)


def _forecasts(players: int, sides: int, games: int) -> Iterator[tuple[float, bool]]:
    """For each turn between strong players: the best move's chance, and whether its side won."""
    stepper: Any
    stepper, lots = new_stepper(load_rules(), players, sides, SEED), random.Random(SEED)
    field, game = [load_player(name, stepper) for name in ("master", "expert")], stepper.table
    for deal in range(games):
        seated, said = lots.choices(field, k=sides), []
        for seat in range(players):
            seated[seat % sides].sit(stepper, seat)
        stepper.begin(deal)
        while game.end == PLAYING:
            lots.random()  # The shipped numbers came from these very lots.
            chances = uncorrected_chances(stepper.view)
            said.append((game.side, max(chances)))
            stepper.play(game.forced or seated[game.side].choose(stepper))
        yield from ((chance, game.winners == 1 << side) for side, chance in said)


def _fit(games: int, table: tuple[int, int]) -> list[float]:
    """A logistic regression of the result on the network's log-odds."""
    chances, won = np.array([row for row in _forecasts(*table, games) if row[0] < 1]).T
    said, signs = logit(chances), 2 * won - 1
    terms = [said, np.ones_like(said)]
    if table[1] > 2:  # Between two sides, being ahead mirrors being behind, and one slope will do.
        terms.append(np.maximum(said, 0))
    signed, start = signs * np.array(terms), UNCORRECTED[: len(terms)]
    best = minimize(lambda factors: np.logaddexp(0, -factors @ signed).mean(), start)
    return [*best.x, *UNCORRECTED[len(terms) :]]
