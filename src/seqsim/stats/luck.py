"""How a side's score goes with a count of its luck, such as the Jacks that it was dealt."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from seqsim.games.spec import LuckMeasure
from seqsim.stats.intervals import POINT, DealSums, Integers, Interval, sixtieths
from seqsim.stats.tally import FORFEIT, ends_of, filled

_HIGHEST_COUNT = 40  # Higher ones are pooled with it, which bounds the memory.
# The rarest counts are pooled until they are this common.
_FEWEST_DEALS = 10
_LEAST_SHARE = 0.002
# A side's *record* is its count and its points in one number.
_POINT_BITS = POINT.bit_length()
_RECORD_BITS = _POINT_BITS + (_HIGHEST_COUNT + 1).bit_length()


class LuckGroup(NamedTuple):
    """The sides that had one count, or that count `or_more`. A side is counted once a game."""

    number: int
    or_more: bool
    sides: int
    score: Interval
    mean_turns: float

    @property
    def label(self) -> str:
        """'2', '3 or more'."""
        return f"{self.number} or more" if self.or_more else str(self.number)


@dataclass(frozen=True)
class Luck:
    """One measure of luck over the games that were played out."""

    name: str  # These three are its `LuckMeasure`.
    title: str
    is_dealt: bool
    groups: list[LuckGroup]  # From the lowest count up.
    rest: LuckGroup  # All of them but the first, together.


class LuckTally:
    """Sums by deal for the columns `<name>0`, `<name>1`, …, one for each side."""

    def __init__(self, measure: LuckMeasure, sides: int, seatings: int) -> None:
        self._measure, self._sides, self._seatings = measure, sides, seatings
        self._exactly: defaultdict[int, DealSums] = defaultdict(lambda: DealSums(POINT))
        self._at_least: defaultdict[int, DealSums] = defaultdict(lambda: DealSums(POINT))
        self._turns = np.zeros(_HIGHEST_COUNT + 1, dtype=np.int64)

    def add(self, rows: pl.DataFrame) -> None:
        """Counts in some whole deals. Forfeits are left out, as luck did not decide them."""
        columns = [f"{self._measure.name}{side}" for side in range(self._sides)]
        if not set(columns) <= set(rows.columns):
            return
        counts = np.stack([filled(rows[column], -1) for column in columns])
        # Row 0 of the tables gathers the sides that are left out.
        table_rows = (np.minimum(counts, _HIGHEST_COUNT) + 1) * (ends_of(rows) != FORFEIT)
        scores = np.stack([rows[f"score{side}"].to_numpy() for side in range(self._sides)])
        for side_rows in table_rows:
            self._turns += np.bincount(side_rows, rows["turns"], _HIGHEST_COUNT + 2)[1:].astype(int)
        records = table_rows << _POINT_BITS | sixtieths(scores)
        by_deal = records.reshape(self._sides, -1, self._seatings).transpose(0, 2, 1)
        self._add_deals(*_distinct_deals(by_deal.reshape(self._sides * self._seatings, -1)))

    def _add_deals(self, records: Integers, times: Integers) -> None:
        """Each column of `records` is a deal, which came up so many `times`."""
        table_rows, scores = np.divmod(records, 1 << _POINT_BITS)
        shape = (int(table_rows.max()) + 1, len(times))
        bins = (table_rows * len(times) + np.arange(len(times))).ravel()
        points = np.bincount(bins, scores.ravel(), math.prod(shape)).astype(int).reshape(shape)
        held = np.bincount(bins, minlength=points.size).reshape(shape)
        points_above, held_above = np.zeros((2, len(times)), np.int64)
        for count in reversed(range(shape[0] - 1)):
            points_above += points[count + 1]
            held_above += held[count + 1]
            self._exactly[count].add_repeated(points[count + 1], held[count + 1], times)
            self._at_least[count].add_repeated(points_above, held_above, times)

    def result(self) -> Luck | None:
        """What the games showed, or None if there are not two counts to compare."""
        seen = sorted(count for count, sums in self._exactly.items() if sums.games)
        if len(seen) < 2:
            return None
        last = max(filter(self._is_common, seen[1:]), default=seen[1])
        groups = [self._group(count, or_more=False) for count in seen if count < last]
        groups.append(self._tail(last, seen[-1]))
        return Luck(*self._measure, groups, self._tail(seen[1], seen[-1]))

    def _is_common(self, count: int) -> bool:
        tail, everyone = self._at_least[count], self._at_least[0]
        return tail.deals >= _FEWEST_DEALS and tail.games >= _LEAST_SHARE * everyone.games

    def _tail(self, count: int, highest: int) -> LuckGroup:
        return self._group(count, or_more=count < highest or count == _HIGHEST_COUNT)

    def _group(self, count: int, or_more: bool) -> LuckGroup:
        sums = (self._at_least if or_more else self._exactly)[count]
        turns = self._turns[count:].sum() if or_more else self._turns[count]
        return LuckGroup(count, or_more, sums.games, sums.share(), int(turns) / sums.games)


def _distinct_deals(records: Integers) -> tuple[Integers, Integers]:
    """Deals of only a few games are mostly alike, so each kind is worked out once."""
    if len(records) * _RECORD_BITS > 63:
        return records, np.ones(records.shape[1], np.int64)
    shifts = _RECORD_BITS * np.arange(len(records))[:, None]
    kinds, times = np.unique((records << shifts).sum(axis=0), return_counts=True)
    return (kinds >> shifts) % (1 << _RECORD_BITS), times
