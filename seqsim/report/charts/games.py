"""Charts of the games themselves, whoever played them: turn order, length, endings and luck."""

import math
from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from seqsim.report.charts.dots import dot_chart
from seqsim.report.charts.style import GREEN, INK, NEUTRAL, as_percent, chart_style, new_chart
from seqsim.report.formats import percent, printable
from seqsim.report.run.results_text import luck_verdict, usual_lengths
from seqsim.stats.intervals import Interval
from seqsim.stats.luck import Luck
from seqsim.stats.results import Results, intervals_in, length_quantile
from seqsim.wording import counted

_PLACES = ("First", "Second", "Third", "Fourth", "Fifth", "Sixth")
_LENGTHS_HEIGHT = 2.5  # Inches.
_MOST_BARS = 60
_SHARE_DRAWN = 0.995  # A few games at the turn limit would squeeze the rest into one bar.
_LONGEST_TAIL = 1.25  # But a tail that ends within this multiple of them is drawn whole.


def turn_order_chart(results: Results) -> Figure:
    """Each side's score, in the order of play."""
    scores = intervals_in(results.turn_order)
    by_place = {f"{place} to move": score for place, score in zip(_PLACES, scores, strict=False)}
    edge = 100 * (results.first_mover.value - results.even)
    title = f"Moving first {'is worth' if edge > 0 else 'costs'} {abs(edge):.1f} games in 100"
    if not results.first_mover.excludes(results.even):
        title = "Moving first makes no clear difference"
    return _sides_chart(by_place, results, title, "Share of the points won", accents=[0])


@chart_style()
def lengths_chart(results: Results) -> Figure:
    """A histogram of the games' turns. At least one game must have been played out."""
    turns, games = (results.lengths[column].to_numpy() for column in ("turns", "games"))
    longest = math.ceil(length_quantile(results.lengths, _SHARE_DRAWN) or 0)
    if turns[-1] <= _LONGEST_TAIL * longest:
        longest = turns[-1]
    # Whole rounds to a bar, or the bars would rise and fall with whose turn it is.
    step = results.sides * math.ceil((longest - turns[0] + 1) / (_MOST_BARS * results.sides))
    edges = np.arange((turns[0] - 1) // step * step, longest + step, step) + 0.5
    bars, _ = np.histogram(turns, edges, weights=games)
    note = f"{_played(results)}; {step} turns to a bar. The dashed line is the median."
    if beyond := int(games.sum() - bars.sum()):
        note += f" Off the chart: {counted(beyond, 'game')} of up to {turns[-1]:,} turns."
    short, long = usual_lengths(results)
    span = f"{short:,} to {long:,} turns" if short < long else counted(short, "turn")
    figure, axes = new_chart(f"Nine games in ten take {span}", note, _LENGTHS_HEIGHT)
    colours = [GREEN if short - step < edge < long else NEUTRAL for edge in edges[:-1]]
    axes.bar(edges[:-1] + step / 2, bars / games.sum(), 0.86 * step, color=colours)
    axes.axvline(results.median_turns or 0, color=INK, linewidth=1, linestyle="--")
    axes.set_xlim(edges[0] - 2 * step, edges[-1] + 2 * step)
    axes.set(xlabel="Turns in a game, counting every player's", ylabel="Share of the games")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(as_percent)
    axes.grid(axis="y")
    return figure


def endings_chart(shares: Mapping[str, Interval], games: int) -> Figure:
    """The share of the games that ended in each of the ways named."""
    commonest = max(shares, key=lambda ending: shares[ending].value)
    return dot_chart(
        list(shares),
        list(shares.values()),
        title=f"{percent(shares[commonest].value)} of the games were {commonest.lower()}",
        note=f"{counted(games, 'game')}. Lines are 95% intervals.",
        unit="Share of the games",
        accents=[list(shares).index(commonest)],
    )


@chart_style()
def luck_chart(luck: Luck, results: Results) -> Figure:
    """A side's score for each count of one kind of luck."""
    caution = "" if luck.is_dealt else " Longer games have higher counts: this is not luck alone."
    scores = {group.label: group.score for group in luck.groups}
    unit = "Share of the points won by such a side"
    title, accents = luck_verdict(luck)
    figure = _sides_chart(scores, results, title, unit, accents, caution)
    figure.axes[0].set_ylabel(printable(luck.title))
    return figure


def _played(results: Results) -> str:
    games = counted(int(results.lengths["games"].sum()), "game")
    return games if results.forfeits.is_empty() else f"{games} that were not forfeited"


def _sides_chart(
    scores: Mapping[str, Interval],
    results: Results,
    title: str,
    unit: str,
    accents: list[int],
    caution: str = "",
) -> Figure:
    return dot_chart(
        list(scores),
        list(scores.values()),
        title=title,
        note=f"{_played(results)}. Lines are 95% intervals; "
        f"an even share is {percent(results.even)} (dashed).{caution}",
        unit=unit,
        accents=accents,
        reference=results.even,
    )
