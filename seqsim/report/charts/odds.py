"""Charts of exact chances, alone or beside what was sampled and claimed."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from seqsim.games.odds import Claim, OddsTable
from seqsim.report.charts.style import INK, MUTED, PALETTE, axis_labels, chart_style, new_chart
from seqsim.report.formats import percent
from seqsim.stats.intervals import Interval
from seqsim.studies.verify.verification import Check, Verification
from seqsim.wording import counted

_BAR_HEIGHT = 0.3  # Inches, as are the other lengths.
_CLAIM_HEIGHT = 0.4
_AXIS_HEIGHT = 0.7
_LEGEND_HEIGHT = 0.3
_BAR_COLOURS = (PALETTE[5], PALETTE[4], PALETTE[2])  # Light enough for a black dot to show.
_ROW_FILLED = 0.76
_SAMPLED = "Simulated, with 95% interval"
_LEAST_PERCENTAGE = 1e-4
_LONGEST_ODDS = 10**12


def chance_text(chance: Fraction | float) -> str:
    """'24.65%', or '1 in 147,000' where that would show no figure."""
    if not 0 < chance < _LEAST_PERCENTAGE:
        return percent(float(chance), 2)
    if chance * _LONGEST_ODDS < 1:
        return "under 1 in 10¹²"
    return f"1 in {float(f'{float(1 / chance):.3g}'):,.0f}"


def claim_text(claim: Claim | None) -> str:
    """A figure as the guide puts it."""
    if claim is None:
        return ""
    if claim.reading == "percent":
        return percent(float(claim.figure), 0)
    if claim.reading == "below":
        return f"under {claim.figure}"
    return str(claim.figure).replace("/", " in ")


@chart_style()
def odds_chart(table: OddsTable, verification: Verification | None = None) -> Figure:
    """A bar for each exact chance, with a dot for the sample if there is one."""
    note = f"{table.note} Bars and numbers are exact."
    if verification:
        note += f" Each dot is from {counted(verification.games, verification.odds.trial)}."
    series, rows = len(table.columns), np.arange(len(table.rows))
    has_legend = series > 1 or verification is not None
    height = _AXIS_HEIGHT + _LEGEND_HEIGHT * has_legend + _BAR_HEIGHT * max(len(rows) * series, 3)
    figure, axes = new_chart(table.title, note, height)
    thickness = _ROW_FILLED / series
    keys: dict[str, Any] = {}
    for number, (name, chances) in enumerate(table.columns.items()):
        places = (rows + (number - (series - 1) / 2) * thickness).tolist()
        exact = [float(chance.exact) for chance in chances]
        bars = axes.barh(places, exact, thickness, color=_BAR_COLOURS[number])
        keys[name if series > 1 else "Exact"] = bars
        for place, chance in zip(places, chances, strict=True):
            _write_beside(axes, place, chance_text(chance.exact))
        if verification:
            checks = [verification.checks[chance.id] for chance in chances]
            keys.pop(_SAMPLED, None)  # So that it stays last.
            keys[_SAMPLED] = _dots(
                axes, places, [each.simulated for each in checks if each.simulated]
            )
    _label_rows(axes, table.rows)
    axes.set_xlim(left=0)
    axes.set(xlabel="Chance", ylabel=table.heading)
    axes.xaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
    if has_legend:
        _add_legend(figure, keys)
    return figure


@chart_style()
def claims_chart(verification: Verification) -> Figure:
    """How far the guide's chances and the engine's lie from the exact ones."""
    checks = [check for check in verification.headline if check.claim and check.simulated]
    figure, axes = new_chart(
        "The guide's chances against the exact ones",
        "The guide rounds, so it may be half a point off. Each dot is "
        f"from {counted(verification.games, verification.odds.trial)}.",
        _AXIS_HEIGHT + _LEGEND_HEIGHT + _CLAIM_HEIGHT * len(checks),
    )
    rows = range(len(checks))
    claimed, sampled = zip(*map(_points_off, checks), strict=True)
    keys = {
        "Exact": axes.axvline(0, color=MUTED, linewidth=1, linestyle="--"),
        "The guide": axes.scatter(claimed, rows, marker="D", s=52, color=PALETTE[4]),
        _SAMPLED: _dots(axes, rows, sampled),
    }
    for row, check in enumerate(checks):
        text = f"{chance_text(check.truth.exact)}; guide: {claim_text(check.claim)}"
        _write_beside(axes, row, text if check.holds else f"{text}; FAILS")
    _label_rows(axes, [check.truth.meaning for check in checks])
    axes.set_xlabel("Percentage points from the exact value")
    _add_legend(figure, keys)
    return figure


def _points_off(check: Check) -> tuple[float, Interval]:
    assert check.claim
    assert check.simulated
    exact = float(check.truth.exact)
    sampled = Interval(*(100 * (bound - exact) for bound in check.simulated))
    return 100 * (float(check.claim.figure) - exact), sampled


def _dots(axes: Axes, places: Sequence[float], estimates: Sequence[Interval]) -> Any:
    values, lows, highs = zip(*estimates, strict=True)
    axes.hlines(places, lows, highs, colors=INK, linewidth=1.4, zorder=3)
    return axes.scatter(values, places, color=INK, s=16, zorder=3, clip_on=False)


def _write_beside(axes: Axes, place: float, text: str) -> None:
    axes.text(1.03, place, text, transform=axes.get_yaxis_transform(), va="center", size=9)


def _label_rows(axes: Axes, labels: Sequence[str]) -> None:
    axes.set_yticks(range(len(labels)), axis_labels(labels))
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.locator_params(axis="x", nbins=6)
    axes.grid(axis="x")


def _add_legend(figure: Figure, keys: dict[str, Any]) -> None:
    figure.legend(keys.values(), keys, loc="outside lower center", ncols=len(keys))
