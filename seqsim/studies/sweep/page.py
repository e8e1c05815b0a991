"""A sweep's report, with its charts and its method, and its screen."""

from dataclasses import replace
from functools import partial

from seqsim.report.page import Block, Bullets, Chart, Note, Page, Paragraph, Section, Table
from seqsim.studies.sweep import text
from seqsim.studies.sweep.charts import sweep_chart
from seqsim.studies.sweep.findings import Measure, SweepFindings
from seqsim.wording import counted, listed

_SCORES = "A score is a share of the points. Brackets hold 95% intervals."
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
        title=f"What changes with {listed(findings.shown_keys)}",
        subtitle=f"{text.sweep_heading(findings)}. {text.sweep_setup(findings)}",
        lead=text.sweep_sentences(findings) + findings.cautions,
        sections=[*sweep_sections(findings), _method(findings)],
    )


def sweep_screen(findings: SweepFindings) -> Page:
    """The two tables and the findings, for the terminal."""
    blocks: list[Block] = [text.lengths_table(findings)]
    if findings.varied_entrant:
        blocks = [text.scores_table(findings), *blocks, Note(_SCORES)]
    else:
        blocks += [text.advantage_table(findings), Note(text.UNITS)]
    sections = [Section(text.sweep_heading(findings), blocks)]
    return replace(sweep_page(findings), subtitle=text.sweep_setup(findings), sections=sections)


def sweep_sections(findings: SweepFindings, prefix: str = "") -> list[Section]:
    """The tables and charts. `prefix` starts the charts' names, for a page of several sweeps."""
    lengths = _charts(findings, prefix, "mean_turns", "draw_share")
    advantages = _charts(findings, prefix, "first_mover_advantage", "edge")
    sections = [
        Section("Length and draws", [text.lengths_table(findings), *lengths]),
        Section(
            "Who has the advantage", [Note(text.UNITS), text.advantage_table(findings), *advantages]
        ),
    ]
    if findings.varied_entrant:
        scores = [Note(_SCORES), text.scores_table(findings), *_charts(findings, prefix, "score")]
        sections.insert(0, Section("Scores", scores))
    return sections


def _charts(findings: SweepFindings, prefix: str, *measures: Measure) -> list[Block]:
    return [
        Chart(
            prefix + measure.replace("_", "-"),
            partial(sweep_chart, findings, measure),
            f"{text.title(findings, measure)} under each value, as in the table.",
        )
        for measure in measures
        if findings.having(measure)
    ]


def _method(findings: SweepFindings) -> Section:
    rows = []
    for row in findings.rows:
        entrants, games = (
            listed(map(findings.shown, row.plan.names)),
            counted(row.plan.games, "game"),
        )
        rows.append([row.value, row.run, row.plan.setup.describe(), entrants, games])
    runs = Table([findings.key, "Folder", "Setting", "Entrants", "Played"], rows, left=range(4))
    folders = Paragraph("Each value is an ordinary run, which replay and report can open.")
    return Section("Method", [Bullets(_METHOD), folders, runs])
