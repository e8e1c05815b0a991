"""The course of a game, as a chart."""

from collections.abc import Sequence

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from seqsim.report.charts.style import MUTED, PALETTE, axis_labels, chart_style, new_chart
from seqsim.studies.review.game import ERRORS, GameReview

_CHIPS = dict(zip(("blue", "green", "red", "yellow"), PALETTE, strict=True))
_DASHES = ("-", "--", ":", "-.")


@chart_style()
def course_chart(review: GameReview, title: str, names: Sequence[str]) -> Figure:
    """Each side's chance after each turn, with a mark at each of its errors."""
    note = "Each side's chance of winning, to a spectator who sees every hand. A dot is an error."
    figure, axes = new_chart(title.removesuffix("."), note, height=3.2)
    for side, name in enumerate(axis_labels(names)):
        errors = [it.turn + 1 for it in review.turns if it.side == side and it.grade in ERRORS]
        axes.plot(
            [chances[side] for chances in review.course],
            f"o{_DASHES[side]}",
            markevery=errors,
            color=_CHIPS[review.colours[side]],
            label=name,
            clip_on=False,
        )
    axes.axhline(1 / len(names), color=MUTED, linewidth=0.6)
    axes.set(xlabel="Turn", ylim=(0, 1), xlim=(0, max(len(review.turns), 1)))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.locator_params(axis="x", integer=True)
    figure.legend(loc="outside lower center", ncols=2)
    return figure
