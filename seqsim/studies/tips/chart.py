"""The tips as a hand of cards: one for each tip, with a bar for each of its readings."""

import textwrap
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from seqsim.report.charts import style
from seqsim.studies.tips.findings import TipEffect, TipsFindings
from seqsim.studies.tips.readings import TIPS
from seqsim.studies.tips.text import as_clause, helpful, someone
from seqsim.wording import counted

_ACROSS = 2
_LINE_HEIGHT = 0.18  # Inches. A card is laid out in lines.
_PADDING, _BAR_LINES = 0.4, 1.2
_HEADING_WIDTH, _LABEL_WIDTH = 26, 30  # Characters.
_ROOM_FOR_FIGURE = 0.45  # As a share of the span of the effects.
_LEFT = 0.04  # Of a card's width.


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
        "hold together at 95%; ~ marks an effect too small to tell.",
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
        figure = f"{'' if each.effect.excludes(0) else '~ '}{100 * each.effect.value:+z.1f}"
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
