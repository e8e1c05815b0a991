"""Several changes in score side by side: which are clear, and their words and chart."""

from collections.abc import Mapping

from matplotlib.figure import Figure

from seqsim.report.charts.scores import dot_chart
from seqsim.stats.intervals import Interval, normal_quantile
from seqsim.studies.folder import shared_confidence
from seqsim.studies.tips.text import points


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


def in_points(change: Interval) -> str:
    """'+3.0 points (+2.4 to +3.6)'."""
    return "{} points ({})".format(*points(change))


def changes_chart(changes: Mapping[str, Interval], title: str, note: str, unit: str) -> Figure:
    """Each change in percentage points, with its interval."""
    return dot_chart(
        list(changes),
        [Interval(*(100 * bound for bound in change)) for change in changes.values()],
        title=title,
        note=f"{note}. Lines are 95% intervals.",
        unit=unit,
        reference=0,
        describe=lambda shown: "{} ({})".format(*points(Interval(*(at / 100 for at in shown)))),
        percentages=False,
    )
