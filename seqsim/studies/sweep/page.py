"""A sweep's report, with its charts and its method, and its screen."""

from dataclasses import replace
from functools import partial

from matplotlib.figure import Figure

from seqsim.report.charts.scores import dot_chart
from seqsim.report.formats import short_names
from seqsim.report.page import Block, Bullets, Chart, Note, Page, Paragraph, Section, Table
from seqsim.studies.sweep import text
from seqsim.studies.sweep.findings import Measure, SweepFindings
from seqsim.wording import counted, listed

_NAME_WIDTH = 30
_AXES: dict[Measure, str] = {
    "mean_turns": "Turns in a game, by all players together",
    "draw_share": "Share of games that reached the turn limit",
    "first_mover_advantage": "Percentage points above an even share",
    "edge": "Percentage points above an even share",
}
_METHOD = (
    "Every value has the same seed, so a deal is the same shuffle wherever the deck is the same.",
    "The deal, not the game, is the unit of every interval.",
    "The strongest entrant is picked after the games, so its interval is widened for the number "
    "of entrants that it was picked from.",
    "A measure is said to change only if two of its intervals stay apart when all are widened "
    "for the number of values.",
)


def sweep_page(findings: SweepFindings) -> Page:
    """The whole report."""
    return Page(
        title=f"What changes with {findings.key}",
        subtitle=f"{text.sweep_heading(findings)}. {text.sweep_setup(findings)}",
        lead=text.sweep_sentences(findings) + findings.cautions,
        sections=[*sweep_sections(findings), _method(findings)],
    )


def sweep_screen(findings: SweepFindings) -> Page:
    """The two tables and the findings, for the terminal."""
    tables = [text.lengths_table(findings), text.advantage_table(findings)]
    sections = [Section(text.sweep_heading(findings), [*tables, Note(text.UNITS)])]
    return replace(sweep_page(findings), subtitle=text.sweep_setup(findings), sections=sections)


def sweep_sections(findings: SweepFindings, prefix: str = "") -> list[Section]:
    """The tables and charts. `prefix` starts the charts' names, for a page of several sweeps."""
    lengths = _charts(findings, prefix, "mean_turns", "draw_share")
    advantages = _charts(findings, prefix, "first_mover_advantage", "edge")
    return [
        Section("Length and draws", [text.lengths_table(findings), *lengths]),
        Section(
            "Who has the advantage", [Note(text.UNITS), text.advantage_table(findings), *advantages]
        ),
    ]


def sweep_chart(findings: SweepFindings, measure: Measure) -> Figure:
    """One measure under each value, with its interval."""
    rows = findings.having(measure)
    is_over_even = measure in ("first_mover_advantage", "edge")
    scale = 100 if is_over_even else 1
    labels = [f"{findings.key}={row.value}" for row in rows]
    note = f"{text.sweep_heading(findings)}. Lines are 95% intervals."
    leaders = short_names([row.strongest or "" for row in rows], _NAME_WIDTH)
    if measure == "edge" and len(set(leaders)) == 1:
        note += f" The entrant is {rows[0].strongest} throughout."
    elif measure == "edge":
        labels = [f"{label}, {leader}" for label, leader in zip(labels, leaders, strict=True)]
    return dot_chart(
        labels,
        [row.measures[measure].times(scale) for row in rows],
        title=text.TITLES[measure],
        note=note,
        unit=_AXES[measure],
        reference=0 if is_over_even else None,
        describe=lambda estimate: text.cell(measure, estimate.times(1 / scale)),
        percentages=measure == "draw_share",
    )


def _charts(findings: SweepFindings, prefix: str, *measures: Measure) -> list[Block]:
    return [
        Chart(
            prefix + measure.replace("_", "-"),
            partial(sweep_chart, findings, measure),
            f"{text.TITLES[measure]} under each value of {findings.key}, as in the table.",
        )
        for measure in measures
        if findings.having(measure)
    ]


def _method(findings: SweepFindings) -> Section:
    rows = []
    for row in findings.rows:
        entrants, games = listed(row.plan.names), counted(row.plan.games, "game")
        rows.append([row.value, row.run, row.plan.setup.describe(), entrants, games])
    runs = Table([findings.key, "Folder", "Setting", "Entrants", "Played"], rows, left=range(4))
    folders = Paragraph("Each value is an ordinary run, which replay and report can open.")
    return Section("Method", [Bullets(_METHOD), folders, runs])
