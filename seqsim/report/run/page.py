"""The report of one run: its findings, then every section that applies to its game."""

from dataclasses import replace

from seqsim.report.formats import short_names
from seqsim.report.page import Block, Bullets, Code, Fold, Page, Paragraph, Section
from seqsim.report.run import field_sections, game_sections
from seqsim.report.run.analysis import RunAnalysis
from seqsim.report.run.findings import findings
from seqsim.report.run.odds_sections import odds_fold
from seqsim.report.run.reproduction import reproduction_fold
from seqsim.report.run.results_text import games_on_deals
from seqsim.shell import command
from seqsim.tournament.planning import notices

_MOST_FILES_NAMED = 20
_NAME_WIDTH = 32
_INTERVALS = (
    "A score is a share of the points: a win earns one point, and a draw shares it. The range in "
    "brackets after a figure is its 95% interval, which shows how far other deals might move it. "
    "A difference is called clear only if the intervals rule out chance."
)
_SEATINGS = (
    "Every entrant plays the same deals, and takes every place in the order of play equally often."
)


def run_page(analysis: RunAnalysis, games: Section | None = None) -> Page:
    """The whole report, with a section of `games` to step through if there is one."""
    plan, results = analysis.plan, analysis.results
    warnings, lead = notices(plan), findings(analysis)
    sections = [
        unfinished_section(analysis),
        Section("", [Fold("Before you read on", [Bullets(warnings)])]) if warnings else None,
        field_sections.standings_section(analysis),
        field_sections.pairings_section(analysis),
        field_sections.forfeits_section(analysis),
        games,
        game_sections.turn_order_section(analysis),
        game_sections.lengths_section(analysis),
        game_sections.luck_section(analysis),
        game_sections.board_section(analysis),
        _method_section(analysis),
    ]
    return Page(
        title=f"{_title(analysis)}{' (unfinished)' if analysis.missing else ''}",
        subtitle=f"{games_on_deals(results)}. {plan.setup.describe()}",
        lead=lead,
        sections=[_without(lead, section) for section in sections if section],
    )


def _title(analysis: RunAnalysis) -> str:
    game, names = analysis.plan.game.title, short_names(analysis.results.entrants, _NAME_WIDTH)
    if len(names) <= 2:
        return f"{game}: {names[0]} against {names[1] if names[1:] else 'itself'}"
    return f"{game}: a {'gauntlet' if analysis.plan.against else 'tournament'} of {len(names)}"


def _without(lead: list[str], section: Section) -> Section:
    """A section, less the sentences that the report opened with."""
    said = [Paragraph(sentence) for sentence in lead]
    return replace(section, blocks=[block for block in section.blocks if block not in said])


def _method_section(analysis: RunAnalysis) -> Section:
    plan, results = analysis.plan, analysis.results
    reading: list[Block] = [Paragraph(_INTERVALS)]
    if len(results.entrants) > 1:
        reading.append(Paragraph(_SEATINGS))
    else:
        reading.append(field_sections.scores_chart(results))
    odds = odds_fold(plan.rules, plan.players, plan.sides)
    return Section(
        "Method", [Fold("How to read the figures", reading), odds, reproduction_fold(plan)]
    )


def unfinished_section(analysis: RunAnalysis) -> Section | None:
    """What is missing, and how to play it."""
    if not analysis.missing:
        return None
    blocks: list[Block] = [
        Bullets(analysis.missing),
        Paragraph("To play the rest, with the run's folder for RUN:"),
        Code(command("resume", "RUN")),
    ]
    return Section("What is missing", blocks)
