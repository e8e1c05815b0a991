"""Charts of exact chances, alone or beside what was sampled."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from seqsim.games.odds import OddsTable
from seqsim.report.charts.style import (
    INK,
    PALETTE,
    axis_labels,
    chart_style,
    new_chart,
    write_beside,
)
from seqsim.report.formats import chance_text
from seqsim.stats.intervals import Interval

_BAR_HEIGHT = 0.3  # Inches, as are the other lengths.
AXIS_HEIGHT = 0.7
LEGEND_HEIGHT = 0.3
_BAR_COLOURS = (PALETTE[5], PALETTE[4], PALETTE[2])  # Light enough for a black dot to show.
_ROW_FILLED = 0.76
SAMPLED = "Simulated, with 95% interval"


class Sample(NamedTuple):
    """Simulated chances by their ids, and in words how much was simulated."""

    estimates: Mapping[str, Interval]
    size: str


@chart_style()
def odds_chart(table: OddsTable, sample: Sample | None = None) -> Figure:
    """A bar for each exact chance, with a dot for the sample if there is one."""
    note = f"{table.note} Bars and numbers are exact."
    if sample:
        note += f" Each dot is from {sample.size}."
    series, rows = len(table.columns), np.arange(len(table.rows))
    has_legend = series > 1 or sample is not None
    height = AXIS_HEIGHT + LEGEND_HEIGHT * has_legend + _BAR_HEIGHT * max(len(rows) * series, 3)
    figure, axes = new_chart(table.title, note, height)
    thickness = _ROW_FILLED / series
    keys: dict[str, Any] = {}
    for number, (name, chances) in enumerate(table.columns.items()):
        places = (rows + (number - (series - 1) / 2) * thickness).tolist()
        exact = [float(chance.exact) for chance in chances]
        bars = axes.barh(places, exact, thickness, color=_BAR_COLOURS[number])
        keys[name if series > 1 else "Exact"] = bars
        for place, chance in zip(places, chances, strict=True):
            write_beside(axes, place, chance_text(chance.exact))
        if sample:
            keys.pop(SAMPLED, None)  # So that it stays last.
            keys[SAMPLED] = draw_samples(
                axes, places, [sample.estimates[each.id] for each in chances]
            )
    label_rows(axes, table.rows)
    axes.set_xlim(left=0)
    axes.set(xlabel="Chance", ylabel=table.heading)
    axes.xaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
    if has_legend:
        add_legend(figure, keys)
    return figure


def draw_samples(axes: Axes, places: Sequence[float], estimates: Sequence[Interval]) -> Any:
    """A black dot and its interval at each place, and their key for the legend."""
    values, lows, highs = zip(*estimates, strict=True)
    axes.hlines(places, lows, highs, colors=INK, linewidth=1.4, zorder=3)
    return axes.scatter(values, places, color=INK, s=16, zorder=3, clip_on=False)


def label_rows(axes: Axes, labels: Sequence[str]) -> None:
    """Names the rows from the top down."""
    axes.set_yticks(range(len(labels)), axis_labels(labels))
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.locator_params(axis="x", nbins=6)
    axes.grid(axis="x")


def add_legend(figure: Figure, keys: dict[str, Any]) -> None:
    """A legend on one line, under the axes."""
    figure.legend(keys.values(), keys, loc="outside lower center", ncols=len(keys))
