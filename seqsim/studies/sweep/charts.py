"""A sweep's charts: a dot for each value, or a heat map for a grid."""

import numpy as np
from matplotlib.colors import CenteredNorm, Normalize
from matplotlib.figure import Figure

from seqsim.report.charts import style
from seqsim.report.charts.dots import dot_chart
from seqsim.report.formats import short_names
from seqsim.studies.sweep import text
from seqsim.studies.sweep.findings import Measure, SweepFindings, SweepRow

_NAME_WIDTH = 30
_CELL_WIDTH, _CELL_HEIGHT, _LABELS_WIDTH, _LABELS_HEIGHT = 1.3, 0.55, 1.5, 0.9  # Inches.
_PALEST = 2.5  # The colour scale runs this far past the values, so that text stays legible.
_OVER_EVEN = ("first_mover_advantage", "edge")
_UNITS: dict[Measure, str] = {
    "score": "Share of the points won",
    "mean_turns": "Turns in a game, by all players",
    "draw_share": "Share of games drawn at the turn limit",
    "first_mover_advantage": "Percentage points above an even share",
    "edge": "Percentage points above an even share",
}


def sweep_chart(findings: SweepFindings, measure: Measure) -> Figure:
    """One measure under each value, with its interval."""
    return (_heat_map if len(findings.keys) > 1 else _dots)(findings, measure)


def _even(findings: SweepFindings, measure: Measure) -> float | None:
    """What equals would get, if the measure has one such figure."""
    sides = {row.plan.sides for row in findings.rows}
    if measure == "score" and len(sides) == 1:
        return 1 / sides.pop()
    return 0 if measure in _OVER_EVEN else None


def _dots(findings: SweepFindings, measure: Measure) -> Figure:
    rows = findings.having(measure)
    title, named = text.chart_finding(findings, measure)
    scale = 100 if measure in _OVER_EVEN else 1
    labels = [findings.label(row) for row in rows]
    note = f"{text.sweep_heading(findings)}. Lines are 95% intervals."
    leaders = short_names([findings.shown(row.strongest) for row in rows], _NAME_WIDTH)
    if measure == "edge" and len(set(leaders)) == 1:
        note += f" The entrant is {findings.shown(rows[0].strongest)} throughout."
    elif measure == "edge":
        labels = [f"{label}, {leader}" for label, leader in zip(labels, leaders, strict=True)]
    return dot_chart(
        labels,
        [row.measures[measure].times(scale) for row in rows],
        title=title,
        accents=[rows.index(row) for row in named],
        note=note,
        unit=_UNITS[measure],
        reference=_even(findings, measure),
        describe=lambda estimate: text.cell(measure, estimate.times(1 / scale)),
        percentages=measure in ("draw_share", "score"),
    )


@style.chart_style()
def _heat_map(findings: SweepFindings, measure: Measure) -> Figure:
    """The last key runs across, and the others down."""

    def place(row: SweepRow) -> tuple[str, str]:
        *earlier, last = row.settings.values()
        return ", ".join(earlier), last

    down, across = (list(dict.fromkeys(each)) for each in zip(*map(place, findings.rows)))  # noqa: B905
    title, named = text.chart_finding(findings, measure)
    figure, axes = style.new_chart(
        title,
        f"{_UNITS[measure]}. {text.sweep_heading(findings)}. Brackets hold 95% intervals.",
        height=_LABELS_HEIGHT + _CELL_HEIGHT * len(down),
        width=max(style.WIDTH, _LABELS_WIDTH + _CELL_WIDTH * len(across)),
    )
    values = np.full((len(down), len(across)), np.nan)
    for row in findings.having(measure):
        y, x = down.index(place(row)[0]), across.index(place(row)[1])
        values[y, x] = row.measures[measure].value
        figures, bounds = text.figures(measure, row.measures[measure])
        if row in named:
            style.outline(axes, y, x)
        axes.text(x + 0.5, y + 0.46, figures, ha="center", va="bottom", size=11)
        axes.text(x + 0.5, y + 0.56, f"({bounds})", ha="center", va="top")
    even, low, high = _even(findings, measure), np.nanmin(values), np.nanmax(values)
    if even is None:
        colours, scale = style.SHADES, Normalize(low, low + _PALEST * (high - low))
    else:
        colours = style.DIVERGING
        scale = CenteredNorm(even, _PALEST * max(high - even, even - low))
    axes.pcolormesh(values, cmap=colours, norm=scale, edgecolors=style.CARD, linewidth=2)
    style.label_grid(axes, short_names(down, _NAME_WIDTH), short_names(across, _NAME_WIDTH // 2))
    *earlier_keys, last_key = findings.shown_keys
    axes.xaxis.set_label_position("top")
    axes.set(xlabel=last_key, ylabel=",\n".join(earlier_keys))
    axes.yaxis.label.set(rotation=0, horizontalalignment="right", verticalalignment="center")
    return figure
