"""The report on the tips, with their chart and their exact readings, and their screen."""

from dataclasses import replace
from functools import partial

from seqsim.report.page import (
    Block,
    Bullets,
    Chart,
    Definitions,
    Fold,
    Note,
    Page,
    Paragraph,
    Section,
)
from seqsim.studies.tips.chart import tips_chart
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


def tips_page(findings: TipsFindings) -> Page:
    """The whole report."""
    return Page(
        title="What each tip is worth",
        subtitle=f"{counted(findings.games, 'game')}. {findings.setup.describe()}",
        lead=tips_sentences(findings) + findings.cautions,
        sections=_sections(findings),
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


def _sections(findings: TipsFindings) -> list[Section]:
    chart = Chart("tips", partial(tips_chart, findings), "The effects, as in the tables below.")
    tables = [
        Fold(question, [Paragraph(_PLAYERS[player]), effects_table(findings.of(player))])
        for player, question in QUESTIONS.items()
    ]
    method = Fold("How an effect is measured", [Paragraph(effect_definition(findings))])
    return [
        Section("The tips at a glance", [chart, *tables]),
        Section("Method", [method, _readings(findings)]),
    ]


def _readings(findings: TipsFindings) -> Fold:
    blocks: list[Block] = [
        Paragraph("A four is a live line that lacks one chip, whatever the length of a Sequence.")
    ]
    for tip in filter(findings.on, TIPS):
        readings = [_reading(each) for each in findings.on(tip)]
        blocks += [Paragraph(f"Tip {tip}: {TIPS[tip]}."), Bullets(readings)]
    return Fold("The exact readings", blocks)


def _reading(each: TipEffect) -> str:
    return (
        f"{each.trial.name} ({each.trial.player}). {each.trial.reading} "
        f"Played as {each.follower} against {each.control}, in {each.trial.run}."
    )
