"""The chart that most findings use: a chip and its interval for each of some estimates."""

from collections.abc import Callable, Collection, Sequence

from matplotlib.figure import Figure

from seqsim.report import formats
from seqsim.report.charts import style
from seqsim.stats.intervals import Interval

_ROOMY_ROW, _CROWDED_ROW = 0.44, 0.22  # Inches.
_MOST_ROOMY_ROWS = 12


@style.chart_style()
def dot_chart(
    labels: Sequence[str],
    estimates: Sequence[Interval],
    *,
    title: str,
    note: str,
    unit: str,
    accents: Collection[int] | None = None,
    reference: float | None = None,
    describe: Callable[[Interval], str] = formats.interval,
    percentages: bool = True,
) -> Figure:
    """A row for each label, from the top down, with the numbers on the right.

    The `accents` are the rows that the title is about, or else the highest. `note` goes under the
    title and `unit` under the axis. A `reference` is dashed, and a bar leads from it to each chip.
    """
    rows = range(len(labels))
    is_crowded = len(rows) > _MOST_ROOMY_ROWS
    row_height = _CROWDED_ROW if is_crowded else _ROOMY_ROW
    height = style.AXIS_HEIGHT + row_height * max(len(rows), 2)
    figure, axes = style.new_chart(title, note, height)
    values, lows, highs = zip(*estimates, strict=True)
    accents = [values.index(max(values))] if accents is None else accents
    colours = [style.GREEN if row in accents else style.NEUTRAL for row in rows]
    size = 9 if is_crowded else 13
    if reference is not None:
        axes.axvline(reference, color=style.MUTED, linewidth=1, linestyle="--")
        axes.hlines(rows, reference, values, colors=colours, linewidth=size, alpha=0.25)
    axes.hlines(rows, lows, highs, colors=style.INK, linewidth=1.2)
    style.draw_chips(axes, values, rows, colours, size)
    style.label_rows(axes, labels, 3 if is_crowded else 4, accents, one_line=is_crowded)
    axes.margins(x=0.07)
    axes.set_xlabel(unit)
    if percentages:
        axes.xaxis.set_major_formatter(style.as_percent)
    for row, estimate in enumerate(estimates):
        figures = describe(estimate)
        figures = figures if is_crowded else figures.replace(" (", "\n(")
        style.write_beside(axes, row, figures, row in accents)
    return figure
