"""The tips in words, tables and a chart."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import permutations
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from seqsim.report.charts import style
from seqsim.report.formats import percent, points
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
    TextTable,
    Tone,
)
from seqsim.studies.tips.findings import TipEffect, TipsFindings, Verdict
from seqsim.studies.tips.readings import TIPS, Player
from seqsim.wording import counted, listed

QUESTIONS: dict[Player, str] = {
    "beginner": "What each tip adds to a beginner",
    "expert": "What each tip is worth to an expert",
}
_TONES: dict[Verdict, Tone] = {"helps": "good", "hurts": "bad", "too small to tell": "plain"}

_ACROSS = 2
_LINE_HEIGHT = 0.18  # Inches. A card is laid out in lines.
_PADDING, _BAR_LINES = 0.4, 1.2
_HEADING_WIDTH, _LABEL_WIDTH = 26, 30  # Characters.
_ROOM_FOR_FIGURE = 0.45  # As a share of the span of the effects.
_LEFT = 0.04  # Of a card's width.

_PLAYERS: dict[Player, str] = {
    "beginner": "The beginner adds to its longest line, takes any win, and knows none of the tips. "
    "Each row gives it one.",
    "expert": "The expert weighs every line with the cards in its hand, and follows each tip where "
    "it judges that it pays. Each row is what it loses when one is taken away.",
}


def effects_table(effects: Sequence[TipEffect]) -> TextTable:
    """Each reading's effect, and the verdict on it."""
    rows = [[each.trial.name, *points(each.effect), _verdict(each)] for each in effects]
    tones = {(row, 3): _TONES[each.verdict] for row, each in enumerate(effects)}
    return TextTable(("Reading", "Effect", "95% interval", "Verdict"), rows, (0, 3), tones)


def _verdict(each: TipEffect) -> str:
    return each.verdict + (f" ({counted(each.forfeited, 'forfeit')})" if each.forfeited else "")


def effect_definition(findings: TipsFindings) -> str:
    """What the numbers mean."""
    sides = findings.setup.sides
    others = "another" if sides == 2 else f"{sides - 1} others"
    games = counted(min(each.games for each in findings.effects), "game")
    return (
        f"Effects are percentage points of score, where equals get {percent(1 / sides)}. A "
        f"beginner's is what one side gains by a tip against {others} without it. An "
        f"expert's is what one side loses without the tip against {others} with it. Each rests "
        f"on {games}, with every deal played from every seat. The {len(findings.effects)} "
        "intervals hold all together at 95%."
    )


def tips_sentences(findings: TipsFindings) -> list[str]:
    """The tips that help, those that do harm, and those that cannot apply."""
    sentences = [_advice(findings, player) for player in QUESTIONS] + pitfalls(findings)
    measured = {each.trial.tip for each in findings.effects}
    clear = {each.trial.tip for each in findings.effects if each.effect.excludes(0)}
    if unclear := [as_clause(TIPS[tip]) for tip in sorted(measured - clear)]:
        sentences.append(f"These games cannot tell whether it pays to {listed(unclear, 'or')}.")
    return sentences + [
        f"The tip to {as_clause(TIPS[tip])} cannot apply, so was not measured: {reason}."
        for tip, reason in findings.skipped.items()
    ]


def pitfalls(findings: TipsFindings) -> list[str]:
    """The readings that hurt, then the others that are clearly worse than one of the same tip."""
    sentences = []
    for player in QUESTIONS:
        if harmful := [each for each in findings.of(player) if each.verdict == "hurts"]:
            habits = (f"to {_habit(each)}, by {_size(each)}" for each in harmful)
            sentences.append(f"It hurts {someone(player)} {', and '.join(habits)}.")
    return sentences + [
        f"{someone(worse.trial.player).capitalize()} does clearly worse to {_habit(worse)} than "
        f"to {_habit(better)}."
        for tip in TIPS
        for worse, better in permutations(findings.on(tip), 2)
        if (worse.trial.player, worse.control) == (better.trial.player, better.control)
        and worse.effect.high < better.effect.low
        and worse.verdict != "hurts"
    ]


def helpful(findings: TipsFindings, player: Player) -> list[TipEffect]:
    """The readings that clearly help a player, from the largest effect down."""
    effects = [each for each in findings.of(player) if each.verdict == "helps"]
    return sorted(effects, key=lambda each: -each.effect.value)


def someone(player: Player) -> str:
    """'a beginner' or 'an expert'."""
    return "an expert" if player == "expert" else "a beginner"


def as_clause(name: str) -> str:
    """The name of a tip or a reading, for the middle of a sentence."""
    return name[:1].lower() + name[1:]


def _habit(each: TipEffect) -> str:
    return as_clause(each.trial.name)


def _size(each: TipEffect) -> str:
    """'2.9 games in 100 (2.2–3.6)', for an effect that is clear."""
    low, value, high = sorted(abs(100 * bound) for bound in each.effect)
    return f"{value:.1f} games in 100 ({low:.1f}–{high:.1f})"


