"""The report on the tips: a chart of their effects, their tables and their exact readings."""

from matplotlib.figure import Figure

from seqsim.report.charts.scores import dot_chart
from seqsim.report.charts.style import PALETTE
from seqsim.report.page import Block, Bullets, Chart, Page, Paragraph, Section, Table
from seqsim.stats.intervals import Interval
from seqsim.studies.folder import Player
from seqsim.studies.tips.findings import TipEffect, TipsFindings
from seqsim.studies.tips.readings import TIPS
from seqsim.studies.tips.text import (
    HEADERS,
    QUESTIONS,
    TEXT_COLUMNS,
    effect_cells,
    effect_definition,
    points,
    tips_sentences,
)
from seqsim.wording import counted

_PLAYERS: dict[Player, str] = {
    "beginner": "The beginner adds to its longest line, takes any win, and knows none of the tips. "
    "Each row gives it one.",
    "expert": "The expert weighs every line with the cards in its hand, and follows each tip where "
    "it judges that it pays. Each row is what it loses when one is taken away.",
}
_COLOURS: dict[Player, str] = {"beginner": PALETTE[0], "expert": PALETTE[1]}


def tips_page(findings: TipsFindings) -> Page:
    """The whole report."""
    return Page(
        title="What each tip is worth",
        subtitle=f"{counted(findings.games, 'game')}. {findings.setup.describe()}",
        lead=tips_sentences(findings) + findings.cautions,
        sections=tips_sections(findings),
    )


def tips_sections(findings: TipsFindings, *, name_folders: bool = True) -> list[Section]:
    """The chart, the tables and the readings. `name_folders` says where each run is kept."""
    description = "The effect of each tip with its interval, as in the tables below."
    chart = Chart("tips", tips_chart(findings), description)
    return [
        Section("The tips at a glance", [chart, Paragraph(effect_definition(findings))]),
        *(_player_section(findings, player) for player in QUESTIONS),
        _readings_section(findings, name_folders),
    ]


def tips_chart(findings: TipsFindings) -> Figure:
    """Every effect with its interval, tip by tip."""
    effects = findings.effects
    return dot_chart(
        [f"{each.trial.tip}. {each.trial.name}, {each.trial.player}" for each in effects],
        [Interval(*(100 * bound for bound in each.effect)) for each in effects],
        title="What each tip is worth",
        note=f"To a beginner (blue) and to an expert (orange); {counted(findings.games, 'game')}. "
        "Lines are intervals that hold all together at 95%. Left of the dashes, a tip hurts.",
        unit="Percentage points of score",
        colours=[_COLOURS[each.trial.player] for each in effects],
        reference=0,
        describe=lambda shown: "{} ({})".format(*points(Interval(*(at / 100 for at in shown)))),
        percentages=False,
    )


def _player_section(findings: TipsFindings, player: Player) -> Section:
    table = Table(HEADERS, [effect_cells(each) for each in findings.of(player)], TEXT_COLUMNS)
    return Section(QUESTIONS[player], [Paragraph(_PLAYERS[player]), table])


def _readings_section(findings: TipsFindings, name_folders: bool) -> Section:
    blocks: list[Block] = [
        Paragraph("A four is a live line that lacks one chip, whatever the length of a Sequence.")
    ]
    for tip in filter(findings.on, TIPS):
        readings = [_reading(each, name_folders) for each in findings.on(tip)]
        blocks += [Paragraph(f"Tip {tip}: {TIPS[tip]}."), Bullets(readings)]
    return Section("The exact readings", blocks)


def _reading(each: TipEffect, name_folder: bool) -> str:
    folder = f", in {each.trial.run}" if name_folder else ""
    return (
        f"{each.trial.name} ({each.trial.player}). {each.trial.reading} "
        f"Played as {each.follower} against {each.control}{folder}."
    )
