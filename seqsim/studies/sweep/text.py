"""A sweep's sentences and tables."""

from dataclasses import replace

from seqsim.report.formats import decimals_for, interval, share_cells
from seqsim.report.page import Table
from seqsim.stats.intervals import Interval
from seqsim.studies.sweep.findings import MEASURES, Measure, SweepFindings, SweepRow
from seqsim.wording import counted, listed

_SUBJECTS: dict[Measure, str] = {
    "mean_turns": "the mean length of a game",
    "draw_share": "the share of draws",
    "first_mover_advantage": "the first mover's advantage",
    "edge": "the strongest entrant's edge",
}
# The games may not tell an extreme from its neighbours, so a title only compares the two.
_COMPARISONS: dict[Measure, str] = {
    "mean_turns": "Games are longer",
    "draw_share": "Draws are commoner",
    "first_mover_advantage": "Moving first is worth more",
    "edge": "The strongest entrant does better",
}
_UNIT_WORDS: dict[Measure, str] = {
    "mean_turns": " turns",
    "first_mover_advantage": " points",
    "edge": " points",
}
_ABSENT = "–"
_MOST_SCORES_SHOWN = 3
_MOST_RIVALS_NAMED = 3


def cell(measure: Measure, estimate: Interval) -> str:
    """'47.1 (46.9–47.3)', '0.1% (0.0–0.2%)' or '+3.0 (+2.7 to +3.3)'."""
    return "{} ({})".format(*figures(measure, estimate))


def units(findings: SweepFindings) -> str:
    """How to read the table of advantages."""
    what = "and the edge are" if findings.having("edge") else "is"
    return (
        f"The first mover's advantage {what} in percentage points above an even share, which is "
        "50% with two sides and 33.3% with three. Brackets hold 95% intervals."
    )


def chart_finding(findings: SweepFindings, measure: Measure) -> tuple[str, list[SweepRow]]:
    """The title of a measure's chart, and the rows that it is about."""
    if measure == "score" and findings.by_fairness:
        fairest, _ = findings.by_fairness[0]
        return f"The games come nearest to even with {findings.label(fairest)}", [fairest]
    if extremes := findings.clear_extremes(measure):
        least, most = map(findings.label, extremes)
        return f"{_COMPARISONS[measure]} with {most} than with {least}", list(extremes)
    return f"These games show no clear change in {_subject(findings, measure)}", []


def sweep_sentences(findings: SweepFindings) -> list[str]:
    """What the rule changes, then in one sentence what it does not."""
    measures = list(filter(findings.having, MEASURES))
    if findings.varied_entrant:  # The other measures are beside the point.
        measures = measures[:1]
    is_ever_drawn = any(row.measures["draw_share"].value for row in findings.rows)
    sentences, steady = _fairest(findings), []
    for measure in measures:
        if extremes := findings.clear_extremes(measure):
            sentences.append(_trend(findings, measure, extremes))
        elif measure != "draw_share" or is_ever_drawn:
            steady.append(_subject(findings, measure))
    if steady:
        sentences.append(f"These games show no clear change in {listed(steady, 'or')}.")
    if "draw_share" in measures and not is_ever_drawn:
        sentences.append("No game was drawn under any value.")
    return sentences if findings.varied_entrant else sentences + _leaders(findings)


def sweep_heading(findings: SweepFindings) -> str:
    """What was played."""
    games = counted(sum(row.plan.games for row in findings.rows), "game")
    what = "combinations" if len(findings.keys) > 1 else "values"
    return f"{games} under {len(findings.rows)} {what} of {listed(findings.shown_keys)}"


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


def scores_table(findings: SweepFindings) -> Table:
    """The score of the entrant that is varied, and in a small field those of the others."""
    varied, everyone = findings.varied_entrant or "", findings.rows[0].scores
    names = [varied, *(name for name in everyone if name != varied)]
    names = names if len(names) <= _MOST_SCORES_SHOWN else names[:1]
    rows = [
        [*_cells(row), *(interval(row.scores[it]) if it in row.scores else _ABSENT for it in names)]
        for row in findings.rows
    ]
    return _table(findings, [findings.shown(name) for name in names], rows)


