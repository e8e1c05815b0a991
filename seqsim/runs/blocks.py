"""Some of a run's games, as they are handed out to be played."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

Mask = np.ndarray[Any, np.dtype[np.bool_]]  # With a row for each deal, and a column a seating.


class Block(NamedTuple):
    """Each of some deals in each of some seatings, down to a single game."""

    deals: range
    seatings: range

    @property
    def games(self) -> int:
        """How many there are."""
        return len(self.deals) * len(self.seatings)

    def parts(self, is_wanted: Mask) -> list["Block"]:
        """Blocks for just those of its games that a mask marks."""
        changes = np.flatnonzero((is_wanted[:, 1:] != is_wanted[:, :-1]).any(axis=0)) + 1
        parts = []
        for first, last in pairwise([0, *changes.tolist(), len(self.seatings)]):
            edges = np.flatnonzero(np.diff(is_wanted[:, first], prepend=False, append=False))
            for start, stop in edges.reshape(-1, 2).tolist():
                parts.append(Block(self.deals[start:stop], self.seatings[first:last]))
        return parts
