"""Random streams, keyed by seed and deal, so that no seat's choices can change the cards."""

import numpy as np

from seqsim.engine.table import Table
from seqsim.kernels.jit import kernel

CARDS = 0

# SplitMix64: a counter, and a function that scrambles it.
_STEP = np.uint64(0x9E3779B97F4A7C15)
_FIRST_FACTOR = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_FACTOR = np.uint64(0x94D049BB133111EB)


@kernel
def scramble(number: np.uint64) -> np.uint64:
    """A one-to-one mixing of 64 bits."""
    number = (number ^ (number >> np.uint64(30))) * _FIRST_FACTOR
    number = (number ^ (number >> np.uint64(27))) * _SECOND_FACTOR
    return number ^ (number >> np.uint64(31))


@kernel
def deal_key(seed: int, deal: int) -> np.uint64:
    """The number from which everything random in a deal follows."""
    return scramble(scramble(np.uint64(seed) + _STEP) + np.uint64(deal) * _STEP)


@kernel
def seed_streams(table: Table, key: np.uint64) -> None:
    """Starts the cards' stream, and two for each seat."""
    for stream in range(1 + 2 * table.players):
        table.streams[stream] = scramble(key + np.uint64(stream + 1) * _STEP)


@kernel
def mix_in_secret(table: Table, key: np.uint64) -> None:
    """Mixes a second key into each stream, so that none leads back to a key, or to another."""
    for stream in range(1 + 2 * table.players):
        table.streams[stream] ^= scramble(key + np.uint64(stream + 1) * _STEP)


@kernel
def choices_of(seat: int) -> int:
    """The stream for a seat's tie-breaks and its strategy's own dice."""
    return 1 + 2 * seat


@kernel
def slips_of(seat: int) -> int:
    """The stream for a seat's mistakes."""
    return 2 + 2 * seat


@kernel
def random_bits(table: Table, stream: int) -> np.uint64:
    """The next 64 bits of a stream."""
    table.streams[stream] += _STEP
    return scramble(table.streams[stream])


@kernel
def below(table: Table, stream: int, count: int) -> int:
    """A whole number from 0 to `count` - 1. No chance is off by more than 2**-32."""
    top = random_bits(table, stream) >> np.uint64(32)
    return int((top * np.uint64(count)) >> np.uint64(32))


@kernel
def fraction(table: Table, stream: int) -> float:
    """A number from 0 up to, but not including, 1."""
    return float(random_bits(table, stream) >> np.uint64(11)) * 2.0**-53
