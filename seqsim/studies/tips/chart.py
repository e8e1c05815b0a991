"""The tips as a hand of cards: one for each tip, with a bar for each of its readings."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from seqsim.report.charts import style
from seqsim.studies.tips.findings import TipEffect, TipsFindings
from seqsim.studies.tips.readings import TIPS
from seqsim.studies.tips.text import as_clause, helpful, someone
from seqsim.wording import counted

_ACROSS = 2
_HEADING_ROWS = 0.75
_ROW_HEIGHT = 0.46  # Inches.
_ROOM_FOR_FIGURE = 0.3  # As a share of the span of the effects.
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
    rows = [_HEADING_ROWS + max(map(len, shelf)) for shelf in shelves]
    games = counted(min(each.games for each in findings.effects), "game")
    figure = style.new_figure(
        _title(best),
        f"Games in 100 gained or lost by each tip, from {games} each. Lines are intervals that "
        "hold together at 95%; ~ marks an effect too small to tell.",
        _ROW_HEIGHT * sum(rows),
    )
    grid = figure.add_gridspec(len(shelves), _ACROSS, height_ratios=rows, wspace=0, hspace=0)
    low = min(0, *(each.effect.low for each in findings.effects))
    high = max(0, *(each.effect.high for each in findings.effects))
    span = high - low or 1
    for place, card in enumerate(cards):
        axes = figure.add_subplot(grid[divmod(place, _ACROSS)])
        axes.set_xlim(low - 2 * _LEFT * span, high + _ROOM_FOR_FIGURE * span)
        axes.set_ylim(rows[place // _ACROSS] - _HEADING_ROWS, -_HEADING_ROWS)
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
    axes.text(_LEFT, -0.38, TIPS[card[0].trial.tip], weight="bold", size=9.5, **text)
    for row, each in enumerate(card):
        colour = style.SUIT_RED if each.verdict == "hurts" else style.NEUTRAL
        colour, middle = style.GREEN if each is best else colour, row + 0.58
        axes.text(_LEFT, row + 0.17, _label(each, card), size=8.5, color=style.MUTED, **text)
        axes.barh(middle, each.effect.value, 0.32, color=colour)
        axes.hlines(middle, each.effect.low, each.effect.high, colors=style.INK, linewidth=1)
        axes.vlines(0, middle - 0.22, middle + 0.22, colors=style.INK, linewidth=1)
        figure = f"{'' if each.effect.excludes(0) else '~ '}{100 * each.effect.value:+z.1f}"
        look: dict[str, Any] = (
            {} if colour == style.NEUTRAL else {"color": colour, "weight": "bold"}
        )
        axes.text(1 - _LEFT, middle, figure, ha="right", **text, **look)


def _label(each: TipEffect, card: list[TipEffect]) -> str:
    """The reading is named only where a player has several."""
    player = each.trial.player
    readings = sum(other.trial.player == player for other in card)
    return player.capitalize() + (f": {as_clause(each.trial.name)}" if readings > 1 else "")
