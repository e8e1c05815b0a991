"""A figure that the article may quote, and the comparisons that its checks are made of."""

from collections.abc import Mapping
from typing import NamedTuple

from seqsim.stats.intervals import Interval


class Figure(NamedTuple):
    """A rate, or a change of one, with what it measures and how many games it rests on."""

    label: str
    estimate: Interval
    games: int

    @property
    def value(self) -> float:
        """What was measured."""
        return self.estimate.value

    def above(self, other: "Figure | float") -> bool:
        """Whether its whole interval lies above a number, or above another's."""
        return self.estimate.low > (other.estimate.high if isinstance(other, Figure) else other)

    def below(self, other: "Figure | float") -> bool:
        """Whether its whole interval lies below a number, or below another's."""
        return self.estimate.high < (other.estimate.low if isinstance(other, Figure) else other)

    def tops(self, group: Mapping[str, "Figure"]) -> bool:
        """Whether it is above every other figure of a group."""
        return all(self.above(other) for other in group.values() if other is not self)

    def near(self, target: float, margin: float) -> bool:
        """Whether its whole interval lies within a margin of a number."""
        return self.above(target - margin) and self.below(target + margin)
