"""The chart of a guide's claims."""

from matplotlib.figure import Figure

from seqsim.games.odds import Claim
from seqsim.report.charts.odds import (
    AXIS_HEIGHT,
    LEGEND_HEIGHT,
    SAMPLED,
    add_legend,
    draw_samples,
    label_rows,
)
from seqsim.report.charts.style import MUTED, PALETTE, chart_style, new_chart, write_beside
from seqsim.report.formats import chance_text, percent
from seqsim.stats.intervals import Interval
from seqsim.studies.verify.verification import Check, Verification
from seqsim.wording import counted

_CLAIM_HEIGHT = 0.4  # Inches.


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
def claims_chart(verification: Verification) -> Figure:
    """How far the guide's chances and the engine's lie from the exact ones."""
    checks = [check for check in verification.headline if check.claim and check.simulated]
    figure, axes = new_chart(
        "The guide's chances against the exact ones",
        "The guide rounds, so it may be half a point off. Each dot is "
        f"from {counted(verification.games, verification.odds.trial)}.",
        AXIS_HEIGHT + LEGEND_HEIGHT + _CLAIM_HEIGHT * len(checks),
    )
    rows = range(len(checks))
    claimed, sampled = zip(*map(_points_off, checks), strict=True)
    keys = {
        "Exact": axes.axvline(0, color=MUTED, linewidth=1, linestyle="--"),
        "The guide": axes.scatter(claimed, rows, marker="D", s=52, color=PALETTE[4]),
        SAMPLED: draw_samples(axes, rows, sampled),
    }
    for row, check in enumerate(checks):
        text = f"{chance_text(check.truth.exact)}; guide: {claim_text(check.claim)}"
        write_beside(axes, row, text if check.holds else f"{text}; FAILS")
    label_rows(axes, [check.truth.meaning for check in checks])
    axes.set_xlabel("Percentage points from the exact value")
    add_legend(figure, keys)
    return figure


def _points_off(check: Check) -> tuple[float, Interval]:
    assert check.claim
    assert check.simulated
    exact = float(check.truth.exact)
    sampled = Interval(*(100 * (bound - exact) for bound in check.simulated))
    return 100 * (float(check.claim.figure) - exact), sampled
