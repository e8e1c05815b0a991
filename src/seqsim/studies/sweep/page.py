"""A sweep in words, tables and charts."""

from dataclasses import replace
from functools import partial

import numpy as np
from matplotlib.colors import CenteredNorm, Normalize
from matplotlib.figure import Figure

from seqsim.report.charts import style
from seqsim.report.charts.style import dot_chart
from seqsim.report.formats import decimals_for, interval, share_cells, short_names
from seqsim.report.page import (
    Block,
    Bullets,
    Chart,
    Fold,
    Note,
    Page,
    Paragraph,
    Section,
    TextTable,
)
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
_MANY_DRAWS = 0.02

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

_SCORES = "A score is a share of the points. Brackets hold 95% intervals."
_METHOD = (
    "Every value has the same seed, so a deal is the same shuffle wherever the deck is the same.",
    "The deal, not the game, is the unit of every interval.",
    "The strongest entrant is picked after the games, so its interval is widened for the number "
    "of entrants that it was picked from.",
    "A measure is said to change only if two of its intervals stay apart when all are widened "
    "for the number of values.",
)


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
    if not (extremes := findings.clear_extremes(measure)):
        return f"These games show no clear change in {_subject(findings, measure)}", []
    if measure == "score" and findings.by_fairness:
        fairest, _ = findings.by_fairness[0]
        return f"The games come nearest to even with {findings.label(fairest)}", [fairest]
    least, most = (findings.label(row, measure) for row in extremes)
    better = f"{findings.shown(findings.varied_entrant)} scores more"
    return f"{_COMPARISONS.get(measure, better)} with {most} than with {least}", list(extremes)


def sweep_sentences(findings: SweepFindings) -> list[str]:
    """What the rule changes, then in one sentence what it does not."""
    measures = list(filter(findings.having, MEASURES))
    if findings.varied_entrant:  # The other measures are beside the point.
        measures = measures[:1]
    is_ever_drawn = any(row.measures["draw_share"].value for row in findings.rows)
    sentences, steady = [*_fairest(findings), *_best(findings), *_idle_keys(findings, measures)], []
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


def scores_table(findings: SweepFindings) -> TextTable:
    """The score of the entrant that is varied, and in a small field those of the others."""
    varied, everyone = findings.varied_entrant or "", findings.rows[0].scores
    names = [varied, *(name for name in everyone if name != varied)]
    names = names if len(names) <= _MOST_SCORES_SHOWN else names[:1]
    rows = [
        [*_cells(row), *(interval(row.scores[it]) if it in row.scores else _ABSENT for it in names)]
        for row in findings.rows
    ]
    return _table(findings, [findings.shown(name) for name in names], rows)


def lengths_table(findings: SweepFindings) -> TextTable:
    """The mean turns and the draws under each value."""
    rows = [_cells(row, "mean_turns", "draw_share") for row in findings.rows]
    return _table(findings, ["Mean turns", "Draws"], rows)


def advantage_table(findings: SweepFindings) -> TextTable:
    """The first mover and, unless it was self-play, the strongest entrant."""
    headers = ["First mover"]
    if not findings.having("edge"):
        return _table(
            findings, headers, [_cells(row, "first_mover_advantage") for row in findings.rows]
        )
    rows = [
        [*_cells(row, "first_mover_advantage", "edge"), _strongest_cell(findings, row)]
        for row in findings.rows
    ]
    table = _table(findings, [*headers, "Strongest's edge", "Strongest"], rows)
    return replace(table, left=[*table.left, len(table.headers) - 1])


def _strongest_cell(findings: SweepFindings, row: SweepRow) -> str:
    return "too close" if row.tied_with else findings.shown(row.strongest) or _ABSENT


