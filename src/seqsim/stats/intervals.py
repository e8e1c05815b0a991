"""Intervals that take the deal, not the game, as the unit of chance."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from statistics import NormalDist
from typing import Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Question = TypeVar("Question")
Verdict = Literal["a", "b", "equal", "undecided"]

# Shares of its wealth that each gambler stakes on every deal. The bold find a large edge soon,
# and the timid a small one in the end.
_STAKES = 0.9 / 2.0 ** np.arange(12)
_BISECTIONS = 40
# Abramowitz and Stegun 26.7.5, as polynomials in the square of the normal quantile.
_FISHER_SERIES = (
    (1, np.array([1, 1]) / 4),
    (2, np.array([5, 16, 3]) / 96),
    (3, np.array([3, 19, 17, -15]) / 384),
    (4, np.array([79, 776, 1482, -1920, -945]) / 92160),
)

CONFIDENCE = 0.95
POINT = 60  # A point in whole units: any share among up to six sides is a number of sixtieths.
PSEUDO_DEALS = 2
_LARGEST_INT64 = 2**63 - 1


class Interval(NamedTuple):
    """An estimate and its bounds."""

    value: float
    low: float
    high: float

    def excludes(self, value: float) -> bool:
        """Whether the games rule this value out."""
        return not self.low <= value <= self.high

    def times(self, factor: float) -> "Interval":
        """The same estimate in another unit."""
        return Interval(*(factor * bound for bound in self))


def sixtieths(scores: ArrayLike) -> Integers:
    """Shares of a point as exact integers, although thirds and fifths are stored inexactly."""
    return np.asarray(np.rint(np.asarray(scores) * np.float32(POINT)), dtype=np.int64)


@cache
def normal_quantile(confidence: float = CONFIDENCE) -> float:
    """How many standard errors either side of an estimate give this confidence."""
    return NormalDist().inv_cdf((1 + confidence) / 2)


def student_quantile(freedom: int, confidence: float = CONFIDENCE) -> float:
    """The same, where the standard error is itself estimated, with so many degrees of freedom."""
    normal = normal_quantile(confidence)
    if freedom > 10 * normal:  # Fisher's series then has five digits, and scipy is slow to import.
        terms = (np.polyval(term, normal**2) / freedom**order for order, term in _FISHER_SERIES)
        return normal * (1 + float(sum(terms)))
    from scipy.special import stdtrit

    return float(stdtrit(freedom, (1 + confidence) / 2))


def shared_confidence(intervals: int) -> float:
    """The confidence that each of several intervals needs for all to hold at 95% (Bonferroni)."""
    return 1 - (1 - CONFIDENCE) / intervals


def settled_together(
    questions: Iterable[Question], is_settled: Callable[[Question, float], bool]
) -> set[Question]:
    """Those that can be answered with 95% confidence in all the answers at once (Holm's method).

    `is_settled` judges one question at a confidence.
    """
    asked = set(questions)
    left = set(asked)
    while left:
        confidence = shared_confidence(len(left))
        if not (settled := {question for question in left if is_settled(question, confidence)}):
            break
        left -= settled
    return asked - left


def wilson(share: float, trials: float, confidence: float = CONFIDENCE) -> Interval:
    """Wilson's interval for a share of independent trials, whose number need not be whole."""
    pull = normal_quantile(confidence) ** 2 / trials
    centre = (share + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    low = 0.0 if share == 0 else centre - margin
    high = 1.0 if share == 1 else centre + margin
    return Interval(share, low, high)


@dataclass
class DealSums:
    """Running sums for a mean over games that come in deals, of equal size or not.

    The sums are integers, so the answer does not depend on how the deals were batched. `unit` is
    what one game adds for a value of 1: leave it for counts, and give `POINT` for `sixtieths`.
    """

    unit: int = 1
    deals: int = 0
    total: int = 0
    games: int = 0
    total_squares: int = 0
    total_by_games: int = 0
    games_squares: int = 0

    def add(self, totals: ArrayLike, games: ArrayLike = 1) -> None:
        """Counts in some deals: each one's whole-number total, and the games that it is over."""
        deal_totals = np.asarray(totals).astype(np.int64, casting="safe", copy=False)
        deal_games = np.asarray(games).astype(np.int64, casting="safe", copy=False)
        if _may_overflow(deal_totals) or (deal_games.ndim and _may_overflow(deal_games)):
            deal_totals, deal_games = deal_totals.astype(object), deal_games.astype(object)
        total = int(deal_totals.sum())
        self.total += total
        self.total_squares += int(deal_totals @ deal_totals)
        if deal_games.ndim:
            self.deals += int(np.count_nonzero(deal_games))
            self.games += int(deal_games.sum())
            self.total_by_games += int(deal_totals @ deal_games)
            self.games_squares += int(deal_games @ deal_games)
        elif each := int(deal_games):
            self.deals += len(deal_totals)
            self.games += each * len(deal_totals)
            self.total_by_games += each * total
            self.games_squares += each**2 * len(deal_totals)

    def add_repeated(self, totals: Integers, games: Integers, times: Integers) -> None:
        """The same for deals that each came up so many times, if no sum can pass 64 bits."""
        all_totals, all_games = totals * times, games * times
        self.deals += int(times @ (games > 0))
        self.total += int(all_totals.sum())
        self.games += int(all_games.sum())
        self.total_squares += int(all_totals @ totals)
        self.total_by_games += int(all_totals @ games)
        self.games_squares += int(all_games @ games)

    def share(self, confidence: float = CONFIDENCE) -> Interval:
        """The mean of values from 0 to 1, by Wilson's interval. With no games, it spans both."""
        if not self.games:
            return Interval(0.5, 0.0, 1.0)
        return wilson(self._value(), self._effective_trials(), confidence)

    def difference(self, confidence: float = CONFIDENCE) -> Interval:
        """The mean of values from -1 to 1: one score less another on the same deals."""
        if not self.games:
            return Interval(0.0, -1.0, 1.0)
        unit = self.unit
        moved_to_a_share = DealSums(
            unit=2 * unit,
            deals=self.deals,
            total=self.total + unit * self.games,
            games=self.games,
            total_squares=(
                self.total_squares + 2 * unit * self.total_by_games + unit**2 * self.games_squares
            ),
            total_by_games=self.total_by_games + unit * self.games_squares,
            games_squares=self.games_squares,
        )
        _, low, high = moved_to_a_share.share(confidence)
        return Interval(self._value(), 2 * low - 1, 2 * high - 1)

    def mean(self, confidence: float = CONFIDENCE) -> Interval:
        """The mean of values with no bounds, such as game lengths. With no games, all zeros."""
        if not self.games:
            return Interval(0.0, 0.0, 0.0)
        value = self._value()
        if self.deals == 1:
            margin = max(abs(value), 1.0)  # One deal says nothing about the spread.
        else:
            # The pseudo-deals lie 1 either side of the mean, so that the width is never zero.
            variance = (self._scatter(value) + PSEUDO_DEALS) / (self.deals - 1)
            margin = student_quantile(self.deals - 1, confidence) * math.sqrt(variance / self.deals)
        return Interval(value, value - margin, value + margin)

    def deals_for(self, margin: float) -> int:
        """About how many deals it takes to know a share to within this margin."""
        seen = self._scatter(self._value()) / max(self.deals - 1, 1)
        variance = max(seen, self.deals / self.games / 4)  # Few deals may hide their spread.
        reach = (normal_quantile() / margin) ** 2
        return math.ceil(reach * variance + math.sqrt(reach * PSEUDO_DEALS / 4))

    def _value(self) -> float:
        return self.total / (self.unit * self.games)

    def _scatter(self, centre: float) -> float:
        """The sum over deals of squared distances from a centre, weighted by the deals' sizes."""
        expected = centre * self.unit
        squares = (
            self.total_squares
            - 2 * expected * self.total_by_games
            + expected**2 * self.games_squares
        )
        return max(squares, 0.0) / (self.unit * self.games / self.deals) ** 2

    def _effective_trials(self) -> float:
        """How many independent trials would say as much, given one more deal won and one lost."""
        padded_deals = self.deals + PSEUDO_DEALS
        centre = (self._value() * self.deals + 1) / padded_deals
        variance = (self._scatter(centre) + centre**2 + (1 - centre) ** 2) / padded_deals
        return self.deals * centre * (1 - centre) / variance


def _may_overflow(values: Integers) -> bool:
    largest = max(int(values.max(initial=0)), -int(values.min(initial=0)))
    return largest**2 * len(values) > _LARGEST_INT64


_LOG_WEALTH_THAT_REFUTES = np.log(2 / (1 - CONFIDENCE) * len(_STAKES))


class ConfidenceSequence:
    """Bounds on a mean score that, with 95% confidence, all hold at once.

    Gamblers bet against each possible mean, at odds that would be fair if it were true. Their
    pooled wealth then has one chance in 40 of ever growing 40-fold (Ville's inequality), so a mean
    against which it has done so, from above or from below, is ruled out.

    With its luck taken out, a deal's score may lie outside 0 to 1, by at most `spill`.
    """

    def __init__(self, spill: float = 0.0) -> None:
        self._spill = spill
        self._deals_by_score: Counter[float] = Counter()

    def add(self, deal_scores: np.ndarray) -> None:
        """Counts in some deals, each with its mean score from 0 to 1."""
        scores, deals = np.unique(deal_scores, return_counts=True)
        if not ((scores >= -self._spill) & (scores <= 1 + self._spill)).all():
            raise ValueError("A deal's score must be from 0 to 1.")
        self._deals_by_score.update(dict(zip(scores.tolist(), deals.tolist(), strict=True)))

    def interval(self) -> Interval:
        """The mean so far, and the means that have not been ruled out."""
        if not self._deals_by_score:
            return Interval(0.5, 0.0, 1.0)
        scores, deals = np.array(sorted(self._deals_by_score.items()), dtype=np.float64).T
        mean = float(np.average(scores, weights=deals))
        low = _lower_bound(scores + self._spill, deals) - self._spill
        high = 1 + self._spill - _lower_bound(1 + self._spill - scores, deals)
        return Interval(*(min(max(it, 0.0), 1.0) for it in (mean, low, high)))


def verdict(interval: Interval, margin: float, even: float = 0.5) -> Verdict:
    """What an interval on A's score settles. A proven winner comes before `equal`."""
    if interval.low > even:
        return "a"
    if interval.high < even:
        return "b"
    if even - margin <= interval.low and interval.high <= even + margin:
        return "equal"
    return "undecided"


def _lower_bound(scores: Floats, deals: Floats) -> float:
    """The highest mean that bets on higher scores refute. Their wealth falls as the mean rises."""
    refuted, standing = 0.0, float(np.average(scores, weights=deals))
    if standing == 0:
        return 0.0
    for _ in range(_BISECTIONS):
        mean = (refuted + standing) / 2
        log_wealths = np.log1p(np.outer(_STAKES, scores / mean - 1)) @ deals
        if np.logaddexp.reduce(log_wealths) >= _LOG_WEALTH_THAT_REFUTES:
            refuted = mean
        else:
            standing = mean
    return refuted
