"""Sums of the points that entrants and sides won, deal by deal."""

import numpy as np

from seqsim.stats.intervals import POINT, DealSums, Floats, Integers
from seqsim.stats.schedule import Schedule


class Points:
    """The points of the deals added so far.

    `totals` and `products` are the sums, and the sums of cross-products, of one vector for each
    deal: every entrant's points, then every side's. A product is at most (POINT * seatings)², so
    64 bits hold twelve billion games of 200,000 seatings.
    """

    def __init__(self, schedule: Schedule) -> None:
        self.schedule = schedule
        self.deals = 0
        self.left_out = np.zeros(len(schedule.seatings), dtype=np.int64)  # Games, by seating.
        terms = schedule.entrants + schedule.sides
        self.totals = np.zeros(terms, dtype=np.int64)
        self.products = np.zeros((terms, terms), dtype=np.int64)
        self._entry_totals = np.zeros(len(schedule.entries), dtype=np.int64)
        self._entry_squares = np.zeros_like(self._entry_totals)

    def add(self, points: Integers, counts: np.ndarray | None = None) -> None:
        """Adds points (sides by deals by seatings): of all games, or of those that `counts`."""
        if counts is not None:
            points = points * counts
            self.left_out += (~counts).sum(axis=0)
        self.deals += points.shape[1]
        weights = points.astype(np.float64)
        by_entry = _group(weights, self.schedule.entry_at, len(self.schedule.entries))
        self._entry_totals += by_entry.sum(axis=1)
        self._entry_squares += np.einsum("ed,ed->e", by_entry, by_entry)
        by_entrant = _group(weights, self.schedule.seatings, self.schedule.entrants)
        vectors = np.concatenate([by_entrant, np.einsum("sdg->sd", points)])
        self.totals += vectors.sum(axis=1)
        self.products += np.einsum("ad,bd->ab", vectors, vectors)

    def entrant_games(self) -> Floats:
        """How many sides each entrant held in the games that count."""
        games = np.repeat(self.deals - self.left_out, self.schedule.sides)
        return np.asarray(np.bincount(self.schedule.seatings.ravel(), games), dtype=np.float64)

    def entrant_sums(self, entrant: int) -> DealSums:
        """An entrant's points over all the sides that it held."""
        held = self.schedule.entrant_sides[entrant]
        return self._sums(self.totals[entrant], self.products[entrant, entrant], held)

    def entry_sums(self, entry: int) -> DealSums:
        """An entrant's points in one pairing."""
        held = self.schedule.entry_sides[entry]
        return self._sums(self._entry_totals[entry], self._entry_squares[entry], held)

    def lead_sums(self, first: int, second: int) -> DealSums:
        """One entrant's points less another's, deal by deal. They must hold as many sides."""
        squares = (
            self.products[first, first]
            - 2 * self.products[first, second]
            + self.products[second, second]
        )
        lead = self.totals[first] - self.totals[second]
        return self._sums(lead, squares, self.schedule.entrant_sides[first])

    def scatter(self) -> Floats:
        """The deal vectors' sums of cross-products about their mean, in points squared."""
        totals = self.totals.astype(object)  # Python's integers subtract without rounding.
        centred = self.deals * self.products.astype(object) - np.outer(totals, totals)
        return np.asarray(centred / (self.deals * POINT**2), dtype=np.float64)

    def _sums(self, total: np.int64, squares: np.int64, sides_held: np.int64) -> DealSums:
        held = int(sides_held)
        return DealSums(
            unit=POINT,
            deals=self.deals,
            total=int(total),
            games=self.deals * held,
            total_squares=int(squares),
            total_by_games=int(total) * held,
            games_squares=self.deals * held**2,
        )


def _group(points: Floats, group_at: Integers, groups: int) -> Integers:
    """Sums points (sides by deals by seatings) into groups by deals."""
    deals = points.shape[1]
    bins = group_at.T[:, None, :] * deals + np.arange(deals)[None, :, None]
    sums = np.bincount(bins.ravel(), points.ravel(), groups * deals)
    return sums.astype(np.int64).reshape(groups, deals)