def _table(findings: SweepFindings, headers: list[str], rows: list[list[str]]) -> TextTable:
    return TextTable([*findings.shown_keys, *headers], rows, left=range(len(findings.keys)))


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
        return (
            f"{value}{_UNIT_WORDS.get(measure, '')} ({bounds}) with {findings.label(row, measure)}"
        )

    subject = _subject(findings, measure).removeprefix("the ")
    return f"The {subject} goes from {told(extremes[0])} to {told(extremes[1])}."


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
    if close := [other for other, its_gap in others if its_gap.low <= gap.high]:
        sentences = [
            f"{_level(findings, [row, *close], 'fairest')} With {findings.label(row)}, {result}."
        ]
    else:
        sentences = [f"The fairest is {findings.label(row)}: {result}, {even}."]
    if (draws := row.measures["draw_share"]).value >= _MANY_DRAWS:
        sentences[0] += (
            f" But {interval(draws)} of those games are drawn, and a draw counts as even."
        )
    return sentences


def _best(findings: SweepFindings) -> list[str]:
    if not findings.by_score:
        return []
    best, *others = findings.by_score
    score = f"{findings.shown(findings.varied_entrant)} scores {interval(best.measures['score'])}"
    if close := [other for other in others if not best.differs_from(other, "score")]:
        return [f"{_level(findings, [best, *close], 'best')} With {findings.label(best)}, {score}."]
    return [f"The best is {findings.label(best)}: {score}."]


def _level(findings: SweepFindings, rows: list[SweepRow], quality: str) -> str:
    if len(rows) == len(findings.rows):
        return f"These games cannot tell which value is {quality}."
    named = [findings.label(row) for row in rows[:_MOST_RIVALS_NAMED]]
    more = [counted(len(rows) - len(named), "other")] if len(rows) > len(named) else []
    level = "; ".join(named + more)
    return f"The {quality} is one of these, which the games cannot tell apart: {level}."


def _idle_keys(findings: SweepFindings, measures: list[Measure]) -> list[str]:
    moving = {key for measure in measures for key in findings.keys_that_move(measure)}
    shown = dict(zip(findings.keys, findings.shown_keys, strict=True))
    matter, idle = ([shown[key] for key in shown if (key in moving) == it] for it in (True, False))
    if not (matter and idle):
        return []
    verb = "matters" if len(matter) == 1 else "matter"
    return [
        f"{listed(matter)} {verb}, and these games show no clear effect of {listed(idle, 'or')}."
    ]


def _leaders(findings: SweepFindings) -> list[str]:
    rows = [row for row in findings.rows if row.contenders > 1]
    led: dict[str, list[str]] = {}
    for row in rows:
        if not row.tied_with:
            led.setdefault(findings.shown(row.strongest), []).append(row.value)
    if not led:
        level = {findings.shown(it) for row in rows for it in (row.strongest, *row.tied_with)}
        who = listed(sorted(level)) if len(level) <= _MOST_RIVALS_NAMED else "the best entrants"
        return [f"These games cannot tell {who} apart under any value."] if rows else []
    if len(led[min(led)]) == len(rows):
        return [f"{min(led)} is clearly strongest under every value."]
    where = (
        f"{name} under {len(values)} of the combinations"
        if len(findings.keys) > 1
        else f"{name} with {findings.key}={listed(values, 'or')}"
        for name, values in led.items()
    )
    rest = " Elsewhere it is too close to call." * (sum(map(len, led.values())) < len(rows))
    return [f"The strongest is {'; '.join(where)}.{rest}"]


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
    title, named = chart_finding(findings, measure)
    scale = 100 if measure in _OVER_EVEN else 1
    labels = [findings.label(row) for row in rows]
    note = f"{sweep_heading(findings)}. Lines are 95% intervals."
    leaders = short_names([_strongest_cell(findings, row) for row in rows], _NAME_WIDTH)
    if measure == "edge" and len(set(leaders)) > 1:
        labels = [f"{label}, {leader}" for label, leader in zip(labels, leaders, strict=True)]
    elif measure == "edge" and not rows[0].tied_with:
        note += f" The entrant is {findings.shown(rows[0].strongest)} throughout."
    return dot_chart(
        labels,
        [row.measures[measure].times(scale) for row in rows],
        title=title,
        accents=[rows.index(row) for row in named],
        note=note,
        unit=_UNITS[measure],
        reference=_even(findings, measure),
        describe=lambda estimate: cell(measure, estimate.times(1 / scale)),
        percentages=measure in ("draw_share", "score"),
    )


