"""A sweep's report, with its charts and its method, and its screen."""

from dataclasses import replace
from functools import partial

from seqsim.report.page import Block, Bullets, Chart, Fold, Note, Page, Paragraph, Section, Table
from seqsim.studies.sweep import text
from seqsim.studies.sweep.charts import sweep_chart
from seqsim.studies.sweep.findings import MEASURES, Measure, SweepFindings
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
        sections=[_results(findings), _method(findings)],
    )


def sweep_screen(findings: SweepFindings) -> Page:
    """The two tables and the findings, for the terminal."""
    blocks: list[Block] = [text.lengths_table(findings)]
    if findings.varied_entrant:
        blocks = [text.scores_table(findings), *blocks, Note(_SCORES)]
    else:
        blocks += [text.advantage_table(findings), Note(text.units(findings))]
    sections = [Section(text.sweep_heading(findings), blocks)]
    return replace(sweep_page(findings), subtitle=text.sweep_setup(findings), sections=sections)


def _results(findings: SweepFindings) -> Section:
    """A measure's chart is in sight only if it has something to show."""
    measures = list(filter(findings.having, MEASURES))
    telling = [measure for measure in measures if findings.clear_extremes(measure)]
    telling = telling if telling and not findings.varied_entrant else measures[:1]
    blocks: list[Block] = [_chart(findings, measure) for measure in telling]
    if others := [_chart(findings, measure) for measure in measures if measure not in telling]:
        blocks.append(Fold("The other measures", others))
    tables: list[Block] = [
        text.lengths_table(findings),
        text.advantage_table(findings),
        Note(text.units(findings)),
    ]
    scores: list[Block] = (
        [text.scores_table(findings), Note(_SCORES)] if findings.varied_entrant else []
    )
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
    runs = Table([findings.key, "Folder", "Setting", "Entrants", "Played"], rows, left=range(4))
    folders = Paragraph("Each value is an ordinary run, which replay and report can open.")
    return Section(
        "Method",
        [Fold("How values are compared", [Bullets(_METHOD)]), Fold("The runs", [folders, runs])],
    )
