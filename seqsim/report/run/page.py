"""The report of one run: its findings, then every section that applies to its game."""

from seqsim.report.page import Block, Bullets, Code, Page, Paragraph, Section
from seqsim.report.run import field_sections, game_sections
from seqsim.report.run.analysis import RunAnalysis
from seqsim.report.run.findings import findings, unfinished_finding
from seqsim.report.run.odds_sections import odds_sections
from seqsim.report.run.reproduction import reproduction_section
from seqsim.report.run.results_text import games_on_deals
from seqsim.runs.store import file_name
from seqsim.shell import command
from seqsim.tournament.planning import notices
from seqsim.wording import counted

_MOST_FILES_NAMED = 20


def run_page(analysis: RunAnalysis, games: Section | None = None) -> Page:
    """The whole report."""
    plan, results = analysis.plan, analysis.results
    warnings = notices(plan)
    sections = [
        unfinished_section(analysis),
        Section("Before you read on", [Bullets(warnings)]) if warnings else None,
        field_sections.standings_section(analysis),
        field_sections.forfeits_section(analysis),
        field_sections.pairings_section(analysis),
        games,
        game_sections.turn_order_section(analysis),
        game_sections.lengths_section(analysis),
        game_sections.luck_section(analysis),
        game_sections.board_section(analysis),
        *odds_sections(plan.rules, plan.players, plan.sides),
        reproduction_section(plan),
    ]
    kind = "gauntlet" if plan.against else "tournament" if len(plan.entrants) > 1 else "self-play"
    return Page(
        title=f"{plan.game.title} {kind}{' (unfinished)' if analysis.missing else ''}",
        subtitle=f"{games_on_deals(results)}. {plan.setup.describe()} "
        "Ranges in brackets are 95% intervals.",
        lead=findings(analysis),
        sections=[section for section in sections if section],
    )


def unfinished_section(analysis: RunAnalysis) -> Section | None:
    """What is missing, and how to play it."""
    if not analysis.missing:
        return None
    blocks: list[Block] = [
        Paragraph(unfinished_finding(analysis)),
        Bullets(missing_files(analysis.missing)),
        Paragraph("To play the rest, with the run's folder for RUN:"),
        Code(command("resume", "RUN")),
    ]
    return Section("What is missing", blocks)


def missing_files(missing: list[range]) -> list[str]:
    """A sentence for each gap in a run's deals, with the file that would start it."""
    sentences = [
        f"games/{file_name(gap.start)} is missing: deals {gap.start:,} to {gap[-1]:,}."
        for gap in missing[:_MOST_FILES_NAMED]
    ]
    if more := len(missing) - len(sentences):
        sentences.append(f"And {counted(more, 'more gap')}.")
    return sentences
