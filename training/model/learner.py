"""Turns slopes into better numbers.

Most patterns are rare, so none is learned alone. A pattern's units are a product of factors, each
shared by all the patterns that have some trait, such as "mine, with two gaps".
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seqsim.games.sequence.model.network import (
    GAP_MIXES,
    GAP_SORTS,
    MIXES,
    MOST_GAPS,
    PATTERNS,
    Network,
)
from seqsim.games.sequence.model.sight import ALWAYS, OWNERS
from seqsim.games.sequence.weights import rows_of
from seqsim.kernels.records import aligned
from seqsim.kernels.vectors import UNITS
from training.model.soap import Numbers, Soap

_ROW_BYTES = 4 * UNITS
_FIRST_SPREADS = {
    "cells": 0.2,
    "cell_facts": 0.02,
    "pools": 0.02,
    "facts": 0.1,
    "second": 0.05,
    "outputs": 0.05,
}
# A guess at how each sort of gap bears on a line of mine, and on a rival's.
_FIRST_BY_SORT = ((-0.6, -0.2, 0.0, 0.5, 0.5), (-0.6, -0.2, 0.0, -0.7, -0.3))
# Without it, numbers that self-play never tests drift, and spoil the moves that it never makes.
_WEIGHT_DECAY = 0.35

_OWNER, _RECENT, _MIX = np.unravel_index(np.arange(PATTERNS - 1), (1 + OWNERS, 2, MIXES))
_PARTIES = 3  # Nobody, my side, and any rival.
_GUESSED = _PARTIES * (MOST_GAPS + 1 + GAP_SORTS)  # The first traits, which do not start at 0.
_PARTY, _SORTS = np.minimum(_OWNER, _PARTIES - 1), GAP_MIXES[_MIX]
_GAPS, _COVERED, _LOST = _SORTS.sum(axis=1), _SORTS[:, 3:].sum(axis=1), _SORTS[:, 0]


def _one_for_each(*traits: NDArray[np.int64]) -> sparse.csr_array:
    """A column for each combination of some traits, with a 1 for the patterns that have it."""
    _, columns = np.unique(np.stack(traits), axis=1, return_inverse=True)
    return sparse.csr_array((np.ones(len(columns)), (np.arange(len(columns)), columns)))


_TRAITS = sparse.hstack(
    [
        _one_for_each(_PARTY, _GAPS),
        *(_one_for_each(_PARTY).multiply(counts[:, None]) for counts in _SORTS.T),
        _one_for_each(_PARTY, _GAPS, _RECENT),
        _one_for_each(_OWNER, _GAPS, _RECENT),
        _one_for_each(_PARTY, _GAPS, _COVERED, _LOST),
        _one_for_each(_OWNER, _RECENT, _MIX) / 2,
    ],
    format="csr",
    dtype=np.float32,
)
_TRAITS.eliminate_zeros()
_PATTERNS_WITH = _TRAITS.T.tocsr()


def first_numbers(chance: np.random.Generator) -> Numbers:
    """Random numbers, but that each unit watches one side, and a line grows with its chips."""
    network = aligned(Network)
    for name, spread in _FIRST_SPREADS.items():
        field = getattr(network, name)
        field[:] = chance.normal(0, spread, field.shape)
    network.facts[ALWAYS] = network.second[UNITS] = 0.5
    by_gaps = np.zeros((_PARTIES, MOST_GAPS + 1, UNITS))
    by_gaps -= np.outer(np.arange(MOST_GAPS + 1) - 1, chance.uniform(0.4, 1.2, UNITS))
    by_gaps[1, :, ::3] -= 2
    by_gaps[2, :, 1::3] -= 2
    by_sort = np.zeros((GAP_SORTS, _PARTIES, UNITS))
    by_sort[:, 1:] = np.transpose(_FIRST_BY_SORT)[..., None]
    logarithms = np.zeros((_TRAITS.shape[1], UNITS))
    guesses = np.concatenate([by_gaps.reshape(-1, UNITS), by_sort.reshape(-1, UNITS)])
    logarithms[:_GUESSED] = guesses
    return np.concatenate([logarithms, rows_of(network)[PATTERNS:]], dtype=np.float32)


class Learner:
    """Keeps a network in step with the numbers that it is made from, a row of units at a time."""

    def __init__(self, numbers: Numbers, network: Network) -> None:
        self.numbers, self._network = numbers, network
        traits = _TRAITS.shape[1]
        rare = np.arange(traits - PATTERNS + 1, traits)
        pools, second, outputs = (
            traits + Network.fields[name].offset // _ROW_BYTES - PATTERNS
            for name in ("pools", "second", "outputs")
        )
        into_cells = np.setdiff1d(np.arange(pools), rare)
        layers = np.split(np.arange(pools, len(numbers)), [second - pools, outputs - pools])
        self._blocks = [(rows, Soap(len(rows), UNITS)) for rows in (rare, into_cells, *layers)]
        self._write()

    def _write(self) -> None:
        rows, traits = rows_of(self._network), _TRAITS.shape[1]
        rows[1:PATTERNS] = np.exp(_TRAITS @ self.numbers[:traits])
        rows[PATTERNS:] = self.numbers[traits:]

    def step(self, slopes: Network, rate: float) -> None:
        """Goes down some slopes, and clears them."""
        rows = rows_of(slopes)
        by_trait = _PATTERNS_WITH @ (rows[1:PATTERNS] * rows_of(self._network)[1:PATTERNS])
        slope = np.concatenate([by_trait, rows[PATTERNS:]])
        rows[:] = 0
        self.numbers[_GUESSED:] *= 1 - rate * _WEIGHT_DECAY
        for block, soap in self._blocks:
            self.numbers[block] += rate * soap.step(slope[block])
        self._write()
