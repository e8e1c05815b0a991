"""Ratings from deals that each had a table of their own, played once from every side.

The model is that of `ratings.py`, with turn order evened out by the rotations. Its likelihood does
not depend on how the tables were chosen, so they may be chosen by the results so far.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seqsim.stats.intervals import CONFIDENCE, Floats, Integers, normal_quantile
from seqsim.stats.ratings import ELO_PER_LOG_ODDS, Ratings

PRIOR_SPREAD = 400  # Elo.
PRIOR_PRECISION = (ELO_PER_LOG_ODDS / PRIOR_SPREAD) ** 2

_MOST_STEPS = 50
_CONVERGED = 1e-4  # In log-odds.
_USUAL_LUCK_WEIGHT, _LUCK_PRIOR = 0.7, 2.0  # Until the games say how much of the luck to take out.
_PRIOR_DEALS = 4  # That count as independent games would, so that no spread is taken for zero.
_ORDERS_DRAWN = 4000
_LEAST_GAP = 5.0  # Elo. Places that are closer than this are not worth settling.


class Evidence(NamedTuple):
    """Sums over the deals of each table. A deal gives each entrant a mean score and a mean luck."""

    tables: Integers  # The entrants in order of number, and last whether the luck is known.
    deals: Floats
    scores: Floats
    luck: Floats
    products: Floats  # Over the entrants: of score and score, score and luck, luck and luck.

    @classmethod
    def of(cls, entrants: Integers, scores: Floats, luck: Floats) -> "Evidence":
        """Each is by deal, game and side. Luck that is not known is NaN."""
        order = entrants.argsort(axis=2, kind="stable")
        has_luck = np.isfinite(luck.sum(axis=(1, 2))).astype(np.int64)
        own, lucky = (np.take_along_axis(it, order, 2).mean(axis=1) for it in (scores, luck))
        lucky = np.where(has_luck[:, None], lucky, 0)
        products = np.stack([own * own, own * lucky, lucky * lucky], axis=2).sum(axis=1)
        tables = np.column_stack([np.sort(entrants[:, 0], axis=1), has_luck])
        return cls(tables, np.ones(len(tables)), own, lucky, products).plus()

    def plus(self, *others: "Evidence") -> "Evidence":
        """All together, with one row for each table."""
        tables, *sums = map(np.concatenate, zip(self, *others, strict=True))
        if not len(tables):
            return self
        order = np.lexsort(tables.T)
        starts = np.flatnonzero(np.diff(tables[order], axis=0, prepend=-1).any(axis=1))
        return Evidence(tables[order][starts], *(np.add.reduceat(it[order], starts) for it in sums))

    def deals_of(self, entrants: int) -> Floats:
        """How many each entrant has played."""
        deals = np.repeat(self.deals, self.entrants.shape[1])
        return np.asarray(np.bincount(self.entrants.ravel(), deals, entrants), np.float64)

    @property
    def entrants(self) -> Integers:
        """Those of each table."""
        return self.tables[:, :-1]


@dataclass(frozen=True)
class LeagueFit:
    """Strengths as log-odds, not yet centred."""

    strengths: Floats
    covariance: Floats
    spread: float  # A usual deal's variance, against that of so many independent games.

    def ratings(self, among: list[int]) -> "LeagueRatings":
        """The Elo of some entrants, with mean 0."""
        centring = ELO_PER_LOG_ODDS * (np.eye(len(among)) - 1 / len(among))
        covariance = centring @ self.covariance[np.ix_(among, among)] @ centring
        return LeagueRatings(centring @ self.strengths[among], covariance)


class LeagueRatings(Ratings):
    """Ratings, and the places that they allow."""

    @cached_property
    def _drawn(self) -> Floats:
        sizes, axes = np.linalg.eigh(self.covariance)
        noise = np.random.default_rng(0).standard_normal((_ORDERS_DRAWN, len(sizes)))
        return np.asarray(self.elo + noise @ (axes * np.sqrt(np.maximum(sizes, 0))) @ axes.T)

    def places(self) -> Integers:
        """For each entrant, the best and the worst place that it may hold."""
        drawn, tail = (-self._drawn).argsort(axis=1).argsort(axis=1) + 1, (1 - CONFIDENCE) / 2
        return np.quantile(drawn, [tail, 1 - tail], axis=0, method="nearest").T.astype(np.int64)

    def effort_to_settle(self, places: int) -> float:
        """How many times the games so far would fix the top places, if the ratings hold."""
        order, needs = (-self.elo).argsort().tolist(), [1.0]
        for place, above in enumerate(order[:places]):
            for lead in (self.lead(above, below) for below in order[place + 1 :]):
                if lead.low <= 0 and lead.high < 2 * _LEAST_GAP:
                    return np.inf
                # An unclear lead may be anywhere in its interval, so it is not taken to be 0.
                likely = max(lead.value, (lead.high - lead.value) / normal_quantile() * 0.7)
                needs.append(((lead.high - lead.value) / likely) ** 2)
        return max(needs)


def fit_league(evidence: Evidence, entrants: int, start: Floats | None = None) -> LeagueFit:
    """The most probable strengths, with a sandwich covariance."""
    model = _Model(evidence, entrants)
    strengths = np.zeros(entrants) if start is None else start.copy()
    for _ in range(_MOST_STEPS):
        model.move_to(strengths)
        step = np.linalg.solve(model.information(model.weights), model.slope(strengths))
        strengths += step / max(np.abs(step).max(), 1)
        if np.abs(step).max() < _CONVERGED:
            break
    sensitivity = np.linalg.inv(model.information(model.weights))
    scatter = model.information(model.weights**2 * model.table_spreads / model.sides)
    spread = np.average(model.sides / model.weights, weights=evidence.deals) if model.is_any else 1
    return LeagueFit(strengths, sensitivity @ scatter @ sensitivity, float(spread))


class _Model:
    def __init__(self, evidence: Evidence, entrants: int) -> None:
        self._evidence, self._entrants = evidence, entrants
        self.sides, self.is_any = evidence.entrants.shape[1], bool(len(evidence.deals))
        fitted = len(np.unique(evidence.entrants)) / max(evidence.deals.sum() * (self.sides - 1), 1)
        self._freedom = max(1 - fitted, 0)  # The share of the scatter that the fit does not absorb.

    def move_to(self, strengths: Floats) -> None:
        """Works out, at these strengths, how much luck to take out and how much scatter is left."""
        _, deals, scores, luck, products = evidence = self._evidence
        odds = np.exp(strengths[evidence.entrants])
        chances = self._chances = odds / odds.sum(axis=1, keepdims=True)
        doubt = 1 - (chances**2).sum(axis=1)
        # Luck decides less between unequal players.
        reach = doubt / (1 - 1 / self.sides)
        with_luck = reach @ (products[:, 1] - (chances * luck).sum(axis=1))
        taken = reach * (with_luck + _USUAL_LUCK_WEIGHT * _LUCK_PRIOR)
        taken /= reach**2 @ products[:, 2] + _LUCK_PRIOR
        self._scores = scores - taken[:, None] * luck
        squares = products[:, 0] - 2 * taken * products[:, 1] + taken**2 * products[:, 2]
        seen = squares + (chances * (deals[:, None] * chances - 2 * self._scores)).sum(axis=1)
        expected, has_luck = self._freedom * deals * doubt / self.sides, evidence.tables[:, -1]
        prior = _PRIOR_DEALS * (1 - 1 / self.sides) / self.sides
        by_kind: list[NDArray[np.generic]] = [
            np.bincount(has_luck, it, 2) for it in (seen, expected)
        ]
        spreads = np.divide(*(it + prior for it in by_kind))[has_luck]
        self.weights = self.sides / spreads
        self.table_spreads = (seen + prior * spreads) / (expected + prior)

    def slope(self, strengths: Floats) -> Floats:
        surplus = self.weights[:, None] * (
            self._scores - self._evidence.deals[:, None] * self._chances
        )
        gained = np.bincount(self._evidence.entrants.ravel(), surplus.ravel(), self._entrants)
        return np.asarray(gained - PRIOR_PRECISION * strengths)

    def information(self, weights: Floats) -> Floats:
        at, chances, size = self._evidence.entrants, self._chances, self._entrants
        each = chances[:, :, None] * (np.eye(self.sides) - chances[:, None, :])
        each *= (weights * self._evidence.deals)[:, None, None]
        cells = at[:, :, None] * size + at[:, None, :]
        total = np.bincount(cells.ravel(), each.ravel(), size * size).reshape(size, size)
        return np.asarray(total + PRIOR_PRECISION * np.eye(size))