@style.chart_style()
def _heat_map(findings: SweepFindings, measure: Measure) -> Figure:
    """The last key runs across, and the others down."""

    def place(row: SweepRow) -> tuple[str, str]:
        *earlier, last = row.settings.values()
        return ", ".join(earlier), last

    down, across = (list(dict.fromkeys(each)) for each in zip(*map(place, findings.rows)))  # noqa: B905
    title, named = chart_finding(findings, measure)
    figure, axes = style.new_chart(
        title,
        f"{_UNITS[measure]}. {sweep_heading(findings)}. Brackets hold 95% intervals.",
        height=_LABELS_HEIGHT + _CELL_HEIGHT * len(down),
        width=max(style.WIDTH, _LABELS_WIDTH + _CELL_WIDTH * len(across)),
    )
    values = np.full((len(down), len(across)), np.nan)
    for row in findings.having(measure):
        y, x = down.index(place(row)[0]), across.index(place(row)[1])
        values[y, x] = row.measures[measure].value
        shown, bounds = figures(measure, row.measures[measure])
        if row in named:
            style.outline(axes, y, x)
        axes.text(x + 0.5, y + 0.46, shown, ha="center", va="bottom", size=11)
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


def sweep_page(findings: SweepFindings) -> Page:
    """The whole report."""
    return Page(
        title=f"What changes with {listed(findings.shown_keys)}",
        subtitle=f"{sweep_heading(findings)}. {sweep_setup(findings)}",
        lead=sweep_sentences(findings) + findings.cautions,
        sections=[_results(findings), _method(findings)],
    )


def sweep_screen(findings: SweepFindings) -> Page:
    """The two tables and the findings, for the terminal."""
    blocks: list[Block] = [lengths_table(findings)]
    if findings.varied_entrant:
        blocks = [scores_table(findings), *blocks, Note(_SCORES)]
    else:
        blocks += [advantage_table(findings), Note(units(findings))]
    sections = [Section(sweep_heading(findings), blocks)]
    return replace(sweep_page(findings), subtitle=sweep_setup(findings), sections=sections)


def _results(findings: SweepFindings) -> Section:
    """A measure's chart is in sight only if it has something to show."""
    measures = list(filter(findings.having, MEASURES))
    telling = [measure for measure in measures if findings.clear_extremes(measure)]
    telling = telling if telling and not findings.varied_entrant else measures[:1]
    blocks: list[Block] = [_chart(findings, measure) for measure in telling]
    if others := [_chart(findings, measure) for measure in measures if measure not in telling]:
        blocks.append(Fold("The other measures", others))
    tables: list[Block] = [
        lengths_table(findings),
        advantage_table(findings),
        Note(units(findings)),
    ]
    scores: list[Block] = [scores_table(findings), Note(_SCORES)] if findings.varied_entrant else []
    return Section("Value by value", [*blocks, Fold("The figures as tables", [*scores, *tables])])


def _chart(findings: SweepFindings, measure: Measure) -> Chart:
    draw = partial(sweep_chart, findings, measure)
    return Chart(measure.replace("_", "-"), draw, "The tables have the figures.")


def _method(findings: SweepFindings) -> Section:
    rows = []
    for row in findings.rows:
        entrants, games = (
            listed(map(findings.shown, row.plan.names)),
            counted(row.plan.games, "game"),
        )
        rows.append([row.value, row.run, row.plan.setup.describe(), entrants, games])
    runs = TextTable(
        [listed(findings.shown_keys), "Folder", "Setting", "Entrants", "Played"],
        rows,
        left=range(4),
    )
    folders = Paragraph("Each value is an ordinary run, which replay and report can open.")
    return Section(
        "Method",
        [Fold("How values are compared", [Bullets(_METHOD)]), Fold("The runs", [folders, runs])],
    )
