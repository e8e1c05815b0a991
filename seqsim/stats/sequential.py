"""An interval that holds however often one looks, and the verdict of a match."""

from collections import Counter
from typing import Literal

import numpy as np

from seqsim.stats.intervals import CONFIDENCE, Floats, Interval

Verdict = Literal["a", "b", "equal", "undecided"]

# Shares of its wealth that each gambler stakes on every deal. The bold find a large edge soon,
# and the timid a small one in the end.
_STAKES = 0.9 / 2.0 ** np.arange(12)
_LOG_WEALTH_THAT_REFUTES = np.log(2 / (1 - CONFIDENCE) * len(_STAKES))
_BISECTIONS = 40


class ConfidenceSequence:
    """Bounds on a mean score that, with 95% confidence, all hold at once.

    Gamblers bet against each possible mean, at odds that would be fair if it were true. Their
    pooled wealth then has one chance in 40 of ever growing 40-fold (Ville's inequality), so a mean
    against which it has done so, from above or from below, is ruled out.
    """

    def __init__(self) -> None:
        self._deals_by_score: Counter[float] = Counter()

    def add(self, deal_scores: np.ndarray) -> None:
        """Counts in some deals, each with its mean score from 0 to 1."""
        scores, deals = np.unique(deal_scores, return_counts=True)
        if not ((scores >= 0) & (scores <= 1)).all():
            raise ValueError("A deal's score must be from 0 to 1.")
        self._deals_by_score.update(dict(zip(scores.tolist(), deals.tolist(), strict=True)))

    def interval(self) -> Interval:
        """The mean so far, and the means that have not been ruled out."""
        if not self._deals_by_score:
            return Interval(0.5, 0.0, 1.0)
        scores, deals = np.array(sorted(self._deals_by_score.items()), dtype=np.float64).T
        mean = float(np.average(scores, weights=deals))
        return Interval(mean, _lower_bound(scores, deals), 1 - _lower_bound(1 - scores, deals))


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
