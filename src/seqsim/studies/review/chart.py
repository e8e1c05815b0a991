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
    """Each side's chance at its own turns, with a drop wherever its move cost 5 points or more."""
    note = "Each side's chance of winning, from its own cards. An arrow shows what an error cost."
    figure, axes = new_chart(title.removesuffix("."), note, height=3.2)
    for side, name in enumerate(axis_labels(names)):
        own, colour = (
            [turn for turn in review.turns if turn.side == side],
            _CHIPS[review.colours[side]],
        )
        course = [turn.turn + 1 for turn in own], [turn.win_chance for turn in own]
        axes.plot(*course, _DASHES[side], color=colour, label=name, clip_on=False)
        for turn in own:
            if turn.grade in ERRORS:
                arrow = {"arrowstyle": "-|>", "color": colour, "shrinkA": 0, "shrinkB": 0}
                after = turn.turn + 1, turn.win_chance - turn.loss
                axes.annotate("", after, (turn.turn + 1, turn.win_chance), arrowprops=arrow)
    axes.axhline(1 / len(names), color=MUTED, linewidth=0.6)
    axes.set(xlabel="Turn", ylim=(0, 1), xlim=(0, len(review.turns) + 1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.locator_params(axis="x", integer=True)
    figure.legend(loc="outside lower center", ncols=2)
    return figure
