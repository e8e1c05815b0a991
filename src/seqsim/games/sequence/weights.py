"""Gives a table the model's learned numbers, and room to work in."""

from collections.abc import Sequence
from ctypes import sizeof
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from seqsim.games.sequence.model.judge import Judge
from seqsim.games.sequence.model.network import Activity, Network
from seqsim.games.sequence.model.sight import Sight
from seqsim.games.sequence.play.state import State
from seqsim.games.sequence.rules import SequenceRules
from seqsim.kernels.records import aligned, all_aligned
from seqsim.kernels.vectors import UNITS

WEIGHTS_FILE = Path(__file__).with_name("model") / "weights.npy"
# The players and sides of each network in that file. A last row starts with its correction.
TRAINED_TABLES = ((2, 2), (4, 2), (3, 3))
DRAFT_FILE = WEIGHTS_FILE.with_name("draft.npy")  # The same for the draft game.
DRAFT_TABLES = ((2, 2), (4, 2))
UNCORRECTED = (1.0, 0.0, 0.0)  # The last fields of a `Judge`.


class Model:
    """Owns all that a `Judge` points to."""

    def __init__(
        self, table: State, network: Network, correction: Sequence[float] = UNCORRECTED
    ) -> None:
        self.network, self._sight = network, Sight()
        self.activities = all_aligned(Activity, table.sides)
        first = self.activities[0].address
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


def rows_of(network: Network) -> NDArray[np.float32]:
    """All of a network's numbers, in place."""
    return np.frombuffer(memoryview(network), (np.float32, UNITS), sizeof(network) // (4 * UNITS))
