"""Several changes in score side by side: which of them are clear."""

from collections.abc import Mapping

from seqsim.stats.intervals import Interval, normal_quantile
from seqsim.studies.measures import shared_confidence


def clear_signs(changes: Mapping[str, Interval]) -> tuple[list[str], list[str]]:
    """The clear gains and the clear losses, once the intervals are widened for their number."""
    stretch = normal_quantile(shared_confidence(len(changes))) / normal_quantile()
    gains, losses = [], []
    for label, (value, low, high) in changes.items():
        if value > stretch * (value - low):
            gains.append(label)
        elif -value > stretch * (high - value):
            losses.append(label)
    return gains, losses
