"""Charts of exact chances, alone or beside what was sampled."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from seqsim.games.odds import OddsTable
from seqsim.report.charts import style
from seqsim.report.formats import chance_text
from seqsim.stats.intervals import Interval

_BAR_HEIGHT = 0.34  # Inches, as are the other lengths.
_CURVE_HEIGHT = 2.8
LEGEND_HEIGHT = 0.5
_ACCENT = "#6fb583"  # Light enough for a black dot to show.
_HATCHES = ("", "////", "....")  # From the last column back.
_ROW_FILLED = 0.76
_MOST_DOTS = 60
SAMPLED = "Simulated (95% interval)"


class Sample(NamedTuple):
    """Simulated chances by their ids, and in words how much was simulated."""

    estimates: Mapping[str, Interval]
    size: str


@style.chart_style()
def odds_chart(table: OddsTable, sample: Sample | None = None) -> Figure:
    """A bar for each exact chance, with a dot for the sample if there is one."""
    likeliest = max(chain(*table.columns.values()), key=lambda chance: chance.exact)
    event = likeliest.meaning.replace("Just 0 ", "No ").replace(": ", " means ")
    title = f"{event}: {chance_text(likeliest.exact)} of the time"
    note = f"{table.note} Bars and numbers are exact."
    if sample:
        note += f" Each dot is from {sample.size}."
    series, rows = len(table.columns), np.arange(len(table.rows))
    has_legend = series > 1 or sample is not None
    bars_height = _BAR_HEIGHT * max(len(rows) * series, 3)
    height = style.AXIS_HEIGHT + LEGEND_HEIGHT * has_legend + bars_height
    figure, axes = style.new_chart(title, note, height)
    thickness = _ROW_FILLED / series
    keys: dict[str, Any] = {}
    for number, (name, chances) in enumerate(table.columns.items()):
        places = (rows + (number - (series - 1) / 2) * thickness).tolist()
        exact = [float(chance.exact) for chance in chances]
        colours = [_ACCENT if chance is likeliest else style.NEUTRAL for chance in chances]
        look: dict[str, Any] = {"hatch": _HATCHES[series - 1 - number], "edgecolor": style.CARD}
        axes.barh(places, exact, thickness, color=colours, **look)
        keys[name if series > 1 else "Exact"] = Patch(facecolor=style.NEUTRAL, **look)
        for place, chance in zip(places, chances, strict=True):
            style.write_beside(axes, place, chance_text(chance.exact), chance is likeliest)
        if sample:
            keys.pop(SAMPLED, None)  # So that it stays last.
            keys[SAMPLED] = draw_samples(
                axes, places, [sample.estimates[each.id] for each in chances]
            )
    style.label_rows(axes, table.rows, 4)
    axes.set_xlim(left=0)
    axes.set(xlabel="Chance", ylabel=table.heading)
    axes.xaxis.set_major_formatter(style.as_percent)
    if has_legend:
        add_legend(figure, keys)
    return figure


@style.chart_style()
def curve_chart(chances: Mapping[int, float], title: str, note: str, marked: int) -> Figure:
    """A chance for each number of cards, with a chip on the one that the title is about."""
    figure, axes = style.new_chart(title, note, _CURVE_HEIGHT)
    dots = "." if len(chances) <= _MOST_DOTS else ""
    axes.plot(
        list(chances), list(chances.values()), marker=dots, color=style.NEUTRAL, clip_on=False
    )
    style.draw_chips(axes, [marked], [chances[marked]], [style.GREEN], 13)
    axes.set(xlabel="Cards drawn", ylabel="Chance", xlim=(0, max(chances) + 0.5))
    axes.set_ylim(0, min(1.08 * max(chances.values()), 1) or 1)
    axes.locator_params(axis="x", integer=True, steps=[1, 2, 5, 10])
    axes.yaxis.set_major_formatter(style.as_percent)
    axes.grid()
    return figure


def draw_samples(axes: Axes, places: Sequence[float], estimates: Sequence[Interval]) -> Any:
    """A black dot and its interval at each place, and their key for the legend."""
    values, lows, highs = zip(*estimates, strict=True)
    axes.hlines(places, lows, highs, colors=style.INK, linewidth=1.4, zorder=3)
    return axes.scatter(values, places, color=style.INK, s=16, zorder=3, clip_on=False)


def add_legend(figure: Figure, keys: dict[str, Any]) -> None:
    """A legend under the axes."""
    figure.legend(keys.values(), keys, loc="outside lower center", ncols=2)
