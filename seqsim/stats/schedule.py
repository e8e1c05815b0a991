"""What one deal holds: who sits where, who meets whom, and how often."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


class Schedule:
    """One deal's seatings, by entrant and by entry, which is an entrant's part in one pairing."""

    def __init__(self, entrants: int, seatings: Sequence[Sequence[int]]) -> None:
        self.entrants = entrants
        self.seatings = np.array(seatings, dtype=np.int64)
        self.sides: int = self.seatings.shape[1]
        tables: list[list[int]] = self.seatings.tolist()
        pairings = [tuple(sorted(set(table))) for table in tables]
        self.pairing_games = Counter(pairings)
        self.entries = [(entrant, pairing) for pairing in self.pairing_games for entrant in pairing]
        numbers = {entry: number for number, entry in enumerate(self.entries)}
        self.entry_at = np.array(
            [
                [numbers[entrant, pairing] for entrant in table]
                for table, pairing in zip(tables, pairings, strict=True)
            ],
            dtype=np.int64,
        )
        self.entry_sides = np.bincount(self.entry_at.ravel())
        self.entrant_sides = np.bincount(self.seatings.ravel(), minlength=entrants)

    def meetings(self) -> NDArray[np.int64]:
        """The games that each two entrants share. The diagonal holds each entrant's own games."""
        present = np.zeros((len(self.pairing_games), self.entrants), dtype=np.float32)
        for row, pairing in enumerate(self.pairing_games):
            present[row, pairing] = 1
        games = np.array(list(self.pairing_games.values()), dtype=np.float32)
        return np.asarray((present.T * games) @ present, dtype=np.int64)

    def same_field(self) -> NDArray[np.bool_]:
        """Whether each two entrants meet everyone else equally often, so that scores compare."""
        meetings = self.meetings()
        differs = meetings[:, None, :] != meetings[None, :, :]
        everyone = np.arange(self.entrants)
        differs[everyone, :, everyone] = False
        differs[:, everyone, everyone] = False
        return np.asarray(~differs.any(axis=2))
