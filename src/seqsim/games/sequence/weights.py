"""Gives a table the model's learned numbers, and room to work in."""

import ctypes
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from seqsim.games.sequence.model.judge import ACTIVITY_BYTES, Judge
from seqsim.games.sequence.model.network import Network
from seqsim.games.sequence.model.sight import Sight
from seqsim.games.sequence.play.state import State
from seqsim.games.sequence.rules import SequenceRules
from seqsim.kernels.records import Record
from seqsim.kernels.vectors import UNITS

WEIGHTS_FILE = Path(__file__).with_name("model") / "weights.npy"
# The players and sides of each network in that file. A last row starts with its correction.
TRAINED_TABLES = ((2, 2), (4, 2), (3, 3))
DRAFT_FILE = WEIGHTS_FILE.with_name("draft.npy")  # The same for the draft game.
DRAFT_TABLES = ((2, 2), (4, 2))
UNCORRECTED = (1.0, 0.0, 0.0)  # The last fields of a `Judge`.

_CACHE_LINE = 64

AnyRecord = TypeVar("AnyRecord", bound=Record)


class Model:
    """Owns all that a `Judge` points to."""

    def __init__(
        self, table: State, network: Network, correction: Sequence[float] = UNCORRECTED
    ) -> None:
        self.network, self._sight = network, Sight()
        self.activities = np.zeros(table.sides * ACTIVITY_BYTES + _CACHE_LINE, np.uint8)
        first = self.activities.ctypes.data + -self.activities.ctypes.data % _CACHE_LINE
        constants = (name for name, field in State.fields.items() if field.is_constant)
        self._trial = State(**{name: getattr(table, name) for name in constants})
        rest = self._sight.address, self._trial.address
        self.judge = Judge(network.address, first, first, *rest, *correction)


def nearest_network(rules: SequenceRules, players: int, sides: int) -> tuple[Network, list[float]]:
    """That of the trained table which is most like this one, with its correction."""
    table = (3, 3) if sides > 2 else (min(players, 4), 2)
    if sides == 2 and (rules.draft or rules.heart):
        return stored_network(DRAFT_FILE, DRAFT_TABLES.index(table))
    return stored_network(WEIGHTS_FILE, TRAINED_TABLES.index(table))


@cache
def stored_network(file: Path, place: int) -> tuple[Network, list[float]]:
    """One of a file's networks, with its correction."""
    network, rows = aligned(Network), np.load(file)[place]
    rows_of(network)[:] = rows[:-1]
    return network, rows[-1, : len(UNCORRECTED)].tolist()


def aligned(kind: type[AnyRecord]) -> AnyRecord:
    """A record that starts a cache line, so that no vector of its units straddles two."""
    room = np.zeros(ctypes.sizeof(kind) + _CACHE_LINE, np.uint8)
    item: AnyRecord = (kind * 1).from_buffer(room.data, -room.ctypes.data % _CACHE_LINE)[0]
    return item


def rows_of(network: Network) -> NDArray[np.float32]:
    """All of a network's numbers, in place."""
    return np.frombuffer(memoryview(network), np.float32).reshape(-1, UNITS)