def lengths_table(findings: SweepFindings) -> Table:
    """The mean turns and the draws under each value."""
    rows = [_cells(row, "mean_turns", "draw_share") for row in findings.rows]
    return _table(findings, ["Mean turns", "Draws"], rows)


def advantage_table(findings: SweepFindings) -> Table:
    """The first mover and, unless it was self-play, the strongest entrant."""
    headers = ["First mover"]
    if not findings.having("edge"):
        return _table(
            findings, headers, [_cells(row, "first_mover_advantage") for row in findings.rows]
        )
    rows = [
        [*_cells(row, "first_mover_advantage", "edge"), findings.shown(row.strongest) or _ABSENT]
        for row in findings.rows
    ]
    table = _table(findings, [*headers, "Strongest's edge", "Strongest"], rows)
    return replace(table, left=[*table.left, len(table.headers) - 1])


def _table(findings: SweepFindings, headers: list[str], rows: list[list[str]]) -> Table:
    return Table([*findings.shown_keys, *headers], rows, left=range(len(findings.keys)))


def _cells(row: SweepRow, *measures: Measure) -> list[str]:
    known = {measure: cell(measure, estimate) for measure, estimate in row.measures.items()}
    return [*row.settings.values(), *(known.get(measure, _ABSENT) for measure in measures)]


def figures(measure: Measure, estimate: Interval) -> tuple[str, str]:
    """The value and its bounds."""
    value, low, high = estimate
    if measure in ("draw_share", "score"):
        return share_cells(estimate)
    if measure == "mean_turns":
        decimals = 1 if high - low >= 0.1 else 2
        return f"{value:.1f}", f"{low:.{decimals}f}–{high:.{decimals}f}"
    decimals = decimals_for(estimate)
    return f"{100 * value:+z.1f}", f"{100 * low:+.{decimals}f} to {100 * high:+.{decimals}f}"


def _subject(findings: SweepFindings, measure: Measure) -> str:
    return _SUBJECTS.get(measure, f"the score of {findings.shown(findings.varied_entrant)}")


def _trend(findings: SweepFindings, measure: Measure, extremes: tuple[SweepRow, SweepRow]) -> str:
    def told(row: SweepRow) -> str:
        value, bounds = figures(measure, row.measures[measure])
        return f"{value}{_UNIT_WORDS.get(measure, '')} ({bounds}) with {findings.label(row)}"

    subject = _subject(findings, measure).removeprefix("the ")
    return f"The {subject} runs from {told(extremes[0])} to {told(extremes[1])}."


def _fairest(findings: SweepFindings) -> list[str]:
    if not findings.by_fairness:
        return []
    (row, gap), *others = findings.by_fairness
    if "score" in row.measures:
        result = (
            f"{findings.shown(findings.varied_entrant)} scores {interval(row.measures['score'])}"
        )
    else:
        result = f"the sides score {listed(map(interval, row.by_turn))} in turn order"
    even = "which could be even" if gap.low == 0 else "which is still not even"
    sentences = [f"The fairest is {findings.label(row)}: {result}, {even}."]
    if close := [findings.label(other) for other, its_gap in others if its_gap.low <= gap.high]:
        rivals = "; ".join(close) if len(close) <= _MOST_RIVALS_NAMED else f"{len(close)} others"
        sentences.append(f"These games cannot rule out that another is as fair: {rivals}.")
    return sentences


def _leaders(findings: SweepFindings) -> list[str]:
    led: dict[str, list[str]] = {}
    for row in findings.rows:
        for name in row.leaders:
            led.setdefault(findings.shown(name), []).append(row.value)
    if not any(row.contenders > 1 for row in findings.rows):
        return []
    if len(led) == 1:
        return [f"{min(led)} scored most under every value."]
    if len(findings.keys) > 1:
        counts = (f"{name} under {len(values)}" for name, values in led.items())
        return [f"The top score went to {listed(counts)} of the combinations."]
    leaders = (f"{name} with {findings.key}={listed(values, 'or')}" for name, values in led.items())
    return [f"The top score went to {'; '.join(leaders)}."]
