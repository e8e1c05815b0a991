"""The report on the tips, with their chart and their exact readings, and their screen."""

from dataclasses import replace
from functools import partial

from matplotlib.figure import Figure

from seqsim.report.charts.scores import changes_chart
from seqsim.report.charts.style import PALETTE
from seqsim.report.page import Bullets, Chart, Definitions, Note, Page, Paragraph, Section
from seqsim.studies.tips.findings import TipEffect, TipsFindings
from seqsim.studies.tips.plan import Player
from seqsim.studies.tips.readings import TIPS
from seqsim.studies.tips.text import QUESTIONS, effect_definition, effects_table, tips_sentences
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


def tips_screen(findings: TipsFindings) -> Page:
    """The readings, then the effects and the findings, for the terminal."""
    sections = []
    for tip in filter(findings.on, TIPS):
        rows = [
            (each.trial.player, each.trial.name, each.trial.reading) for each in findings.on(tip)
        ]
        readings = Definitions(("Player", "Reading", "Meaning"), rows, left=range(3))
        sections.append(Section(f"Tip {tip}: {TIPS[tip]}", [readings]))
    beginner, expert = effects_table(findings.of("beginner")), effects_table(findings.of("expert"))
    sections += [
        Section(QUESTIONS["beginner"], [beginner]),
        Section(QUESTIONS["expert"], [expert, Note(effect_definition(findings))]),
    ]
    return replace(tips_page(findings), subtitle=findings.setup.describe(), sections=sections)


def tips_sections(findings: TipsFindings, *, name_folders: bool = True) -> list[Section]:
    """The chart, the tables and the readings. `name_folders` says where each run is kept."""
    description = "The effect of each tip with its interval, as in the tables below."
    chart = Chart("tips", partial(tips_chart, findings), description)
    by_player = [
        Section(question, [Paragraph(_PLAYERS[player]), effects_table(findings.of(player))])
        for player, question in QUESTIONS.items()
    ]
    return [
        Section("The tips at a glance", [chart, Paragraph(effect_definition(findings))]),
        *by_player,
        _readings_section(findings, name_folders),
    ]


def tips_chart(findings: TipsFindings) -> Figure:
    """Every effect with its interval, tip by tip."""
    effects = findings.effects
    labels = [f"{each.trial.tip}. {each.trial.name}, {each.trial.player}" for each in effects]
    return changes_chart(
        {label: each.effect for label, each in zip(labels, effects, strict=True)},
        title="What each tip is worth",
        note=f"To a beginner (blue) and to an expert (orange); {counted(findings.games, 'game')}. "
        "Lines are intervals that hold all together at 95%. Left of the dashes, a tip hurts.",
        unit="Percentage points of score",
        colours=[_COLOURS[each.trial.player] for each in effects],
    )


def _readings_section(findings: TipsFindings, name_folders: bool) -> Section:
    blocks: list[Paragraph | Bullets] = [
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
