"""A sweep's sentences and tables."""

from seqsim.report.formats import decimals_for, share_cells
from seqsim.report.page import Table
from seqsim.stats.intervals import Interval
from seqsim.studies.sweep.findings import MEASURES, Measure, SweepFindings, SweepRow
from seqsim.wording import counted, listed

TITLES: dict[Measure, str] = {
    "mean_turns": "Mean turns",
    "draw_share": "Draws",
    "first_mover_advantage": "First mover's advantage",
    "edge": "Strongest entrant's edge",
}
UNITS = (
    "The first mover's advantage and the edge are percentage points above an even share, which is "
    "50% with two sides and 33.3% with three. Brackets hold 95% intervals."
)
_SUBJECTS: dict[Measure, str] = {
    "mean_turns": "The mean length of a game",
    "draw_share": "The share of draws",
    "first_mover_advantage": "The first mover's advantage",
    "edge": "The strongest entrant's edge",
}
_UNIT_WORDS: dict[Measure, str] = {
    "mean_turns": " turns",
    "first_mover_advantage": " points",
    "edge": " points",
}
_ABSENT = "–"


def cell(measure: Measure, estimate: Interval) -> str:
    """'47.1 (46.9–47.3)', '0.1% (0.0–0.2%)' or '+3.0 (+2.7 to +3.3)'."""
    return "{} ({})".format(*_figures(measure, estimate))


def sweep_sentences(findings: SweepFindings) -> list[str]:
    """What the rule does to each measure, as far as the games can tell."""
    sentences = [_trend(findings, measure) for measure in MEASURES if findings.having(measure)]
    return sentences + _leaders(findings)


def sweep_heading(findings: SweepFindings) -> str:
    """What was played."""
    games = counted(sum(row.plan.games for row in findings.rows), "game")
    return f"{games} under {len(findings.rows)} values of {findings.key}"


def sweep_setup(findings: SweepFindings) -> str:
    """What stayed the same under every value."""
    plans = [row.plan for row in findings.rows]
    parts = []
    if len({plan.rules.name for plan in plans}) == 1:
        parts.append(f"Rules: {plans[0].rules.name}.")
    elif len(editions := {plan.rules.name.partition(" (")[0] for plan in plans}) == 1:
        parts.append(f"Rules: based on {min(editions)}.")
    if len({plan.players for plan in plans}) == 1:
        parts.append(f"{plans[0].players} players.")
    return " ".join([*parts, f"Seed {plans[0].seed}."])


def lengths_table(findings: SweepFindings) -> Table:
    """The mean turns and the draws under each value."""
    rows = [_cells(row, "mean_turns", "draw_share") for row in findings.rows]
    return Table([findings.key, TITLES["mean_turns"], TITLES["draw_share"]], rows)


def advantage_table(findings: SweepFindings) -> Table:
    """The first mover and, unless it was self-play, the strongest entrant."""
    headers = [findings.key, "First mover"]
    if not findings.having("edge"):
        return Table(headers, [_cells(row, "first_mover_advantage") for row in findings.rows])
    rows = [
        [*_cells(row, "first_mover_advantage", "edge"), row.strongest or _ABSENT]
        for row in findings.rows
    ]
    return Table([*headers, "Strongest's edge", "Strongest"], rows, left=[0, 3])


def _cells(row: SweepRow, *measures: Measure) -> list[str]:
    known = {measure: cell(measure, estimate) for measure, estimate in row.measures.items()}
    return [row.value, *(known.get(measure, _ABSENT) for measure in measures)]


def _figures(measure: Measure, estimate: Interval) -> tuple[str, str]:
    """The value and its bounds."""
    value, low, high = estimate
    if measure == "draw_share":
        return share_cells(estimate)
    if measure == "mean_turns":
        decimals = 1 if high - low >= 0.1 else 2
        return f"{value:.1f}", f"{low:.{decimals}f}–{high:.{decimals}f}"
    decimals = decimals_for(estimate)
    return f"{100 * value:+z.1f}", f"{100 * low:+.{decimals}f} to {100 * high:+.{decimals}f}"


def _trend(findings: SweepFindings, measure: Measure) -> str:
    rows = findings.having(measure)
    if measure == "draw_share" and not any(row.measures[measure].value for row in rows):
        return "No game was drawn under any value."

    def told(row: SweepRow) -> str:
        value, bounds = _figures(measure, row.measures[measure])
        return f"{value}{_UNIT_WORDS.get(measure, '')} ({bounds}) with {findings.key}={row.value}"

    if extremes := findings.clear_extremes(measure):
        return f"{_SUBJECTS[measure]} runs from {told(extremes[0])} to {told(extremes[1])}."
    return (
        f"{_SUBJECTS[measure]} is {told(rows[0])}, and these games show no clear change under "
        "the other values."
    )


def _leaders(findings: SweepFindings) -> list[str]:
    led: dict[str, list[str]] = {}
    for row in findings.rows:
        if row.strongest:
            led.setdefault(row.strongest, []).append(row.value)
    if not any(row.contenders > 1 for row in findings.rows):
        return []
    if len(led) == 1:
        return [f"{min(led)} scored most under every value."]
    leaders = (f"{name} with {findings.key}={listed(values, 'or')}" for name, values in led.items())
    return [f"The top score went to {'; '.join(leaders)}."]
