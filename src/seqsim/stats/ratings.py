"""Elo ratings: a Luce model with a term for turn order, and sandwich intervals by deal."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from seqsim.stats.intervals import (
    CONFIDENCE,
    POINT,
    PSEUDO_DEALS,
    Floats,
    Interval,
    normal_quantile,
)
from seqsim.stats.tally import Points

ELO_PER_LOG_ODDS = 400 / math.log(10)
PRIOR_SPREAD = 1000  # Elo: the standard deviation of every term before any game is seen.

_PRIOR_PRECISION = (ELO_PER_LOG_ODDS / PRIOR_SPREAD) ** 2
_MOST_STEPS = 200
# Both are gains in log-likelihood that a Newton step promises.
_CONVERGED = 1e-12
_SAFE_WHOLE_STEP = 1e-3


@dataclass(frozen=True)
class Ratings:
    """Every entrant's Elo, and the covariance of those estimates."""

    elo: Floats
    covariance: Floats

    def of(self, entrant: int) -> Interval:
        """One entrant's rating."""
        return _normal_interval(self.elo[entrant], self.covariance[entrant, entrant])

    def lead(self, first: int, second: int, confidence: float = CONFIDENCE) -> Interval:
        """How far one entrant is rated above another."""
        variance = (
            self.covariance[first, first]
            - 2 * self.covariance[first, second]
            + self.covariance[second, second]
        )
        return _normal_interval(self.elo[first] - self.elo[second], variance, confidence)


def rate(points: Points, centred_on: Sequence[int]) -> Ratings:
    """Fits ratings to the games that count, so that those of some entrants have mean 0."""
    model = _Model(points)
    terms = model.fit()
    curvature = model.curvature(terms)
    entrants = points.schedule.entrants
    mean = np.bincount(centred_on, minlength=entrants) / len(centred_on)
    centring = ELO_PER_LOG_ODDS * (np.eye(entrants) - mean)
    sensitivity = centring @ np.linalg.inv(curvature)[:entrants]
    scatter = points.scatter() + model.pseudo_scatter(curvature) + model.prior
    return Ratings(centring @ terms[:entrants], sensitivity @ scatter @ sensitivity.T)


class _Model:
    """P(a side wins) is proportional to exp(its entrant's term + its side's term)."""

    def __init__(self, points: Points) -> None:
        self.schedule = points.schedule
        self.deals = points.deals
        self.points = points.totals / POINT
        self.prior = _PRIOR_PRECISION * np.eye(len(self.points))
        self._counted = 1 - points.left_out[:, None] / points.deals  # Of each seating's games.
        held = points.entrant_games() / points.deals
        self._usual_sides = float(np.median(held[held > 0]))

    def fit(self) -> Floats:
        """The most probable terms, by Newton steps that are halved until they gain."""
        terms = np.zeros(len(self.points))
        for _ in range(_MOST_STEPS):
            slope = self._slope(terms)
            step = np.linalg.solve(self.curvature(terms), slope)
            height = self._log_posterior(terms)
            while slope @ step > _SAFE_WHOLE_STEP and self._log_posterior(terms + step) < height:
                step /= 2
            terms += step
            if slope @ step < _CONVERGED:
                break
        return terms

    def curvature(self, terms: Floats) -> Floats:
        """Minus the second derivatives of the log-posterior."""
        return self.deals * self._deal_information(terms) + self.prior

    def pseudo_scatter(self, curvature: Floats) -> Floats:
        """What two deals would add in which all of an entrant's games went one way.

        The parallel sum caps that at what such deals would add at the fitted chances, or at the
        model's own variance if that is more. Without the cap, an entrant that won every game would
        get an interval reaching below those that it beat.
        """
        games = PSEUDO_DEALS * self._usual_sides
        widest = games * self._deal_information(np.zeros(len(self.points)))
        cap = curvature * max(games / self.deals, 1)
        return np.asarray(cap @ np.linalg.solve(cap + widest, widest))

    def _strengths(self, terms: Floats) -> Floats:
        return terms[self.schedule.seatings] + terms[self.schedule.entrants :]

    def _chances(self, terms: Floats) -> Floats:
        strengths = self._strengths(terms)
        weights = np.exp(strengths - strengths.max(axis=1, keepdims=True))
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    def _log_posterior(self, terms: Floats) -> float:
        normaliser = (
            np.logaddexp.reduce(self._strengths(terms), axis=1) * self._counted[:, 0]
        ).sum()
        return float(self.points @ terms - self.deals * normaliser - terms @ self.prior @ terms / 2)

    def _slope(self, terms: Floats) -> Floats:
        chances = self._chances(terms) * self._counted
        schedule = self.schedule
        by_entrant = np.bincount(schedule.seatings.ravel(), chances.ravel(), schedule.entrants)
        expected = np.concatenate([by_entrant, chances.sum(axis=0)])
        return np.asarray(self.points - self.deals * expected - self.prior @ terms)

    def _deal_information(self, terms: Floats) -> Floats:
        """The covariance of one deal's vector of points, were its games independent."""
        chances = self._chances(terms)
        seatings, entrants = self.schedule.seatings, self.schedule.entrants
        sides = np.arange(self.schedule.sides)
        size = len(terms)
        information = np.zeros(size * size)
        for side in sides:
            covariances = chances[:, [side]] * ((sides == side) - chances) * self._counted
            for rows in (seatings[:, [side]], entrants + side):
                for columns in (seatings, entrants + sides):
                    cells = np.broadcast_to(rows * size + columns, seatings.shape)
                    information += np.bincount(cells.ravel(), covariances.ravel(), size * size)
        return information.reshape(size, size)


def _normal_interval(value: float, variance: float, confidence: float = CONFIDENCE) -> Interval:
    margin = normal_quantile(confidence) * math.sqrt(max(variance, 0.0))
    return Interval(float(value), float(value - margin), float(value + margin))
