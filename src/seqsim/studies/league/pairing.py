"""Chooses the tables that tell most about the order for what they cost."""

from collections.abc import Iterable

import numpy as np

from seqsim.stats.intervals import Floats
from seqsim.stats.league import LeagueFit

_TOP_WEIGHT = 4.0  # What doubt about first place counts for, beside doubt about any other.
_LEAST_STAKE = 0.002  # Of the mean, for an entrant whose place is certain.
# Rivals are drawn in proportion to this power of their worth. Always taking the best would
# stretch the ratings by a fifth, and judge a bot by one rival's quirks.
_FOCUS = 3

Table = tuple[int, ...]


class Matchmaker:
    """Works from one fit, and allows for the deals that it is told are under way."""

    def __init__(
        self, fit: LeagueFit, field: list[int], sides: int, chance: np.random.Generator
    ) -> None:
        self._field, self._sides, self._chance = field, sides, chance
        self._places = {entrant: place for place, entrant in enumerate(field)}
        centring = np.eye(len(field)) - 1 / len(field)
        self._covariance = centring @ fit.covariance[np.ix_(field, field)] @ centring
        strengths, doubts = fit.strengths[field], _of_differences(self._covariance) + 1e-9
        gaps = np.subtract.outer(strengths, strengths)
        # What one deal tells of a difference. Where that is in doubt, the two may be closer.
        closeness = 1 / np.cosh(gaps / np.sqrt(1 + doubts) / 2) ** 2
        self._news = closeness / sides / fit.spread + 1e-9
        # An error in a rating moves an entrant by as many places as it has neighbours.
        near = np.exp(-(gaps**2) / doubts / 2) / np.sqrt(doubts)
        np.fill_diagonal(near, 0)
        crowding = near.sum(axis=1) + _LEAST_STAKE * near.sum() / len(field) + 1e-9
        places = (-strengths).argsort().argsort()
        stakes = crowding * (1 + _TOP_WEIGHT / (1 + places) ** 2)
        # An error that all share moves nobody.
        self._stakes = np.diag(stakes) - np.outer(stakes, stakes) / stakes.sum()

    def choose(self, costs: Floats) -> Table:
        """A table in a random order. `costs` are by entrant, for one side of a game."""
        covariance, cost = self._covariance, costs[self._field]
        gains = np.maximum(_of_differences(covariance @ self._stakes @ covariance), 0)
        worth = gains / (1 / self._news + _of_differences(covariance)) / np.add.outer(cost, cost)
        table = [int(worth.sum(axis=1).argmax())]
        while len(table) < min(self._sides, len(self._field)):
            draw = worth[table].sum(axis=0) ** _FOCUS / self._chance.exponential(size=len(cost))
            draw[table] = -1
            table.append(int(draw.argmax()))
        table += self._chance.choice(table, self._sides - len(table)).tolist()
        return tuple(self._field[place] for place in self._chance.permutation(table))

    def expect(self, table: Iterable[int], deals: int) -> None:
        """Counts on so many deals of a table."""
        places = sorted({self._places[it] for it in table if it in self._places})
        for one, other in ((a, b) for a in places for b in places if a < b):
            shared = self._covariance[one] - self._covariance[other]
            doubt = shared[one] - shared[other] + 1 / (deals * self._news[one, other])
            self._covariance -= np.outer(shared, shared / doubt)


def _of_differences(covariance: Floats) -> Floats:
    own = covariance.diagonal()
    return np.asarray(np.add.outer(own, own) - 2 * covariance)