def _advice(findings: TipsFindings, player: Player) -> str:
    if not helpful(findings, player):
        return f"These games show no tip that clearly helps {someone(player)}."
    best, *others = helpful(findings, player)
    rivals = (each.effect.high for each in findings.of(player) if each is not best)
    most = " best" if best.effect.low > max(rivals, default=0) else ""
    text = f"It paid {someone(player)}{most} to {_habit(best)}, which is worth {_size(best)}."
    if len(others) > 1 and len(others) + 1 == len(findings.of(player)):
        return f"{text} Every other tip helps too."
    return f"{text} It also helps to {listed(map(_habit, others))}." if others else text


@style.chart_style()
def tips_chart(findings: TipsFindings) -> Figure:
    """The best tip comes first, and all share one scale."""
    best = next(iter(helpful(findings, "beginner") or helpful(findings, "expert")), None)
    cards = sorted(
        filter(None, map(findings.on, TIPS)),
        key=lambda card: (best not in card, -max(each.effect.value for each in card)),
    )
    shelves = [cards[first : first + _ACROSS] for first in range(0, len(cards), _ACROSS)]
    lines = [max(map(_lines_on, shelf)) for shelf in shelves]
    games = counted(min(each.games for each in findings.effects), "game")
    figure = style.new_figure(
        _title(best),
        f"Games in 100 gained or lost by each tip, from {games} each. Lines are intervals that "
        "hold together at 95%; ? marks an effect too small to tell.",
        _LINE_HEIGHT * sum(lines),
    )
    grid = figure.add_gridspec(len(shelves), _ACROSS, height_ratios=lines, wspace=0, hspace=0)
    low = min(0, *(each.effect.low for each in findings.effects))
    high = max(0, *(each.effect.high for each in findings.effects))
    span = high - low or 1
    for place, card in enumerate(cards):
        axes = figure.add_subplot(grid[divmod(place, _ACROSS)])
        axes.set_xlim(low - 2 * _LEFT * span, high + _ROOM_FOR_FIGURE * span)
        axes.set_ylim(lines[place // _ACROSS], 0)
        _draw_card(axes, card, best)
    return figure


def _title(best: TipEffect | None) -> str:
    if best is None:
        return "These games show no tip that clearly helps"
    gain = f"{100 * best.effect.value:.1f} games in 100"
    return f"{best.trial.name}: it is worth {gain} to {someone(best.trial.player)}"


def _draw_card(axes: Axes, card: list[TipEffect], best: TipEffect | None) -> None:
    axes.set(xticks=[], yticks=[])
    edge = {"color": style.GOLD, "linewidth": 2} if best in card else {"color": style.NEUTRAL}
    axes.spines[:].set(visible=True, **edge)
    text: dict[str, Any] = {
        "transform": axes.get_yaxis_transform(),
        "va": "center",
        "in_layout": False,
    }

    def write(lines: list[str], top: float, **look: Any) -> float:
        axes.text(_LEFT, top + len(lines) / 2, "\n".join(lines), **text, **look)
        return top + len(lines)

    top = write(_heading(card), _PADDING, weight="bold")
    for each in card:
        middle = write(_label(each, card), top + _PADDING, color=style.MUTED) + _BAR_LINES / 2
        top = middle + _BAR_LINES / 2
        colour = style.SUIT_RED if each.verdict == "hurts" else style.NEUTRAL
        colour = style.GREEN if each is best else colour
        axes.barh(middle, each.effect.value, 0.7, color=colour)
        axes.hlines(middle, each.effect.low, each.effect.high, colors=style.INK, linewidth=1)
        axes.vlines(0, middle - 0.5, middle + 0.5, colors=style.INK, linewidth=1)
        figure = f"{100 * each.effect.value:+z.1f}{'' if each.effect.excludes(0) else '?'}"
        look: dict[str, Any] = (
            {} if colour == style.NEUTRAL else {"color": colour, "weight": "bold"}
        )
        axes.text(1 - _LEFT, middle, figure, ha="right", **text, **look)


def _lines_on(card: list[TipEffect]) -> float:
    readings = sum(_PADDING + len(_label(each, card)) + _BAR_LINES for each in card)
    return len(_heading(card)) + readings + 2 * _PADDING


def _heading(card: list[TipEffect]) -> list[str]:
    return textwrap.wrap(TIPS[card[0].trial.tip], _HEADING_WIDTH)


def _label(each: TipEffect, card: list[TipEffect]) -> list[str]:
    """The reading is named only where a player has several."""
    player = each.trial.player
    readings = sum(other.trial.player == player for other in card)
    reading = f": {as_clause(each.trial.name)}" if readings > 1 else ""
    return textwrap.wrap(player.capitalize() + reading, _LABEL_WIDTH)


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
